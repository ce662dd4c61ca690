//! The epochs: batches in a seeded order, a falling learning rate, and the decision to stop.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rayon::ThreadPool;
use rokade_engine::Control;

use super::adam::Adam;
use super::chunk::{Chunk, Table};
use super::load::Dataset;
use super::model::{self, Gradient};
use super::{FitError, FitOptions, Loss, Progress};

/// The chunks in a batch, at most. It is also the most threads that have work.
const BATCH_CHUNKS: usize = 64;
/// The learning rate is halved after this many steps without a gain, and at least two epochs.
const PATIENCE_STEPS: usize = 64;
/// The fit ends at this halving.
const HALVINGS: u32 = 5;
/// The share of the loss that counts as a gain.
const MIN_GAIN: f64 = 1e-4;

/// How many weights each round of the rounding fixes.
const ROUNDS: [usize; 7] = [8, 12, 16, 24, 32, 64, 128];

/// What the epochs work on.
pub(super) struct Problem<'a> {
    pub training: &'a Dataset,
    pub validation: &'a Dataset,
    pub scale: f32,
    pub pool: &'a ThreadPool,
}

/// The best weights that the epochs found, in whole centipawns.
pub(super) struct Descent {
    pub weights: Table,
    pub epochs: u32,
    pub best_epoch: u32,
}

impl Problem<'_> {
    pub fn loss(&self, weights: &Table) -> Loss {
        let training = self.pool.install(|| model::loss(self.training, weights, self.scale));
        Loss { training, validation: self.validation_loss(weights) }
    }

    fn validation_loss(&self, weights: &Table) -> Option<f64> {
        (self.validation.positions > 0)
            .then(|| self.pool.install(|| model::loss(self.validation, weights, self.scale)))
    }

    pub fn descend(
        &self,
        mut adam: Adam,
        before: Loss,
        options: &FitOptions,
        control: &Control,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Descent, FitError> {
        let mut rng = ChaCha8Rng::seed_from_u64(options.seed);
        let mut order: Vec<_> = self.training.chunks.iter().collect();
        let patience = PATIENCE_STEPS.div_ceil(order.len().div_ceil(BATCH_CHUNKS)).max(2);
        let mut best = Descent { weights: adam.weights, epochs: 0, best_epoch: 0 };
        let mut least = before.validation.unwrap_or(before.training);
        let (mut at_last_gain, mut idle, mut halvings) = (least, 0, 0);

        while best.epochs < options.max_epochs && halvings < HALVINGS {
            shuffle(&mut order, &mut rng);
            let rate = options.learning_rate as f32 / (1 << halvings) as f32;
            let training = self.pool.install(|| self.epoch(&mut adam, &order, rate, control))?;
            let loss = Loss { training, validation: self.validation_loss(&adam.weights) };
            let judged = loss.validation.unwrap_or(training);

            best.epochs += 1;
            if judged < least {
                (least, best.weights, best.best_epoch) = (judged, adam.weights, best.epochs);
            }
            idle += 1;
            if judged < at_last_gain * (1.0 - MIN_GAIN) {
                (at_last_gain, idle) = (judged, 0);
            } else if idle == patience {
                (halvings, idle) = (halvings + 1, 0);
            }
            let done = (f64::from(halvings) / f64::from(HALVINGS))
                .max(f64::from(best.epochs) / f64::from(options.max_epochs));
            progress(Progress::Epoch { epoch: best.epochs, loss, done });
        }
        if best.best_epoch > 0 {
            adam.return_to(&best.weights);
            let rate = options.learning_rate as f32 / (1 << (HALVINGS - 1)) as f32;
            // Half a centipawn is much on a weight that counts many times over. So those are rounded
            // first, and the others then make up for it.
            for count in ROUNDS {
                adam.fix_steepest(count);
                for _ in 0..PATIENCE_STEPS.div_ceil(order.len().div_ceil(BATCH_CHUNKS)) {
                    shuffle(&mut order, &mut rng);
                    self.pool.install(|| self.epoch(&mut adam, &order, rate, control))?;
                }
            }
            let [plain, mended] =
                [&best.weights, &adam.weights].map(|it| it.map(|pair| pair.map(libm::roundf)));
            let judged = |weights| {
                self.validation_loss(weights).unwrap_or_else(|| self.loss(weights).training)
            };
            best.weights = if judged(&mended) < judged(&plain) { mended } else { plain };
        }
        Ok(best)
    }

    /// One pass over the training positions. Gives their mean loss on the way.
    fn epoch(
        &self,
        adam: &mut Adam,
        order: &[&Chunk],
        rate: f32,
        control: &Control,
    ) -> Result<f64, FitError> {
        let (mut squares, mut parts) = (0.0, Vec::new());
        // Batches are of even size, since a small last one would make a wild step.
        let batches = order.len().div_ceil(BATCH_CHUNKS);
        for index in 0..batches {
            if control.is_stopped() {
                return Err(FitError::Cancelled);
            }
            let batch = &order[index * order.len() / batches..(index + 1) * order.len() / batches];
            let gradient = Gradient::of(batch, &adam.weights, self.scale, &mut parts);
            adam.step(&gradient, rate);
            squares += gradient.squares;
        }
        Ok(squares / self.training.positions as f64)
    }
}

fn shuffle(order: &mut [&Chunk], rng: &mut ChaCha8Rng) {
    for last in (1..order.len()).rev() {
        order.swap(last, (rng.next_u64() % (last as u64 + 1)) as usize);
    }
}
