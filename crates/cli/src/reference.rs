//! Writes `docs/reference.md` from the flags' definitions, and keeps it from going stale.

use std::path::Path;
use std::{env, fs};

use clap::{Arg, ArgAction, Command, CommandFactory};

use crate::args::Cli;

const INTRODUCTION: &str = "# Reference

This page lists every command and flag. It is generated from their definitions: after a change, run
`ROKADE_REGENERATE=1 cargo test -p rokade reference`. `rokade COMMAND --help` also gives examples, and
[the command line](cli.md) describes the output.
";
const COLUMNS: [&str; 4] = ["Flag", "Meaning", "Default", "Variable"];

/// The flags that a command's help shows under one heading.
#[derive(PartialEq)]
struct Group {
    /// Empty for the command's own flags.
    title: String,
    rows: Vec<[String; 4]>,
}

#[test]
fn the_reference_page_matches_the_definitions() {
    let (path, fresh) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/reference.md"), page());
    if env::var_os("ROKADE_REGENERATE").is_some() {
        fs::write(&path, &fresh).unwrap();
    }
    assert!(
        fs::read_to_string(&path).unwrap().lines().eq(fresh.lines()),
        "docs/reference.md is stale: run `ROKADE_REGENERATE=1 cargo test -p rokade reference`"
    );
}

fn page() -> String {
    let mut cli = Cli::command();
    cli.build();
    let commands = commands_under(&cli);
    let all: Vec<_> = commands.iter().flat_map(|command| groups(command)).collect();
    let mut shared: Vec<&Group> = Vec::new();
    for group in all.iter().filter(|group| !group.title.is_empty()) {
        let is_repeated = all.iter().filter(|other| *other == group).count() > 1;
        if is_repeated && shared.iter().all(|other| other.title != group.title) {
            shared.push(group);
        }
    }

    let index =
        commands.iter().map(|command| format!("[`{}`]({})", name(command), anchor(name(command))));
    let common: Vec<_> = cli.get_arguments().filter(|arg| arg.is_global_set()).map(row).collect();
    let mut parts = vec![
        INTRODUCTION.trim_end().to_owned(),
        index.collect::<Vec<_>>().join(" ·\n"),
        "## Common options\n\nEvery command takes these.".to_owned(),
        table(&common),
        "## Shared flags\n\nEach command below says which of these groups it takes.".to_owned(),
    ];
    parts.extend(
        shared.iter().map(|group| format!("### {}\n\n{}", group.title, table(&group.rows))),
    );
    parts.push("## Commands".to_owned());
    parts.extend(commands.iter().flat_map(|command| section(command, &shared)));
    parts.join("\n\n") + "\n"
}

/// The commands that do something themselves, in the order of the help.
fn commands_under(parent: &Command) -> Vec<&Command> {
    let shown = parent.get_subcommands().filter(|it| !it.is_hide_set() && it.get_name() != "help");
    let with_inner = shown.flat_map(|command| [vec![command], commands_under(command)].concat());
    with_inner.filter(|command| !command.is_subcommand_required_set()).collect()
}

fn name(command: &Command) -> &str {
    command.get_bin_name().unwrap().trim_start_matches("rokade ")
}

fn anchor(heading: &str) -> String {
    format!("#{}", heading.to_lowercase().replace(' ', "-"))
}

fn section(command: &Command, shared: &[&Group]) -> Vec<String> {
    let after = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let notes = after.split("Example").next().unwrap_or_default();
    let about = format!("{}. {notes}", command.get_about().unwrap());
    let usage = command.clone().render_usage().to_string();
    let mut parts = vec![
        format!("### `{}`", name(command)),
        format!("`{}`", usage.lines().next().unwrap().trim_start_matches("Usage: ")),
        markdown(&about),
    ];
    let (linked, own): (Vec<_>, Vec<_>) =
        groups(command).into_iter().partition(|group| shared.contains(&group));
    let rows: Vec<_> = own.into_iter().flat_map(|group| group.rows).collect();
    parts.extend((!rows.is_empty()).then(|| table(&rows)));

    let link = |group: &Group| format!("[{}]({})", group.title, anchor(&group.title));
    let links = |sided: bool| {
        let chosen = linked.iter().filter(|group| !sided || has_sides(command, &group.title));
        Some(chosen.map(link).collect::<Vec<_>>().join(", ")).filter(|links| !links.is_empty())
    };
    let sides = links(true).map(|links| {
        format!("\nWith `--dev-` or `--base-` before its name, a flag of these is for one side: {links}.")
    });
    parts.extend(
        links(false).map(|all| format!("It also takes: {all}.{}", sides.unwrap_or_default())),
    );
    parts
}

