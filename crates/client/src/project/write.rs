//! The project file that `init` writes.

use std::collections::BTreeMap;

use toml::Value;

use super::FORMAT;
use crate::settings::Given;

/// What was found out about a repository.
pub struct Outline {
    pub name: String,
    pub base: String,
    /// The settings with which its engine builds and starts.
    pub engine: Vec<Given>,
    /// The least and the greatest hash size that the engine takes, unless it takes none.
    pub hash_mb: Option<[i64; 2]>,
    /// The option that makes the engine's limit of nodes a soft one, if it has that.
    pub soft_nodes_option: Option<String>,
}

impl Outline {
    pub fn text(&self) -> String {
        let quoted = |text: &str| Value::from(text).to_string();
        let (name, base, engine) = (quoted(&self.name), quoted(&self.base), self.engine_lines());
        let [small, large] = [16, 64].map(|size: i64| match self.hash_mb {
            Some([least, most]) => format!("hash = {}\n", size.min(most).max(least)),
            None => String::new(),
        });
        let soft = match &self.soft_nodes_option {
            Some(name) => format!("option = {}", quoted(&format!("{name}=true"))),
            None => format!(
                "# If the engine has an option that makes this limit soft:\n# option = {}",
                quoted("SoftNodes=true")
            ),
        };
        format!(
            r#"# How `rokade test` builds and tests this engine. The keys are the flags of `sprt` and `datagen`.
# A flag wins over a preset, and a preset over [games].
format = {FORMAT}
name = {name}
# The branch that others are tested against.
base = {base}
# What a bare `rokade test` runs. Each stage starts when the one before it is accepted.
stages = ["short", "long"]

# How to build and start it: build_folder, build_command, network, option, ...
[engine]
{engine}
# For every preset. A book is a path, a name from `rokade files`, or https://URL#sha256=HEX.
[games]
# book = "books/openings.epd"
# Only such workers play, and clocks are as given where `bench` has this speed on a busy machine.
# require_system = ["linux", "windows"]
# require_compiler = ["g++>=9", "clang++>=12"]
# require_cpu = ["avx2"]
# engine_nps = 1000000

[presets.short]
tc = "8+0.08"
{small}bounds = [0, 3]
# Branches on the same base commit play the same games, whoever tests them.
share = true

[presets.long]
tc = "40+0.4"
{large}bounds = [0, 3]

# For a change that should only cost nothing: rokade test --preset non-regression
[presets.non-regression]
tc = "8+0.08"
{small}bounds = [-3, 1]

# Data for a network: rokade datagen --preset datagen --games 100000
[presets.datagen]
nodes = 5000
{soft}
{small}# For an engine that makes its own openings, replace these two with: genfens = true
random_plies = 8
start_position = "standard"
# Every game is played out, so that the data has endings and its results are true.
resign = "off"
draw = "off"
syzygy_pieces = "off"
"#
        )
    }

    fn engine_lines(&self) -> String {
        let mut keys = BTreeMap::<_, Vec<_>>::new();
        for Given { key, value, .. } in &self.engine {
            keys.entry(key.replace('-', "_")).or_default().push(Value::from(value.as_str()));
        }
        let line = |(key, values): (String, Vec<Value>)| match &values[..] {
            [only] => format!("{key} = {only}\n"),
            _ => format!("{key} = {}\n", Value::Array(values)),
        };
        keys.into_iter().map(line).collect()
    }
}
