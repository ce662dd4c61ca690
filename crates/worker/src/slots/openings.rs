//! The openings that this worker makes itself.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rokade_arena::{PlayError, PlayerEngine};
use rokade_chess::Position;
use rokade_engine::Control;
use rokade_runs::{Genfens, MadeOpening, MadeOpenings, OpeningRule};

use super::Task;
use crate::failure::JobFailure;

/// More than the jobs of a worker with a thousand cores have at a time.
const BLOCKS_KEPT: usize = 1024;
/// The longest wait between two looks at the `Control`.
const TICK: Duration = Duration::from_millis(20);

/// It is locked while an engine makes it, and empty until then.
type Block = Arc<Mutex<Vec<Position>>>;

pub(crate) struct OpeningMaker {
    pub openings: MadeOpenings,
    /// The latest of an engine's blocks, by their numbers.
    blocks: Mutex<VecDeque<(u64, Block)>>,
}

impl OpeningMaker {
    pub fn new(openings: MadeOpenings) -> Self {
        Self { openings, blocks: Mutex::default() }
    }

    pub(super) fn make(&self, task: &Task, control: &Control) -> Result<MadeOpening, JobFailure> {
        let number = self.openings.number(task.assignment.index);
        let rule = match &self.openings.rule {
            OpeningRule::Genfens(rule) => rule,
            &OpeningRule::Random(rule) => {
                rule.validate().map_err(JobFailure::new)?;
                let lines = self.openings.random(rule, &task.conditions.book);
                return Ok(MadeOpening::Attempt(lines.find(number, control)?));
            }
        };
        let fill = |block: u64, positions: &mut Vec<Position>| {
            if positions.is_empty() {
                *positions = generate(task, &rule.words(self.openings.seed, block), control)?;
            }
            Ok::<_, JobFailure>(())
        };
        let own = number / Genfens::BLOCK;
        let blocks = task.job_pairs.iter().map(|&it| self.openings.number(it) / Genfens::BLOCK);
        let (wanted, mut later) = (self.block(own), blocks.filter(|&block| block > own));
        let mut patience = Duration::ZERO;
        while !control.is_stopped() {
            if let Some(mut positions) = wanted.try_lock_for(patience) {
                fill(own, &mut positions)?;
                let position = positions[(number % Genfens::BLOCK) as usize].clone();
                return Ok(MadeOpening::Position(position.into()));
            }
            // Another slot is making it. This one would idle, so it makes one that is due later.
            match later.next() {
                Some(block) => {
                    self.block(block).try_lock().map_or(Ok(()), |mut it| fill(block, &mut it))?
                }
                None => patience = TICK,
            }
            control.add_nodes(1);
        }
        Err(PlayError::Cancelled.into())
    }

    fn block(&self, number: u64) -> Block {
        let mut blocks = self.blocks.lock();
        if let Some((_, block)) = blocks.iter().find(|(it, _)| *it == number) {
            return Arc::clone(block);
        }
        blocks.truncate(BLOCKS_KEPT);
        Arc::clone(&blocks.push_front_mut((number, Block::default())).1)
    }
}

fn generate(task: &Task, words: &str, control: &Control) -> Result<Vec<Position>, JobFailure> {
    let dev = task.conditions.players.first();
    let Some((PlayerEngine::Uci(engine), hash_mb)) = dev.map(|it| (&it.engine, it.hash_mb)) else {
        return Err(JobFailure::new("only an external engine has genfens"));
    };
    Ok(rokade_arena::genfens(engine, hash_mb, Genfens::BLOCK as usize, words, control)?)
}
