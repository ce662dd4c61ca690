//! The coordinator, its workers, its tokens and its sets.

use rokade_arena::Digest;
use rokade_runs::{
    Baseline, Features, Fleet, Machine, ParameterSet, RunId, Server, Snapshot, Token, Worker,
    WorkerId,
};

use super::requirements::{parse_compilers, write_compilers};
use super::{Result, digest, given, invalid, optional, or_empty, parse_all, required};
use crate::{InvalidMessage, v1};

#[doc(hidden)]
impl TryFrom<v1::Snapshot> for Snapshot {
    type Error = InvalidMessage;

    fn try_from(message: v1::Snapshot) -> Result<Self> {
        let fleet = message.fleet.unwrap_or_default();
        let count = |count: &v1::StateCount| Some((Option::from(count.state())?, count.runs));
        Ok(Self {
            fleet: Fleet {
                workers: fleet.workers,
                cores: fleet.cores,
                busy_cores: fleet.busy_cores,
                quarantined: fleet.quarantined,
                games_per_second: fleet.games_per_second,
                games_stored: fleet.games_stored,
                storage_error: given(fleet.storage_error),
                undelivered: fleet.undelivered,
            },
            runs: parse_all(message.runs)?,
            states: message.states.iter().filter_map(count).collect(),
            detail: optional(message.detail)?,
        })
    }
}

#[doc(hidden)]
impl From<Snapshot> for v1::Snapshot {
    fn from(Snapshot { fleet, runs, states, detail }: Snapshot) -> Self {
        let count =
            |(state, runs)| v1::StateCount { state: v1::RunState::from(state).into(), runs };
        Self {
            fleet: Some(v1::Fleet {
                workers: fleet.workers,
                cores: fleet.cores,
                busy_cores: fleet.busy_cores,
                quarantined: fleet.quarantined,
                games_per_second: fleet.games_per_second,
                games_stored: fleet.games_stored,
                storage_error: or_empty(&fleet.storage_error),
                undelivered: fleet.undelivered,
            }),
            runs: runs.into_iter().map(Into::into).collect(),
            states: states.into_iter().map(count).collect(),
            detail: detail.map(Into::into),
        }
    }
}

/// `Hello` and `Worker` describe a machine in fields of the same names.
macro_rules! describes_a_machine {
    ($($message:ident),*) => {$(
        #[doc(hidden)]
        impl TryFrom<&v1::$message> for Machine {
            type Error = InvalidMessage;

            fn try_from(message: &v1::$message) -> Result<Self> {
                Ok(Self {
                    name: message.name.clone(),
                    host: message.host.clone(),
                    platform: message.platform.clone(),
                    build: required("a worker's build", message.build.clone())?,
                    features: Features::declared(&message.features),
                    cores: message.cores,
                    memory_mb: message.memory_mb,
                    nps: message.nps,
                    only_run: message.only_run.map(RunId),
                    allow_external: message.allow_external,
                    syzygy_pieces: message.syzygy_pieces,
                    sandboxed: message.sandboxed,
                    compilers: parse_compilers(&message.compilers),
                    cpu_flags: message.cpu_flags.clone(),
                })
            }
        }

        #[doc(hidden)]
        impl From<Machine> for v1::$message {
            fn from(machine: Machine) -> Self {
                Self {
                    name: machine.name,
                    host: machine.host,
                    platform: machine.platform,
                    build: Some((&machine.build).into()),
                    features: machine.features.names(),
                    cores: machine.cores,
                    memory_mb: machine.memory_mb,
                    nps: machine.nps,
                    only_run: machine.only_run.map(|id| id.0),
                    allow_external: machine.allow_external,
                    syzygy_pieces: machine.syzygy_pieces,
                    sandboxed: machine.sandboxed,
                    compilers: write_compilers(&machine.compilers),
                    cpu_flags: machine.cpu_flags,
                    ..Self::default()
                }
            }
        }
    )*};
}

describes_a_machine!(Hello, Worker);

#[doc(hidden)]
impl TryFrom<v1::Worker> for Worker {
    type Error = InvalidMessage;

