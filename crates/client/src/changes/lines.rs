//! A file with a change on each line.

use rokade_input::pasted::spaced;

use super::Wording;

/// Lines that a spreadsheet, a chat or a programmer puts among the changes.
const NO_CHANGE: [&str; 3] = ["//", "```", "sep="];
const BULLETS: [&str; 3] = ["- ", "* ", "• "];
const HEADINGS: [&str; 6] = ["change", "name", "option", "parameter", "setting", "value"];

/// Each change, with the number of its line. Blank lines, comments and a header are passed over.
pub fn lines(text: &str) -> Vec<(usize, Wording)> {
    let mut all = Vec::new();
    for (number, line) in (1..).zip(spaced(text).lines().map(str::trim)) {
        if NO_CHANGE.iter().any(|mark| line.starts_with(mark)) {
            continue;
        }
        let item = BULLETS.iter().find_map(|bullet| line.strip_prefix(bullet));
        let wording = Wording::of_line(item.unwrap_or(line));
        if !(wording.label.is_empty() || all.is_empty() && is_header(&wording)) {
            all.push((number, wording));
        }
    }
    all
}

/// Any other title cannot be told from a change that is misspelt.
fn is_header(Wording { label, settings }: &Wording) -> bool {
    let lower = label.to_lowercase();
    let mut words = lower.split([',', ';', '\t']).map(|word| word.trim().trim_end_matches('s'));
    settings.is_none() && (label.ends_with(':') || words.all(|word| HEADINGS.contains(&word)))
}
