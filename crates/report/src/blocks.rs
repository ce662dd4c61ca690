//! A result as other communities paste it, and what makes any block safe in a commit message.

use rokade_arena::Limit;
use rokade_runs::{Run, State};
use rokade_stats::{Model, Penta};
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::figures::{Figures, has_elo};
use crate::text::counted;

/// After these, OpenBench takes a number for the commit's bench.
const BENCH_WORDS: [&str; 2] = ["bench", "nodes"];

/// OpenBench's block, if the run sets dev against base.
pub fn openbench(run: &Run) -> Option<String> {
    let Figures { penta, sprt, llr, .. } = Some(Figures::of(run)).filter(|_| has_elo(run))?;
    let (dev, [elo, margin]) = (&run.spec.players[0], openbench_elo(&penta));
    let kind = if sprt.is_some() { "SPRT" } else { "Conf" };
    let mut lines = vec![
        format!("Elo   | {elo:.2} +- {margin:.2} (95%)"),
        format!(
            "{kind}  | {} Threads={} Hash={}MB",
            openbench_limit(dev.limit),
            dev.threads,
            dev.hash_mb
        ),
    ];
    if let Some(sprt) = sprt {
        let ((lower, upper), llr) = (sprt.llr_bounds(), llr.unwrap_or(0.0));
        let (elo0, elo1) = (sprt.elo0(), sprt.elo1());
        lines.push(format!("LLR   | {llr:.2} ({lower:.2}, {upper:.2}) [{elo0:.2}, {elo1:.2}]"));
    }
    let [losses, draws, wins] = run.tally.games;
    lines.push(format!("Games | N: {} W: {wins} L: {losses} D: {draws}", wins + losses + draws));
    lines.push(format!("Penta | {:?}", penta.counts()));
    let is_logistic = sprt.is_some_and(|sprt| sprt.model() == Model::Logistic);
    let notes = notes(run).chain(is_logistic.then(|| "the bounds are in logistic Elo".to_owned()));
    lines.extend(notes.map(|note| format!("Note  | {note}")));
    Some(lines.join("\n") + "\n")
}

/// Fishtest's block, if the run sets dev against base.
pub fn fishtest(run: &Run) -> Option<String> {
    let Figures { penta, sprt, llr, estimate, .. } =
        Some(Figures::of(run)).filter(|_| has_elo(run))?;
    let (known, counts) = (|figure: Option<f64>| figure.unwrap_or(0.0), penta.counts());
    let mut lines = vec![match sprt {
        Some(sprt) => {
            let ((lower, upper), elo0, elo1) = (sprt.llr_bounds(), sprt.elo0(), sprt.elo1());
            let [open, close] =
                if sprt.model() == Model::Logistic { ['{', '}'] } else { ['<', '>'] };
            format!(
                "LLR: {:.2} ({lower:.2},{upper:.2}) {open}{elo0:.2},{elo1:.2}{close}",
                known(llr)
            )
        }
        None => {
            let (elo, margin) = (known(estimate.elo), known(estimate.elo_margin));
            format!(
                "Elo: {elo:.2} ± {margin:.1} (95%) LOS: {:.1}%",
                100.0 * estimate.los.unwrap_or(0.5)
            )
        }
    }];
    let [losses, draws, wins] = run.tally.games;
    lines.push(format!("Total: {} W: {wins} L: {losses} D: {draws}", wins + losses + draws));
    lines.push(format!("Ptnml(0-2): {}", counts.map(|count| count.to_string()).join(", ")));
    if let (None, Some(nelo), Some(margin)) = (sprt, estimate.nelo, estimate.nelo_margin) {
        let ratio = (counts[3] + counts[4]) as f64 / (counts[0] + counts[1]) as f64;
        let ratio = format!("{ratio:.2}").to_lowercase();
        lines.push(format!("nElo: {nelo:.2} ± {margin:.1} (95%) PairsRatio: {ratio}"));
    }
    lines.extend(notes(run).map(|note| format!("Note: {note}")));
    Some(lines.join("\n") + "\n")
}

