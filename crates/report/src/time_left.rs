//! How much of a run is left.

use rokade_runs::Run;

use crate::figures::Figures;

/// The pairs that remain, from few to many. For a test that is a range of 80%.
pub fn pairs_left(run: &Run, figures: &Figures) -> Option<[f64; 2]> {
    let played = figures.penta.pairs() as f64;
    let expected = run.spec.goal.expected_pairs(&figures.penta);
    let to_limit = run.spec.pair_limit().map(|limit| limit as f64 - played);
    let range = expected.or(to_limit.map(|left| [left; 2]))?;
    Some(range.map(|left| left.min(to_limit.unwrap_or(left)).max(0.0)))
}

/// What those take at its present speed.
pub(crate) fn seconds_left(run: &Run, figures: &Figures) -> Option<[f64; 2]> {
    let speed = speed(run)?;
    Some(pairs_left(run, figures)?.map(|pairs| run.spec.goal.unit().games() as f64 * pairs / speed))
}

/// Games a second, while it is being played.
pub(crate) fn speed(run: &Run) -> Option<f64> {
    let playing = run.activity.as_ref().filter(|activity| activity.waiting_for.is_none());
    playing.map(|activity| activity.games_per_second).filter(|&speed| speed > 0.0)
}

/// Such as `31 games/s`.
pub fn speed_text(speed: f64) -> String {
    format!("{speed:.*} games/s", if speed > 0.0 && speed < 10.0 { 2 } else { 0 })
}

/// Such as `5m to 2.1h left`.
pub(crate) fn time_left_text(seconds: [f64; 2]) -> String {
    match seconds.map(duration) {
        [low, high] if low == high => format!("{low} left"),
        [low, high] => format!("{low} to {high} left"),
    }
}

/// In one unit, to about two digits.
fn duration(seconds: f64) -> String {
    let units = [(365.0 * 86_400.0, 'y'), (86_400.0, 'd'), (3600.0, 'h'), (60.0, 'm')];
    match units.into_iter().find(|&(length, _)| seconds >= 1.5 * length) {
        Some((length, unit)) if seconds < 9.95 * length && unit != 'm' => {
            format!("{:.1}{unit}", seconds / length)
        }
        Some((length, unit)) => format!("{:.0}{unit}", seconds / length),
        None => format!("{:.0}s", seconds.max(1.0)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_short_and_a_narrow_range_is_one_time() {
        let texts = [0.0, 89.0, 90.0, 5399.0, 7600.0, 4e5, 1e9].map(duration);
        assert_eq!(texts, ["1s", "89s", "2m", "90m", "2.1h", "4.6d", "32y"]);
        assert_eq!(time_left_text([300.0, 7600.0]), "5m to 2.1h left");
        assert_eq!(time_left_text([300.0, 310.0]), "5m left");
    }
}
