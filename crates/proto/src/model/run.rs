//! A run as clients see it.

use rokade_runs::{
    Activity, ClockScaling, Difference, Incident, Run, RunFilter, RunId, SetupFailure, Standing,
    State, Tally, WorkerId,
};

use super::{Result, given, invalid, optional, or_empty, required};
use crate::{InvalidMessage, v1};

#[doc(hidden)]
impl TryFrom<v1::Run> for Run {
    type Error = InvalidMessage;

    fn try_from(mut message: v1::Run) -> Result<Self> {
        let id = RunId(message.id);
        let unreadable = |cause| invalid(format!("run {id}: {cause}"));
        let spec: rokade_runs::Spec =
            required("its spec", message.spec.take()).map_err(unreadable)?;
        let standing = |standing: v1::Standing| {
            let players @ [first, second] = [standing.first_player, standing.second_player];
            let tally = standing.tally.unwrap_or_default().into();
            (first < second && (second as usize) < spec.players.len())
                .then_some(Standing { players, tally })
                .ok_or_else(|| unreadable(invalid("a standing is not of two of its players")))
        };
        let incident = |v1::Incident { pair, game, player, cause, report, worker }| Incident {
            pair,
            game,
            player,
            cause,
            report,
            worker,
        };
        let difference = |v1::Difference { name, dev, base }| Difference { name, dev, base };
        Ok(Self {
            id,
            state: Option::from(message.state())
                .ok_or_else(|| unreadable(invalid("this version does not know its state")))?,
            verdict: message.verdict().into(),
            reason: message.reason().into(),
            promotion: message.promotion().into(),
            standings: message.standings.into_iter().map(standing).collect::<Result<_>>()?,
            sharing: message.sharing.map(Into::into),
            batch: optional(message.batch)?,
            user: message.user,
            spec,
            reproducible: message.reproducible,
            parent: message.parent.map(RunId),
            successor: message.verification.map(RunId),
            error: given(message.error),
            tally: message.tally.unwrap_or_default().into(),
            differences: message.differences.into_iter().map(difference).collect(),
            saved: message.saved,
            awaits_approval: message.awaits_approval,
            warnings: message.warnings,
            flagged: message.flagged,
            pruned: message.pruned,
            incidents: message.incidents.into_iter().map(incident).collect(),
            setup_failure: message.setup_failure.map(Into::into),
            clock_scaling: message.clock_scaling.map(Into::into),
            activity: message.activity.map(|activity| Activity {
                workers: activity.workers,
                games_per_second: activity.games_per_second,
                waiting_for: given(activity.waiting_for),
                idle_cores: activity.idle_cores,
            }),
            history: message.history.into_iter().map(Into::into).collect(),
            created_at: message.created_at,
            ended_at: message.ended_at,
        })
    }
}

#[doc(hidden)]
impl From<Run> for v1::Run {
    fn from(run: Run) -> Self {
        let standing = |Standing { players: [first_player, second_player], tally }| v1::Standing {
            first_player,
            second_player,
            tally: Some(tally.into()),
        };
        let incident = |Incident { pair, game, player, cause, report, worker }| v1::Incident {
            pair,
            game,
            player,
            cause,
            report,
            worker,
        };
        let difference = |Difference { name, dev, base }| v1::Difference { name, dev, base };
        Self {
            id: run.id.0,
            user: run.user,
            spec: Some((&run.spec).into()),
            reproducible: run.reproducible,
            parent: run.parent.map(|id| id.0),
            verification: run.successor.map(|id| id.0),
            state: v1::RunState::from(run.state).into(),
            verdict: v1::Verdict::from(run.verdict).into(),
            reason: v1::Reason::from(run.reason).into(),
            error: or_empty(&run.error),
            tally: Some(run.tally.into()),
            standings: run.standings.into_iter().map(standing).collect(),
            sharing: run.sharing.map(Into::into),
            batch: run.batch.map(Into::into),
            differences: run.differences.into_iter().map(difference).collect(),
            promotion: v1::Promotion::from(run.promotion).into(),
            saved: run.saved,
            awaits_approval: run.awaits_approval,
            warnings: run.warnings,
            flagged: run.flagged,
            pruned: run.pruned,
            incidents: run.incidents.into_iter().map(incident).collect(),
            setup_failure: run.setup_failure.map(Into::into),
            clock_scaling: run.clock_scaling.map(Into::into),
            activity: run.activity.map(|activity| v1::Activity {
                workers: activity.workers,
                games_per_second: activity.games_per_second,
                waiting_for: or_empty(&activity.waiting_for),
                idle_cores: activity.idle_cores,
            }),
            history: run.history.into_iter().map(Into::into).collect(),
            created_at: run.created_at,
            ended_at: run.ended_at,
        }
    }
}

