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
    pub(super) fn message(self, delivery: u64, run: &v1::Run, link: Option<&str>) -> Value {
        let headline = format!("Run {} {}", run.id, Glance::of(run).state);
        let headline = report::join([&*headline, link.unwrap_or_default()], ": ");
        match self {
            Self::Json => {
                json!({"event": "run_ended", "delivery": delivery, "url": link, "run": report::json(run)})
            }
            Self::Discord => json!({
                "content": format!("{headline}\n{}", block(run)),
                "allowed_mentions": {"parse": []},
            }),
            Self::Slack => {
                let text = format!("{headline}\n{}", block(run));
                json!({"text": text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")})
            }
        }
    }
}

/// The result as a block of code, which no text of a user can end.
fn block(run: &v1::Run) -> String {
    let summary = report::summary(run).replace('`', "'");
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
    fn a_name_can_neither_leave_its_block_nor_call_anybody() {
        let discord = Format::Discord.message(1, &run(), Some("https://hub/runs/7"));
        let content = discord["content"].as_str().unwrap();
        assert!(content.contains("@everyone") && content.encode_utf16().count() <= 2000);
        assert_eq!(
            (content.matches("```").count(), &discord["allowed_mentions"]["parse"]),
            (2, &json!([]))
        );
        let slack = Format::Slack.message(1, &run(), None);
        assert!(slack["text"].as_str().unwrap().contains("''' &lt;!channel&gt; &amp; @everyone"));
    }
}