/// What would make those blocks mislead if it went unsaid.
fn notes(run: &Run) -> impl Iterator<Item = String> {
    let others = run.sharing.map(|sharing| sharing.others).filter(|&others| others > 0);
    let [dev, base] = [0, 1].map(|at| &run.spec.players[at]);
    let breakdowns: u64 = run.tally.forfeits.iter().flat_map(|[_time, others @ ..]| others).sum();
    let notes = [
        (run.state == State::Failed).then(|| "the run failed, so this is no result".to_owned()),
        (breakdowns > 0).then(|| {
            format!("{} ended in a crash, a stall or an illegal move", counted(breakdowns, "game"))
        }),
        others.map(|others| {
            format!("from games shared with up to {}", counted(others.into(), "other change"))
        }),
        ((dev.limit, dev.threads) != (base.limit, base.threads)).then(|| {
            format!("base played at {} Threads={}", openbench_limit(base.limit), base.threads)
        }),
        run.flagged.then(|| "some of its games are from a quarantined worker".to_owned()),
    ];
    notes.into_iter().flatten()
}

/// OpenBench takes Student's t, holds scores off 0 and 1, and gives the wider side of the interval.
fn openbench_elo(penta: &Penta) -> [f64; 2] {
    let pairs = penta.pairs() as f64;
    let Ok(spread) = StudentsT::new(0.0, 1.0, pairs - 1.0) else { return [0.0; 2] };
    let mean_of = |of: &dyn Fn(f64) -> f64| {
        let cells = penta.counts().into_iter().zip([0.0, 0.25, 0.5, 0.75, 1.0]);
        cells.map(|(count, score)| count as f64 * of(score)).sum::<f64>() / pairs
    };
    let mean = mean_of(&|score| score);
    let error = spread.inverse_cdf(0.975) * (mean_of(&|it| (it - mean).powi(2)) / pairs).sqrt();
    let [low, elo, high] = [mean - error, mean, mean + error]
        .map(|score| -400.0 * (1.0 / score.clamp(1e-3, 1.0 - 1e-3) - 1.0).log10() + 0.0);
    [elo, (high - elo).max(elo - low)]
}

fn openbench_limit(limit: Limit) -> String {
    match limit {
        Limit::Nodes(nodes) => format!("N={nodes}"),
        Limit::Depth(depth) => format!("D={depth}"),
        Limit::MoveTime(time) => format!("MT={}", time.as_millis()),
        Limit::Clock(control) | Limit::VirtualClock { control, .. } => {
            // More decimals than OpenBench's only where those would change the figure.
            let seconds = |time: std::time::Duration, decimals: usize| {
                let exact = time.as_secs_f64().to_string();
                let needed = exact.split_once('.').map_or(0, |(_, fraction)| fraction.len());
                format!("{:.*}", needed.max(decimals), time.as_secs_f64())
            };
            let moves = control.moves.map(|moves| format!("{moves}/")).unwrap_or_default();
            format!("{moves}{}+{}s", seconds(control.base, 1), seconds(control.increment, 2))
        }
    }
}

/// Puts in brackets each number that a script would take for the bench of the commit whose message
/// has this text. A commit's subject or an option may well have one.
pub(crate) fn without_benches(text: &str) -> String {
    let (lower, mut safe, mut copied) = (text.to_ascii_lowercase(), String::new(), 0);
    let mut ends: Vec<_> = BENCH_WORDS
        .iter()
        .flat_map(|word| lower.match_indices(word))
        .map(|(at, it)| at + it.len())
        .collect();
    ends.sort_unstable();
    for end in ends {
        let length =
            |from: usize, of: &[u8]| text[from..].bytes().take_while(|it| of.contains(it)).count();
        let start = end + length(end, b" :=");
        let stop = start + length(start, b"0123456789,");
        if end < start && start < stop {
            safe += &format!("{}({})", &text[copied..start], &text[start..stop]);
            copied = stop;
        }
    }
    safe + &text[copied..]
}