    fn try_from(message: v1::Worker) -> Result<Self> {
        Ok(Self {
            id: WorkerId(message.id),
            machine: (&message).try_into()?,
            user: message.user,
            connected: message.connected,
            pairs: message.pairs,
            seen_at: message.seen_at,
            quarantined: message.quarantined,
            quarantine_reason: given(message.quarantine_reason),
        })
    }
}

#[doc(hidden)]
impl From<Worker> for v1::Worker {
    fn from(worker: Worker) -> Self {
        Self {
            id: worker.id.0,
            user: worker.user,
            connected: worker.connected,
            pairs: worker.pairs,
            seen_at: worker.seen_at,
            quarantined: worker.quarantined,
            quarantine_reason: or_empty(&worker.quarantine_reason),
            ..worker.machine.into()
        }
    }
}

#[doc(hidden)]
impl TryFrom<v1::Server> for Server {
    type Error = InvalidMessage;

    fn try_from(message: v1::Server) -> Result<Self> {
        Ok(Self {
            build: required("the coordinator's build", message.build)?,
            features: Features::declared(&message.features),
            persistent: message.persistent,
            caller: optional(message.caller)?,
            url: message.url,
            pages_url: Some(message.pages_url).filter(|url| !url.is_empty()),
            pin: Digest::try_from(&message.pin[..]).ok(),
        })
    }
}

#[doc(hidden)]
impl From<Server> for v1::Server {
    fn from(server: Server) -> Self {
        Self {
            build: Some((&server.build).into()),
            features: server.features.names(),
            persistent: server.persistent,
            caller: server.caller.map(Into::into),
            url: server.url,
            pages_url: server.pages_url.unwrap_or_default(),
            pin: server.pin.map(Digest::to_vec).unwrap_or_default(),
        }
    }
}

#[doc(hidden)]
impl TryFrom<v1::Token> for Token {
    type Error = InvalidMessage;

    fn try_from(message: v1::Token) -> Result<Self> {
        let role = Option::from(message.role());
        let role = role.ok_or_else(|| invalid("a token has no role that this version knows"))?;
        let v1::Token { name, user, created_at, revoked_at, approver, .. } = message;
        Ok(Self { name, user, role, is_approver: approver, created_at, revoked_at })
    }
}

#[doc(hidden)]
impl From<Token> for v1::Token {
    fn from(Token { name, user, role, is_approver, created_at, revoked_at }: Token) -> Self {
        Self {
            name,
            user,
            role: v1::Role::from(role).into(),
            approver: is_approver,
            created_at,
            revoked_at,
        }
    }
}

#[doc(hidden)]
impl TryFrom<v1::ParameterSet> for ParameterSet {
    type Error = InvalidMessage;

    fn try_from(message: v1::ParameterSet) -> Result<Self> {
        let digest = digest("a set's digest", &message.digest)?;
        Ok(Self {
            name: message.name,
            digest,
            user: given(message.user),
            saved_at: message.saved_at,
        })
    }
}

#[doc(hidden)]
impl From<ParameterSet> for v1::ParameterSet {
    fn from(ParameterSet { name, digest, user, saved_at }: ParameterSet) -> Self {
        Self { name, digest: digest.to_vec(), user: or_empty(&user), saved_at }
    }
}

#[doc(hidden)]
impl TryFrom<v1::Baseline> for Baseline {
    type Error = InvalidMessage;

    fn try_from(message: v1::Baseline) -> Result<Self> {
        let digest = digest("a baseline's digest", &message.digest)?;
        let penta = <[u64; 5]>::try_from(&message.penta[..]).ok().map(rokade_stats::Penta::new);
        let v1::Baseline { version, label, run, user, promoted_at, flagged, .. } = message;
        let (run, user) = (run.map(RunId), given(user));
        Ok(Self { version, digest, label, run, user, promoted_at, flagged, penta })
    }
}

#[doc(hidden)]
impl From<Baseline> for v1::Baseline {
    fn from(baseline: Baseline) -> Self {
        let Baseline { version, digest, label, run, user, promoted_at, flagged, penta } = baseline;
        let penta = penta.iter().flat_map(|penta| penta.counts()).collect();
        let (digest, run, user) = (digest.to_vec(), run.map(|id| id.0), or_empty(&user));
        Self { version, digest, label, run, user, promoted_at, flagged, penta }
    }
}
