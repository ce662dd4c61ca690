//! What a kind of run decides, in the order of a run's life.

use rokade_engine::ParamSet;
use rokade_scheduler::Conclusion;
use rokade_stats::{Penta, Sprt};

use super::{BatchGoal, DatagenGoal, PoolGoal, Race, Share, SprtGoal, Tested, TuneGoal, Tuner};
use crate::{
    Error, Features, OpeningRule, Player, Reason, Request, RequestedPlayer, Result, RunId, Spec,
    Standing, TuneReport, Verdict,
};

/// The behaviour of one kind of run. The defaults are those of plain pairs between dev and base.
pub trait Kind {
    /// Its name in JSON, in filters and in spec files.
    fn name(&self) -> &'static str;

    /// What a coordinator must know to take it.
    fn features(&self) -> Features {
        Features::default()
    }

    // How its spec is checked.

    /// Refuses settings that make no sense.
    fn check_settings(&self) -> Result {
        Ok(())
    }

    /// Fills in what a request leaves open. `dev` has the first player's values, if that is the
    /// embedded engine.
    fn prepare(&mut self, _players: &mut [RequestedPlayer], _dev: Option<&ParamSet>) -> Result {
        Ok(())
    }

    /// The test, its own or one that follows it, that may move the baseline.
    fn promoting_test(&self) -> Option<&SprtGoal> {
        None
    }

    /// The set under which its result is to be saved.
    fn save(&self) -> Option<&Save> {
        None
    }

    // Who plays pair n. A run goes in rounds, each of one opening and a pair for each pairing.

    /// Who its players are.
    fn seating(&self) -> Seating {
        Seating::DevAgainstBase
    }

    /// The places of each two players that meet, out of so many.
    fn pairings(&self, _players: usize) -> Vec<[u32; 2]> {
        vec![[0, 1]]
    }

    /// The places of each two players that may meet, if that is not known beforehand.
    fn opponents(&self, players: usize) -> Vec<[u32; 2]> {
        self.pairings(players)
    }

    /// Set if it plays no pairs of its own, and counts those of a pool.
    fn share(&self) -> Option<Share> {
        None
    }

    /// Set if its pairs are played for its members.
    fn pool(&self) -> Option<PoolGoal> {
        None
    }

    /// Its settings, if it brings its members with it.
    fn batch(&self) -> Option<&BatchGoal> {
        None
    }

    /// Its settings, if its games are played to be learnt from.
    fn datagen(&self) -> Option<&DatagenGoal> {
        None
    }

    /// How its openings are made, if workers do that.
    fn opening_rule(&self) -> Option<&OpeningRule> {
        self.datagen()?.openings.as_ref()
    }

    /// Whether it is a pool that the coordinator made, and that any fitting shared test may join.
    fn is_open_pool(&self) -> bool {
        self.pool().is_some() && self.batch().is_none()
    }

    /// Whether an opening is played with both colours, or once.
    fn unit(&self) -> Unit {
        Unit::Pairs
    }

    /// Whether every opening gets further moves from the seed, and not only those past the book's end.
    fn varies_every_opening(&self) -> bool {
        false
    }

    /// The parameters or options of which each pair brings its own values.
    fn tuned_names(&self) -> Vec<String> {
        self.tune().iter().flat_map(|tune| &tune.parameters).map(|it| it.name.clone()).collect()
    }

    /// The most pairs in flight, if who plays a pair depends on the results before it.
    fn lag(&self) -> Option<u64> {
        None
    }

    // What a counted pair does.

    /// What is kept of the counted pairs beside their totals, before the first of them.
    fn fold(&self, _seed: u64) -> Result<Fold> {
        Ok(Fold::Totals)
    }

    /// Its settings, if its pairs move the values of parameters.
    fn tune(&self) -> Option<&TuneGoal> {
        None
    }

    // When it ends.

    /// The most rounds that it plays.
    fn rounds(&self) -> Option<u64>;

    /// The test that ends it when its LLR crosses a bound.
    fn sprt(&self) -> Option<Sprt> {
        None
    }

    /// The half width of the 95% interval, in Elo, that ends it.
    fn margin(&self) -> Option<f64> {
        None
    }

    /// The pairs that it may still need after these, from few to many, whatever its limit.
    fn expected_pairs(&self, _played: &Penta) -> Option<[f64; 2]> {
        None
    }

    /// Why it has finished, and with which verdict. `out_of_openings` is set if its book gave no
    /// more pairs.
    fn outcome(&self, conclusion: Conclusion, out_of_openings: bool) -> (Reason, Option<Verdict>) {
        match conclusion {
            Conclusion::PairLimit | Conclusion::NoDifference if out_of_openings => {
                (Reason::OutOfOpenings, Some(Verdict::Inconclusive))
            }
            Conclusion::Accepted => (Reason::BoundCrossed, Some(Verdict::Accepted)),
            Conclusion::Rejected => (Reason::BoundCrossed, Some(Verdict::Rejected)),
            Conclusion::NoDifference => (Reason::NoDifference, Some(Verdict::Inconclusive)),
            Conclusion::Forfeits => (Reason::Forfeits, Some(Verdict::Inconclusive)),
            Conclusion::PairLimit => (Reason::PairLimit, self.verdict_if_cut_short()),
            Conclusion::MarginReached => (Reason::MarginReached, None),
        }
    }

