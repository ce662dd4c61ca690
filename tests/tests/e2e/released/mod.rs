//! Today's binary against lists of all that the release offered, in `tests/fixtures/released/`.
//! An addition passes, and a removal or a change fails.
//!
//! With `ROKADE_RECORD=DIR` the tests write the lists there instead. Only a release's own
//! binaries, named by `ROKADE_TEST_BINARIES`, are to be recorded.

mod flags;
mod grpc;
mod http;
mod json;
mod statuses;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{env, fs};

/// Things that users rely on, each with some words that are true of it.
#[derive(Default)]
struct Facts(BTreeMap<String, BTreeSet<String>>);

impl Facts {
    fn add(&mut self, thing: &str, words: impl IntoIterator<Item = impl ToString>) {
        let words = words.into_iter().map(|word| word.to_string().replace(' ', "%20"));
        self.0.entry(thing.to_owned()).or_default().extend(words);
    }

    /// A line for each thing.
    fn to_list(&self) -> String {
        let line = |(thing, words): (&String, &BTreeSet<String>)| {
            format!("{thing} |{}\n", words.iter().flat_map(|word| [" ", word]).collect::<String>())
        };
        self.0.iter().map(line).collect()
    }

    /// What a list has and these lack. A field that was `null` may have any type.
    fn lacks(&self, list: &str) -> Vec<String> {
        let mut lacking = Vec::new();
        for (thing, words) in list.lines().map(|line| line.split_once(" |").unwrap()) {
            let Some(now) = self.0.get(thing) else {
                lacking.push(format!("{thing} is gone"));
                continue;
            };
            let holds = |word: &str| match word.strip_suffix(":null") {
                Some(field) => now.iter().any(|it| it.starts_with(&format!("{field}:"))),
                None => now.contains(word),
            };
            let lost = words.split_whitespace().filter(|word| !holds(word));
            lacking.extend(lost.map(|word| format!("{thing} no longer has {word}")));
        }
        lacking
    }

    #[track_caller]
    fn assert_keep(&self, name: &str) {
        let (package, file) = (Path::new(env!("CARGO_MANIFEST_DIR")), format!("{name}.txt"));
        if let Some(folder) = env::var_os("ROKADE_RECORD") {
            return fs::write(Path::new(&folder).join(file), self.to_list()).unwrap();
        }
        let list = fs::read_to_string(package.join("fixtures/released").join(file)).unwrap();
        assert!(!list.is_empty());
        let lacking = self.lacks(&list);
        assert!(lacking.is_empty(), "the release's {name} changed:\n{}", lacking.join("\n"));
    }
}

#[test]
fn an_addition_passes_and_a_removal_or_a_change_fails() {
    let mut now = Facts::default();
    now.add("show", ["id:integer", "elo:float", "added:string"]);
    assert!(now.lacks(&now.to_list()).is_empty());
    assert!(now.lacks("show | id:integer elo:null").is_empty());
    assert_eq!(now.lacks("show | id:string"), ["show no longer has id:string"]);
    assert_eq!(now.lacks("show | llr:null"), ["show no longer has llr:null"]);
    assert_eq!(now.lacks("runs |"), ["runs is gone"]);
}
