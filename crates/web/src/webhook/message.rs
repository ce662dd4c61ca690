//! What a webhook is sent.

use rokade_report::Overview;
use rokade_report::text::{join, plain};
use rokade_runs::{Engine, Run, TuneReport};
use serde_json::{Value, json};

/// Discord takes 2,000 characters, and may count some as two.
const MAX_BLOCK_UNITS: usize = 1500;
/// Of the table of a batch or a race.
const BOARD_LINES: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Json,
    Discord,
    Slack,
}

impl Format {
    pub(super) fn of_host(host: &str) -> Self {
        let host = host.to_ascii_lowercase();
        match host.rsplit('.').take(2).collect::<Vec<_>>()[..] {
            ["com", "discord" | "discordapp"] => Self::Discord,
            ["com", "slack"] => Self::Slack,
            _ => Self::Json,
        }
    }

    /// `delivery` is the same each time that this message is sent.
    pub(super) fn message(
        self,
        delivery: u64,
        run: &Run,
        tune: Option<&TuneReport>,
        link: Option<&str>,
    ) -> Value {
        let headline = format!("Run {} {}", run.id, Overview::of(run).state);
        let headline = join([&*headline, link.unwrap_or_default()], ": ");
        match self {
            Self::Json => {
                json!({"event": "run_ended", "delivery": delivery, "url": link, "run": rokade_report::json::run(&without_secrets(run), tune)})
            }
            Self::Discord => json!({
                "content": format!("{headline}\n{}", block(run, tune)),
                "allowed_mentions": {"parse": []},
            }),
            Self::Slack => {
                let text = format!("{headline}\n{}", block(run, tune));
                json!({"text": text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")})
            }
        }
    }
}

/// The receiver has no token, so it gets only the names of engines' variables.
fn without_secrets(run: &Run) -> Run {
    let mut run = run.clone();
    for player in &mut run.spec.players {
        if let Engine::External(engine) = &mut player.engine {
            engine.env.values_mut().for_each(String::clear);
        }
    }
    run
}

/// The result as a block of code, which no text of a user can end.
fn block(run: &Run, tune: Option<&TuneReport>) -> String {
    let goal = run.spec.goal.tune();
    let values = goal.zip(tune).map(|(goal, tune)| rokade_report::tuned_values(goal, tune));
    let board = rokade_report::board(run).map(|board| board.excerpt(BOARD_LINES));
    let board = join(board.into_iter().flatten().map(|(line, _)| line), "\n");
    let parts = [rokade_report::summary(run), values.unwrap_or_default(), board];
    let summary = join(parts, "\n").replace('`', "'");
    let lines: String = summary.lines().map(|line| plain(line.trim_end()) + "\n").collect();
    let mut units = 0;
    let fits = |c: &char| {
        units += c.len_utf16();
        units <= MAX_BLOCK_UNITS
    };
    format!("```\n{}```", lines.chars().take_while(fits).collect::<String>())
}

#[cfg(test)]
mod tests {
    use rokade_runs::kinds::DatagenGoal;
    use rokade_runs::{Binary, ExternalEngine, File, Goal, Program, examples};

    use super::*;

    fn run() -> Run {
        let run =
            examples::run(7, "``` <!channel> & @everyone", Goal::Datagen(DatagenGoal::new(1)));
        Run { warnings: vec!["🐴".repeat(900); 3], ..run }
    }

    #[test]
    fn the_format_follows_the_host() {
        let hosts = ["discord.com", "ptb.Discord.com", "hooks.slack.com", "notdiscord.com", "hub"];
        let expected =
            [Format::Discord, Format::Discord, Format::Slack, Format::Json, Format::Json];
        assert_eq!(hosts.map(Format::of_host), expected);
    }

    #[test]
    fn no_form_has_the_value_of_a_variable() {
        let env = [("LICENCE".to_owned(), "hush".to_owned())].into();
        let file = File::new([0; 32].into(), "mine".to_owned()).unwrap();
        let engine = ExternalEngine::new(Program::Binary(Binary { file, platform: None }));
        let mut run = run();
        run.spec.players[0].engine = Engine::External(ExternalEngine { env, ..engine });
        for format in [Format::Json, Format::Discord, Format::Slack] {
            let message = format.message(1, &run, None, None).to_string();
            assert!(message.contains("LICENCE") && !message.contains("hush"), "{message}");
        }
    }

    #[test]
    fn a_name_can_neither_leave_its_block_nor_call_anybody() {
        let discord = Format::Discord.message(1, &run(), None, Some("https://hub/runs/7"));
        let content = discord["content"].as_str().unwrap();
        assert!(content.contains("@everyone") && content.encode_utf16().count() <= 2000);
        assert_eq!(
            (content.matches("```").count(), &discord["allowed_mentions"]["parse"]),
            (2, &json!([]))
        );
        let slack = Format::Slack.message(1, &run(), None, None);
        assert!(slack["text"].as_str().unwrap().contains("''' &lt;!channel&gt; &amp; @everyone"));
    }
}