fn groups(command: &Command) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for arg in shown_arguments(command) {
        match groups.iter_mut().find(|group| group.title == title(arg)) {
            Some(group) => group.rows.push(row(arg)),
            None => groups.push(Group { title: title(arg).to_owned(), rows: vec![row(arg)] }),
        }
    }
    groups
}

fn shown_arguments(command: &Command) -> impl Iterator<Item = &Arg> {
    command.get_arguments().filter(|arg| {
        let is_claps = ["help", "version"].contains(&arg.get_id().as_str());
        !(is_claps || arg.is_global_set() || arg.is_hide_set())
    })
}

/// A heading without its remark in brackets.
fn title(arg: &Arg) -> &str {
    arg.get_help_heading().and_then(|heading| heading.split(" (").next()).unwrap_or_default()
}

/// Whether each flag of a group is there again for dev alone, which the help hides.
fn has_sides(command: &Command, group: &str) -> bool {
    shown_arguments(command).filter(|arg| title(arg) == group).all(|arg| {
        let sided = arg.get_long().map(|long| format!("dev-{long}"));
        command.get_arguments().any(|other| other.get_long() == sided.as_deref())
    })
}

fn row(arg: &Arg) -> [String; 4] {
    let code = |text: &str| format!("`{}`", text.replace('|', "\\|"));
    let takes_value = arg.get_action().takes_values();
    let mut names: Vec<_> = arg.get_short().iter().map(|short| format!("-{short}")).collect();
    names.push(arg.to_string().replace(['<', '>'], ""));
    names.extend(arg.get_all_aliases().iter().flatten().map(|alias| format!("--{alias}")));
    let names: Vec<_> = names.iter().map(|name| code(name)).collect();

    // A default that clap does not apply itself is described at the end of the help.
    let help = arg.get_help().map(ToString::to_string).unwrap_or_default();
    let (help, described) = help.split_once(" [default: ").unwrap_or((&help, "]"));
    let mut meaning = markdown(help);
    let values = arg.get_possible_values();
    if takes_value && !values.is_empty() {
        let values: Vec<_> = values.iter().map(|value| code(value.get_name())).collect();
        meaning += &format!(". One of {}", values.join(", "));
    }
    if matches!(arg.get_action(), ArgAction::Append) && !meaning.contains("repeated") {
        meaning += ". It may be repeated";
    }
    let default = match arg.get_default_values() {
        [value] if takes_value => code(&value.to_string_lossy()),
        _ => markdown(described.strip_suffix(']').unwrap_or(described)),
    };
    let variable = arg.get_env().map(|name| code(&name.to_string_lossy()));
    [names.join(", "), meaning, default, variable.unwrap_or_default()]
}

/// It leaves out the columns that are empty.
fn table(rows: &[[String; 4]]) -> String {
    let used: Vec<_> = (0..4).filter(|&at| rows.iter().any(|row| !row[at].is_empty())).collect();
    let line = |cells: [&str; 4]| {
        format!("| {} |", used.iter().map(|&at| cells[at]).collect::<Vec<_>>().join(" | "))
    };
    let head = [line(COLUMNS), format!("|{}", "---|".repeat(used.len()))];
    let body = rows.iter().map(|row| line(row.each_ref().map(String::as_str)));
    head.into_iter().chain(body).collect::<Vec<_>>().join("\n")
}

/// Help as Markdown on one line. Flags and patterns become code, so that `*` stays a star.
fn markdown(help: &str) -> String {
    let mut in_code = false;
    let word = |word: &str| {
        let is_plain = !in_code && !word.contains('`');
        in_code ^= word.matches('`').count() % 2 == 1;
        let bare = word.trim_end_matches([',', ';', ':', '.']);
        let is_code = is_plain && (bare.starts_with("--") || bare.contains(['*', '<', '@']));
        if is_code { format!("`{bare}`{}", &word[bare.len()..]) } else { word.to_owned() }
    };
    help.split_whitespace().map(word).collect::<Vec<_>>().join(" ").replace('|', "\\|")
}
