//! Commands and flags, as the help and the script of completions tell them.

use super::Facts;
use crate::harness::*;

/// Neither of those tells a hidden alias, so each is tried on each command.
const HIDDEN_ALIASES: [&str; 1] = ["--dev-set"];

#[test]
fn every_command_flag_default_and_variable_is_still_there() {
    let (site, mut facts) = (Site::new(), Facts::default());
    let (completions, top) = (site.ok("completions bash"), site.ok("-h"));
    let common: Vec<_> = entries(&top).iter().filter_map(|entry| flag(entry)).collect();
    let mut commands = vec!["rokade".to_owned()];
    while let Some(command) = commands.pop() {
        let words = command.trim_start_matches("rokade");
        let help = site.ok(&format!("{words} -h"));
        let entries = entries(&help);
        let (shared, own): (Vec<_>, Vec<_>) = (entries.iter().filter_map(|entry| flag(entry)))
            .partition(|flag| !words.is_empty() && common.contains(flag));
        facts.add(&command, (shared.len() == common.len()).then_some("common-options"));
        own.iter().for_each(|(name, words)| facts.add(&format!("{command} {name}"), words));

        for (at, entry) in entries.iter().filter(|it| it.starts_with(['<', '['])).enumerate() {
            let optional = entry.starts_with('[').then(|| "optional".to_owned());
            let words = settings(entry).into_iter().chain(optional);
            facts.add(&format!("{command} argument {}", at + 1), words);
        }
        let is_shown = |name: &str| own.iter().chain(&shared).any(|flag| flag.0 == name);
        let hidden = completed(&completions, &command).filter(|name| !is_shown(name));
        let takes = |alias: &&str| site.run(&format!("{words} {alias} a=1 -h")).status.success();
        facts.add(&command, hidden.chain(HIDDEN_ALIASES.into_iter().filter(takes)));

        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let listed = listed.take_while(|line| !line.is_empty()).filter(|it| !it.starts_with("   "));
        let inner = listed.filter_map(|line| line.split_whitespace().next());
        commands.extend(inner.filter(|name| *name != "help").map(|it| format!("{command} {it}")));
    }
    facts.assert_keep("flags");
}

/// The defaults that are applied after the flags are read, which the help only describes.
#[test]
fn a_run_with_no_settings_has_the_same_defaults() {
    let (server, mut facts) = (Server::new(), Facts::default());
    std::fs::copy(binary("rokade-engine"), server.path("engine")).unwrap();
    for line in ["sprt --set tempo.mg=1", "match --pairs 1 --dev uci:./engine"] {
        let run = server.show(server.submit(line));
        let of_player = ["limit", "threads", "hash_mb", "time_margin_ms"];
        facts.add(
            line,
            of_player.map(|name| format!("{name}={}", leaves(&run["players"][0][name]))),
        );
        let of_run = ["max_pairs", "priority", "order", "skip_openings", "resign", "draw"];
        facts.add(line, of_run.map(|name| format!("{name}={}", leaves(&run[name]))));
    }
    facts.assert_keep("defaults");
}

/// An object's values that are set, so that it may gain unset ones.
fn leaves(value: &serde_json::Value) -> String {
    let Some(fields) = value.as_object() else { return value.to_string() };
    let set = fields.iter().filter(|(_, value)| !value.is_null());
    let mut set: Vec<_> = set.map(|(name, value)| format!("{name}:{value}")).collect();
    set.sort();
    set.join(",")
}

/// Each item of a help, on one line.
fn entries(help: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for line in help.lines().filter(|line| line.starts_with("  ")) {
        match entries.last_mut() {
            Some(entry) if line.starts_with("       ") => *entry += &format!(" {}", line.trim()),
            _ => entries.push(line.trim().to_owned()),
        }
    }
    entries
}

/// A flag's name, and what is true of it.
fn flag(entry: &str) -> Option<(String, Vec<String>)> {
    let mut words = entry.starts_with('-').then(|| entry.split_whitespace().peekable())?;
    let short = words.next_if(|word| word.ends_with(',')).map(|it| it.trim_matches(',').to_owned());
    let (name, value) = (words.next()?, words.next().filter(|word| word.starts_with('<')));
    let takes = if value.is_some() { "value" } else { "switch" };
    let several = value.filter(|it| it.ends_with("...")).map(|_| "several".to_owned());
    let words = settings(entry).into_iter().chain(short).chain(several).chain([takes.to_owned()]);
    Some((name.to_owned(), words.collect()))
}

/// What an item has in brackets. A default that is described in words is text for people.
fn settings(entry: &str) -> Vec<String> {
    let mut settings = Vec::new();
    let brackets = entry.split('[').filter_map(|part| part.split_once(']')?.0.split_once(": "));
    for (key, value) in brackets {
        let each = |key: &'static str| value.split(", ").map(move |it| format!("{key}={it}"));
        match key {
            "env" => settings.push(format!("env={}", value.split('=').next().unwrap())),
            "default" if value.starts_with('"') || !(value.contains(' ') || value == "all") => {
                settings.push(format!("default={value}"));
            }
            "possible values" => settings.extend(each("choice")),
            "alias" | "aliases" => settings.extend(each("alias")),
            _ => {}
        }
    }
    settings
}

/// The long flags that bash is offered for a command. They include the hidden ones.
fn completed<'a>(script: &'a str, command: &str) -> impl Iterator<Item = &'a str> {
    let label = format!("{})", command.replace(' ', "__"));
    let mut case = script.lines().skip_while(|it| it.trim().replace("__subcmd", "") != label);
    let words = case.nth(1).and_then(|line| line.split('"').nth(1));
    let words = words.unwrap_or_else(|| panic!("`{command}` is not completed"));
    words.split(' ').filter(|word| word.starts_with("--"))
}