#[cfg(test)]
mod tests {
    use rokade_runs::kinds::{MatchGoal, SprtGoal};
    use rokade_runs::{Goal, examples};
    use rokade_stats::Sprt;

    use super::*;

    fn run(elo: Option<[f64; 2]>, penta: [u64; 5], [wins, losses, draws]: [u64; 3]) -> Run {
        let goal =
            elo.map_or(Goal::Match(MatchGoal { pairs: None, margin: None }), |[elo0, elo1]| {
                let sprt = Sprt::new(Model::Normalized, elo0, elo1, 0.05, 0.05).unwrap();
                Goal::Sprt(SprtGoal { sprt, max_pairs: None, promote: false, share: None })
            });
        let mut run = examples::run(1, "", goal);
        (run.tally.penta, run.tally.games) = (Penta::new(penta), [losses, draws, wins]);
        for player in &mut run.spec.players {
            (player.limit, player.hash_mb) = (Limit::Clock("10+0.1".parse().unwrap()), 32);
        }
        run
    }

    /// The figures are those of OpenBench's test 40715, from a commit of Weiss.
    #[test]
    fn a_real_test_gives_the_block_that_openbench_gave() {
        let run = run(Some([0.0, 3.0]), [559, 3841, 7174, 3978, 642], [9246, 8943, 14199]);
        assert_eq!(
            openbench(&run).unwrap(),
            "Elo   | 3.25 +- 2.36 (95%)\n\
             SPRT  | 10.0+0.10s Threads=1 Hash=32MB\n\
             LLR   | 2.98 (-2.94, 2.94) [0.00, 3.00]\n\
             Games | N: 32388 W: 9246 L: 8943 D: 14199\n\
             Penta | [559, 3841, 7174, 3978, 642]\n"
        );
        assert_eq!(
            fishtest(&run).unwrap(),
            "LLR: 2.98 (-2.94,2.94) <0.00,3.00>\n\
             Total: 32388 W: 9246 L: 8943 D: 14199\n\
             Ptnml(0-2): 559, 3841, 7174, 3978, 642\n"
        );
    }

    #[test]
    fn few_pairs_give_numbers_and_students_margin() {
        let block = |penta| openbench(&run(None, penta, [0; 3])).unwrap();
        assert!(block([0; 5]).starts_with("Elo   | 0.00 +- 0.00 (95%)\nConf  | "));
        assert!(block([0, 0, 0, 0, 1]).starts_with("Elo   | 0.00 +- 0.00"));
        assert!(block([0, 0, 0, 0, 9]).starts_with("Elo   | 1199.83 +- 0.00"));
        // The score is 0.5 ± 3.182 × 0.125.
        assert!(block([0, 2, 0, 2, 0]).starts_with("Elo   | 0.00 +- 377.50"));
        assert!(fishtest(&run(None, [0; 5], [0; 3])).unwrap().starts_with("Elo: 0.00 ± 0.0"));
    }

    #[test]
    fn no_number_in_a_block_passes_for_a_bench() {
        let text = "Fix, Bench: 1,234 and NODES=5; 500 nodes, bench of 7";
        assert_eq!(
            without_benches(text),
            "Fix, Bench: (1,234) and NODES=(5); 500 nodes, bench of 7"
        );
    }

    #[test]
    fn a_failure_and_breakdowns_are_noted() {
        let mut run = run(Some([0.0, 3.0]), [2, 0, 1, 0, 0], [0, 4, 2]);
        (run.state, run.tally.forfeits) = (State::Failed, [[1, 2, 0, 1], [0; 4]]);
        assert!(openbench(&run).unwrap().ends_with(
            "Note  | the run failed, so this is no result\n\
             Note  | 3 games ended in a crash, a stall or an illegal move\n"
        ));
    }
}
