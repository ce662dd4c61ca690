//! Made-up engines: parameters, and the Elo that each choice of their values loses.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use rokade_stats::spsa::Declaration;

use crate::play::uniform;

/// The range of each parameter of a quadratic surface.
const RANGE: f64 = 1000.0;

type Loss = Box<dyn Fn(&[f64]) -> f64>;

pub struct Surface {
    pub declarations: Vec<Declaration>,
    loss: Loss,
}

/// The variations of a quadratic surface.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Plain,
    /// The same curvatures, but the tune starts at the optimum.
    AtOptimum,
    /// Each parameter loses twice as much on one side of its optimum as on the other.
    Lopsided,
    /// The declared range goes on for ten times as far, so that the start is near its lower end.
    Generous,
}

impl Surface {
    pub fn loss(&self, values: &[f64]) -> f64 {
        (self.loss)(values)
    }

    pub fn starting_loss(&self) -> f64 {
        self.loss(&self.declarations.iter().map(|d| d.start).collect::<Vec<_>>())
    }

    /// UCI options whose curvatures are log-uniform over a factor of 100, and whose starts are
    /// uniform within 15% of the range from the optimum and lose `elo` together.
    pub fn quadratic(count: usize, elo: f64, shape: Shape, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (mut declarations, mut axes, mut total) = (Vec::new(), Vec::new(), 0.0);
        for i in 0..count {
            let [place, offset, curvature, side] = [(); 4].map(|()| uniform(&mut rng));
            let best = RANGE * (0.35 + 0.3 * place);
            let start = (best + RANGE * 0.15 * (2.0 * offset - 1.0)).round();
            let mut curvatures = [libm::pow(100.0, curvature); 2];
            if shape == Shape::Lopsided {
                curvatures[usize::from(side < 0.5)] *= 2.0;
            }
            total += parabola(start, &(best, curvatures));
            axes.push((best, curvatures));
            let start = if shape == Shape::AtOptimum { best.round() } else { start };
            let max = if shape == Shape::Generous { 10.0 * RANGE } else { RANGE };
            declarations.push(declare(i, start, start, (0.0, max), None));
        }
        let loss = move |values: &[f64]| {
            elo / total * values.iter().zip(&axes).map(|(&x, axis)| parabola(x, axis)).sum::<f64>()
        };
        Self { declarations, loss: Box::new(loss) }
    }

    /// The embedded engine's `material.*`, with bishop and queen at `share` of their values.
    ///
    /// A piece loses by the squared logarithm of its error, in two blends of its middlegame and
    /// endgame values, and errors that all pieces share count less. With a `plateau` the loss
    /// levels off, as when a piece that is already given away for nothing gets cheaper still.
    pub fn material(share: f64, plateau: bool) -> Self {
        const BEST: [f64; 10] = [85., 110., 325., 310., 335., 325., 465., 550., 970., 1000.];
        const TEXTBOOK: [i32; 5] = [100, 300, 300, 500, 900];
        const ELO: [f64; 5] = [150.0, 250.0, 250.0, 250.0, 200.0];
        let declaration = |i: usize| {
            let textbook = TEXTBOOK[i / 2];
            let range = (f64::from(textbook / 3), f64::from(textbook * 2));
            let start = if matches!(i / 2, 2 | 4) { (share * BEST[i]).round() } else { BEST[i] };
            declare(i, start.max(range.0), BEST[i], range, Some(f64::from(5 + textbook / 40)))
        };
        let loss = move |values: &[f64]| {
            let phase = |mg: f64| {
                let blend =
                    |of: &[f64], piece: usize| mg * of[2 * piece] + (1.0 - mg) * of[2 * piece + 1];
                let errors = [0, 1, 2, 3, 4].map(|p| libm::log(blend(values, p) / blend(&BEST, p)));
                let shared = 0.7 * errors.iter().sum::<f64>() / 5.0;
                let squares = errors.map(|error| (error - shared) * (error - shared));
                let level = |square: f64| {
                    if plateau { 3.0 * square / (1.0 + 5.0 * square) } else { square }
                };
                squares.iter().zip(ELO).map(|(&square, elo)| elo * level(square)).sum::<f64>()
            };
            0.6 * phase(0.8) + 0.4 * phase(0.3)
        };
        Self { declarations: (0..BEST.len()).map(declaration).collect(), loss: Box::new(loss) }
    }

    /// Adds this many parameters that have no effect, every other one at the end of its range.
    pub fn with_idle(mut self, count: usize) -> Self {
        let used = self.declarations.len();
        for i in used..used + count {
            let start = if i % 2 == 0 { RANGE / 2.0 } else { 0.0 };
            self.declarations.push(declare(i, start, start, (0.0, RANGE), None));
        }
        let loss = move |values: &[f64]| (self.loss)(&values[..used]);
        Self { declarations: self.declarations, loss: Box::new(loss) }
    }
}

fn parabola(x: f64, &(best, curvatures): &(f64, [f64; 2])) -> f64 {
    curvatures[usize::from(x > best)] * (x - best) * (x - best)
}

fn declare(
    i: usize,
    start: f64,
    default: f64,
    (min, max): (f64, f64),
    step: Option<f64>,
) -> Declaration {
    Declaration { name: format!("p{i}"), start, default, min, max, step, fractional: false }
}
