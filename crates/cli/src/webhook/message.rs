//! What a webhook is sent.

use clap::ValueEnum;
use rokade_proto::v1;
use serde_json::{Value, json};

use crate::report::{self, Glance};
use crate::terminal::plain;

/// Discord takes 2,000 characters, and may count some as two.
const MAX_BLOCK_UNITS: usize = 1500;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(crate) enum Format {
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
        run: &v1::Run,
        tune: Option<&v1::Tune>,
        link: Option<&str>,
    ) -> Value {
        let headline = format!("Run {} {}", run.id, Glance::of(run).state);
        let headline = report::join([&*headline, link.unwrap_or_default()], ": ");
        match self {
            Self::Json => {
                json!({"event": "run_ended", "delivery": delivery, "url": link, "run": report::json_with_tune(&without_secrets(run), tune)})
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
fn without_secrets(run: &v1::Run) -> v1::Run {
    let mut run = run.clone();
    for player in run.spec.iter_mut().flat_map(|spec| &mut spec.players) {
        if let Some(v1::player::Engine::External(engine)) = &mut player.engine {
            engine.env.values_mut().for_each(String::clear);
        }
    }
    run
}

/// The result as a block of code, which no text of a user can end.
fn block(run: &v1::Run, tune: Option<&v1::Tune>) -> String {
    let goal = run.spec.as_ref().and_then(v1::RunSpec::tune);
    let values = goal.zip(tune).map(|(goal, tune)| report::tuned_values(goal, tune));
    let summary =
        report::join([report::summary(run), values.unwrap_or_default()], "\n").replace('`', "'");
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
    use super::*;

    fn run() -> v1::Run {
        let spec = v1::RunSpec { name: "``` <!channel> & @everyone".into(), ..Default::default() };
        v1::Run {
            id: 7,
            spec: Some(spec),
            warnings: vec!["🐴".repeat(900); 3],
            ..Default::default()
        }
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
        let program = Some(v1::external_engine::Program::Binary(Default::default()));
        let engine = v1::ExternalEngine { env, program, ..Default::default() };
        let player =
            v1::Player { engine: Some(v1::player::Engine::External(engine)), ..Default::default() };
        let mut run = run();
        run.spec.as_mut().unwrap().players.push(player);
        for format in Format::value_variants() {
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