    /// Its verdict if it is stopped, or reaches its limit.
    fn verdict_if_cut_short(&self) -> Option<Verdict> {
        self.sprt().map(|_| Verdict::Inconclusive)
    }

    // What follows it.

    /// What the coordinator does in the transaction that finishes the run.
    fn follow_up(&self, _ended: &Ended<'_>) -> FollowUp {
        FollowUp::default()
    }

    /// Whether it can be extended only once it has finished.
    fn extends_only_when_finished(&self) -> bool {
        false
    }

    /// Whether more pairs can be added to it at all.
    fn is_extensible(&self) -> bool {
        true
    }

    /// Allows it `rounds` in all, which is more than it has played.
    fn extend(&mut self, rounds: u64);

    /// Gives a run that has not finished another limit, which may be lower.
    fn set_limit(&mut self, _rounds: u64) -> Result {
        let kind = self.name();
        Err(Error::Conflict(format!(
            "a {kind} is planned for its length, so that cannot be edited; `rokade rerun` starts anew"
        )))
    }

    /// Makes it fit for a new run with the same players, which may `promote` dev.
    fn rerun(&mut self, promote: bool) -> Result {
        if promote {
            return Err(Error::Invalid(format!("--promote needs a test, not a {}", self.name())));
        }
        Ok(())
    }

    /// The test whose bounds a new run may change: its own, or the one that follows it.
    fn test_mut(&mut self) -> Option<&mut SprtGoal> {
        None
    }

    // How it is listed.

    /// Drops the settings that may be long, so that a thousand runs fit a message.
    fn abridge(&mut self) {}
}

/// Who the players of a run are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seating {
    /// Dev, then base. The run's totals measure one against the other.
    DevAgainstBase,
    /// Dev plays itself. It is requested alone, and the coordinator adds a copy as base.
    SelfPlay,
    /// Two or more players, with names of their own.
    Field,
    /// Base plays itself, each side with the changes that it drew. It is requested alone.
    Shared,
}

impl Seating {
    /// Whether both sides are made from one player.
    pub const fn is_one_player(self) -> bool {
        matches!(self, Self::SelfPlay | Self::Shared)
    }
}

/// What a run counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// An opening played with both colours.
    Pairs,
    /// An opening played once. It is stored and counted as a pair whose second game is absent.
    Games,
}

impl Unit {
    /// `pairs` or `games`.
    pub const fn plural(self) -> &'static str {
        match self {
            Self::Pairs => "pairs",
            Self::Games => "games",
        }
    }

    /// The games in one.
    pub const fn games(self) -> u64 {
        match self {
            Self::Pairs => 2,
            Self::Games => 1,
        }
    }
}

/// What a counted pair does beside adding to the run's totals.
pub enum Fold {
    /// Nothing more.
    Totals,
    /// It adds to the totals of its two players.
    Standings,
    /// It moves the values with which later pairs are played.
    Tune(Box<Tuner>),
    /// It adds to the totals of its two players, which decide who plays in the next round.
    Race(Race),
    /// It counts for each member of a [`Pool`](crate::pool::Pool).
    Pool,
}

/// A run that has just finished.
pub struct Ended<'a> {
    /// Its number.
    pub id: RunId,
    /// What it played.
    pub spec: &'a Spec,
    /// What [`Kind::outcome`] gave.
    pub verdict: Option<Verdict>,
    /// Where its values went, if it has a [`Fold::Tune`].
    pub tune: Option<&'a TuneReport>,
    /// The dev of its last successor that was accepted, from before it was extended.
    pub best_so_far: Option<&'a Player>,
    /// The pairs that it counted, or for a shared test those that its pool did.
    pub pairs: u64,
    /// The totals of each two players, if it keeps them apart.
    pub standings: &'a [Standing],
    /// What came of its changes, if it is a batch.
    pub tested: &'a [Tested],
    /// It is a shared test outside any batch, and other changes played beside its own.
    pub had_company: bool,
    /// It is a test of a batch, which decides what follows.
    pub is_in_batch: bool,
}

/// What follows a finished run.
#[derive(Default)]
pub struct FollowUp {
    /// Dev becomes the baseline, if base still is that.
    pub promote: bool,
    /// The player that the run has made. It is saved if [`Kind::save`] says so.
    pub result: Option<RequestedPlayer>,
    /// The run that carries it on, and whose verdict becomes its own.
    pub successor: Option<Successor>,
    /// In place of that: the next stage, which has a verdict of its own.
    pub next_stage: Option<Spec>,
    /// Its verdict, if [`Kind::outcome`] could not know that.
    pub verdict: Option<Verdict>,
    /// What a reader of its result should know.
    pub notice: Option<String>,
}

/// A run that the coordinator starts when its parent finishes.
pub struct Successor {
    /// What it plays.
    pub request: Request,
    /// Completes "the result was not …" if it cannot be started.
    pub purpose: &'static str,
}

/// Where a run's result is saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Save {
    /// The set's name.
    pub name: String,
    /// It may replace a set of the user's that this run did not make.
    pub replace: bool,
}