#[doc(hidden)]
impl From<v1::Tally> for Tally {
    fn from(message: v1::Tally) -> Self {
        let forfeits = [message.forfeits, message.opponent_forfeits].map(|side| {
            let v1::Forfeits { time, crash, stall, illegal_move } = side.unwrap_or_default();
            [time, crash, stall, illegal_move]
        });
        let games = [message.losses, message.draws, message.wins];
        Self { penta: message.to_penta(), games, forfeits, mirrored: message.mirrored }
    }
}

#[doc(hidden)]
impl From<Tally> for v1::Tally {
    fn from(Tally { penta, games: [losses, draws, wins], forfeits, mirrored }: Tally) -> Self {
        let [forfeits, opponent_forfeits] = forfeits.map(|[time, crash, stall, illegal_move]| {
            Some(v1::Forfeits { time, crash, stall, illegal_move })
        });
        let penta = penta.counts().to_vec();
        Self { penta, wins, losses, draws, forfeits, opponent_forfeits, mirrored }
    }
}

#[doc(hidden)]
impl From<v1::SetupFailure> for SetupFailure {
    fn from(v1::SetupFailure { worker, error, log }: v1::SetupFailure) -> Self {
        Self { worker, error, log }
    }
}

#[doc(hidden)]
impl From<SetupFailure> for v1::SetupFailure {
    fn from(SetupFailure { worker, error, log }: SetupFailure) -> Self {
        Self { worker, error, log }
    }
}

#[doc(hidden)]
impl From<v1::ClockScaling> for ClockScaling {
    fn from(message: v1::ClockScaling) -> Self {
        let v1::ClockScaling { reference_nps, least_permille, most_permille, .. } = message;
        let reference_worker = message.reference_worker.map(WorkerId);
        Self { reference_nps, reference_worker, least_permille, most_permille }
    }
}

#[doc(hidden)]
impl From<ClockScaling> for v1::ClockScaling {
    fn from(scaling: ClockScaling) -> Self {
        let ClockScaling { reference_nps, least_permille, most_permille, .. } = scaling;
        let reference_worker = scaling.reference_worker.map(|id| id.0);
        Self { reference_nps, reference_worker, least_permille, most_permille }
    }
}

/// It has the default limit.
#[doc(hidden)]
impl From<&RunFilter> for v1::ListRunsRequest {
    fn from(filter: &RunFilter) -> Self {
        let state = |&state: &State| i32::from(v1::RunState::from(state));
        Self {
            limit: 0,
            before: filter.before.map(|id| id.0),
            states: filter.states.iter().map(state).collect(),
            kinds: filter.kinds.clone(),
            user: or_empty(&filter.user),
            name: or_empty(&filter.name),
            verdicts: filter.verdicts.iter().map(|&it| v1::Verdict::from(it).into()).collect(),
            engine: or_empty(&filter.engine),
            branch: or_empty(&filter.branch),
            without_batch_tests: filter.without_batch_tests,
            unapproved: filter.unapproved,
        }
    }
}

/// `None` if it asks only for states or verdicts that this version does not know, which no run has.
#[doc(hidden)]
impl From<v1::ListRunsRequest> for Option<RunFilter> {
    fn from(request: v1::ListRunsRequest) -> Self {
        let states: Vec<_> = request.states().filter_map(Option::from).collect();
        let verdicts: Vec<_> = request.verdicts().filter_map(Option::from).collect();
        let is_known = (request.unapproved || request.states.is_empty() == states.is_empty())
            && request.verdicts.is_empty() == verdicts.is_empty();
        is_known.then(|| RunFilter {
            states,
            verdicts,
            kinds: request.kinds,
            user: given(request.user),
            name: given(request.name),
            engine: given(request.engine),
            branch: given(request.branch),
            before: request.before.map(RunId),
            without_batch_tests: request.without_batch_tests,
            unapproved: request.unapproved,
        })
    }
}
