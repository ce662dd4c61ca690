//! Requests and pinned specs, which share a message.

use rokade_arena::Order;
use rokade_runs::{About, Build, Features, PinnedBook, Preset, Request, RequestedBook, Spec};

use super::{Result, digest, goal, invalid, parse_all, required, requirements, write_all};
use crate::{InvalidMessage, v1};

#[doc(hidden)]
impl TryFrom<v1::RunSpec> for Request {
    type Error = InvalidMessage;

    fn try_from(mut message: v1::RunSpec) -> Result<Self> {
        Features::check_known(&Features::unknown(message.features.clone()))?;
        let (goal, about) = (goal::parse(&mut message)?, about(&mut message));
        let book = |book: v1::Book| -> Result<_> {
            Ok(RequestedBook { sha256: book.blob()?, name: book.name, plies: book.plies })
        };
        Ok(Self {
            name: message.name,
            priority: message.priority,
            goal,
            players: parse_all(message.players)?,
            book: message.book.map(book).transpose()?,
            order: order(message.order)?,
            skip_openings: message.skip_openings,
            seed: message.seed,
            adjudication: message.adjudication.unwrap_or_default().try_into()?,
            reference_nps: message.reference_nps,
            engine_nps: message.engine_nps,
            requirements: requirements::parse(message.requirements),
            project: message.project,
            about,
            stage: message.stage,
            later_stages: parse_all(message.later_stages)?,
        })
    }
}

#[doc(hidden)]
impl From<&Request> for v1::RunSpec {
    fn from(request: &Request) -> Self {
        let book = |RequestedBook { sha256, name, plies }| v1::Book {
            sha256: sha256.to_vec(),
            name,
            plies,
            ..v1::Book::default()
        };
        let preset = |Preset { name, settings }| v1::Preset {
            name,
            settings: settings
                .into_iter()
                .map(|(name, value)| v1::Setting { name, value })
                .collect(),
        };
        Self {
            name: request.name.clone(),
            priority: request.priority,
            players: write_all(&request.players),
            book: request.book.clone().map(book),
            order: write_order(request.order),
            skip_openings: request.skip_openings,
            seed: request.seed,
            adjudication: Some(request.adjudication.into()),
            reference_nps: request.reference_nps,
            engine_nps: request.engine_nps,
            requirements: requirements::write(&request.requirements),
            build: None,
            project: request.project.clone(),
            notes: request.about.notes.clone(),
            public_diff: request.about.public_diff,
            presets: request.about.presets.iter().cloned().map(preset).collect(),
            stage: request.stage.clone(),
            later_stages: write_all(&request.later_stages),
            features: request.features().added_later().names(),
            ..goal::write(&request.goal)
        }
    }
}

#[doc(hidden)]
impl TryFrom<v1::RunSpec> for Spec {
    type Error = InvalidMessage;

    fn try_from(mut message: v1::RunSpec) -> Result<Self> {
        if message.players.len() < 2 {
            return Err(invalid("a run has fewer than two players"));
        }
        let (goal, about) = (goal::parse(&mut message)?, about(&mut message));
        Ok(Self {
            name: message.name,
            priority: message.priority,
            goal,
            players: parse_all(message.players)?,
            book: required("a run's book", message.book)?,
            order: order(message.order)?,
            skip_openings: message.skip_openings,
            seed: message.seed.ok_or_else(|| invalid("a run's seed is missing"))?,
            adjudication: message.adjudication.unwrap_or_default().try_into()?,
            reference_nps: message.reference_nps,
            engine_nps: message.engine_nps,
            requirements: requirements::parse(message.requirements),
            build: required("a run's build", message.build)?,
            project: message.project,
            about,
            stage: message.stage,
            later_stages: parse_all(message.later_stages)?,
            unknown_features: Features::unknown(message.features),
        })
    }
}

#[doc(hidden)]
impl From<&Spec> for v1::RunSpec {
    fn from(spec: &Spec) -> Self {
        let PinnedBook { sha256, name, plies, digest, openings } = spec.book.clone();
        let (sha256, digest) = (sha256.to_vec(), digest.to_vec());
        let later_stages = spec.later_stages.iter().map(Spec::to_request).collect();
        let stage = spec.stage.clone();
        let mut message = Self::from(&Request { stage, later_stages, ..spec.to_request() });
        message.later_stages = write_all(&spec.later_stages);
        message.book = Some(v1::Book { sha256, name, digest, openings, plies });
        message.build = Some((&spec.build).into());
        message.features.extend_from_slice(&spec.unknown_features);
        message
    }
}

fn about(message: &mut v1::RunSpec) -> About {
    let preset = |v1::Preset { name, settings }| Preset {
        name,
        settings: settings.into_iter().map(|it| (it.name, it.value)).collect(),
    };
    let presets = message.presets.drain(..).map(preset).collect();
    About { notes: std::mem::take(&mut message.notes), public_diff: message.public_diff, presets }
}

pub(super) fn write_order(order: Order) -> i32 {
    match order {
        Order::Random => v1::Order::Random.into(),
        Order::Sequential => v1::Order::Sequential.into(),
    }
}

pub(super) fn order(number: i32) -> Result<Order> {
    Ok(match v1::Order::try_from(number).map_err(invalid)? {
        v1::Order::Unspecified | v1::Order::Random => Order::Random,
        v1::Order::Sequential => Order::Sequential,
    })
}

#[doc(hidden)]
impl TryFrom<v1::Book> for PinnedBook {
    type Error = InvalidMessage;

    fn try_from(book: v1::Book) -> Result<Self> {
        let (sha256, digest) = (book.blob()?, digest("a book's digest", &book.digest)?);
        Ok(Self { sha256, name: book.name, plies: book.plies, digest, openings: book.openings })
    }
}

#[doc(hidden)]
impl TryFrom<v1::Build> for Build {
    type Error = InvalidMessage;

    fn try_from(v1::Build { version, fingerprint }: v1::Build) -> Result<Self> {
        Ok(Self { version, fingerprint: digest("a build's fingerprint", &fingerprint)? })
    }
}

#[doc(hidden)]
impl From<&Build> for v1::Build {
    fn from(build: &Build) -> Self {
        Self { version: build.version.clone(), fingerprint: build.fingerprint.to_vec() }
    }
}
