//! What a run asks of a worker's machine.

use std::fmt;

use crate::{Error, Machine, Result};

/// The compilers that workers look for.
pub const COMPILERS: [&str; 11] =
    ["gcc", "g++", "clang", "clang++", "rustc", "cargo", "go", "zig", "dotnet", "javac", "nim"];

/// The flags that workers look for: those of x86-64, and then those of ARM.
pub const CPU_FLAGS: [&str; 26] = [
    "sse2",
    "sse3",
    "ssse3",
    "sse41",
    "sse42",
    "popcnt",
    "lzcnt",
    "bmi1",
    "bmi2",
    "avx",
    "avx2",
    "fma",
    "avxvnni",
    "avx512f",
    "avx512bw",
    "avx512cd",
    "avx512dq",
    "avx512vl",
    "avx512vnni",
    "avx512vbmi",
    "avx512vbmi2",
    "neon",
    "dotprod",
    "i8mm",
    "sve",
    "sve2",
];

const OPERATING_SYSTEMS: [&str; 4] = ["linux", "windows", "macos", "freebsd"];
const ARCHITECTURES: [&str; 3] = ["x86_64", "aarch64", "riscv64"];
/// What other tools call them.
const ALIASES: [(&str, &str); 9] = [
    ("darwin", "macos"),
    ("x86-64", "x86_64"),
    ("amd64", "x86_64"),
    ("arm64", "aarch64"),
    ("pext", "bmi2"),
    ("abm", "lzcnt"),
    ("fma3", "fma"),
    ("asimddp", "dotprod"),
    ("asimd", "neon"),
];
/// In each list, also in those that a worker sends.
const MAX_ITEMS: usize = 128;
const MAX_WORD_BYTES: usize = 32;

/// An empty list asks for nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Requirements {
    /// It is one of these: an operating system, an architecture, or both with `-` between them.
    pub systems: Vec<String>,
    /// It has one of these, in at least that version.
    pub compilers: Vec<Compiler>,
    /// Its CPU has all of these.
    pub cpu_flags: Vec<String>,
    /// It confines the programs that runs bring.
    pub sandbox: bool,
}

/// A compiler that a worker has, or the oldest that a run takes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Compiler {
    /// Its command.
    pub name: String,
    /// Such as 12, 2 and 0.
    pub version: Vec<u32>,
}

impl Requirements {
    /// Reads a list such as `Linux, windows-x86_64`.
    pub fn parse_systems(list: &str) -> Result<Vec<String>> {
        let is_system = |word: &String| match word.split_once('-') {
            Some((os, arch)) => OPERATING_SYSTEMS.contains(&os) && ARCHITECTURES.contains(&arch),
            None => OPERATING_SYSTEMS.contains(&&**word) || ARCHITECTURES.contains(&&**word),
        };
        let all = words(list)?;
        match all.iter().find(|word| !is_system(word)) {
            Some(word) => Err(unknown(
                word,
                "system",
                &[&OPERATING_SYSTEMS[..], &ARCHITECTURES, &["or one of each, as in linux-x86_64"]]
                    .concat(),
            )),
            None => Ok(all),
        }
    }

    /// Reads a list such as `g++>=9, clang++ >= 12.0`.
    pub fn parse_compilers(list: &str) -> Result<Vec<Compiler>> {
        let list =
            list.replace('≥', ">=").split(">=").map(str::trim).collect::<Vec<_>>().join(">=");
        let compiler = |word: String| {
            let (name, version) = word.split_once(">=").unwrap_or((&word, "0"));
            if !COMPILERS.contains(&name) {
                return Err(unknown(
                    name,
                    "compiler",
                    &[&COMPILERS[..], &["each perhaps with a version, as in g++>=9.0"]].concat(),
                ));
            }
            let numbers = version.split('.').map(str::parse).collect::<Result<Vec<u32>, _>>();
            let mut version = numbers
                .map_err(|_| Error::Invalid(format!("{version:?} is no version such as 9.0")))?;
            while version.pop_if(|last| *last == 0).is_some() {}
            Ok(Compiler { name: name.to_owned(), version })
        };
        words(&list)?.into_iter().map(compiler).collect()
    }

    /// Reads a list such as `AVX2, sse4.2, avx512_vnni`.
    pub fn parse_cpu_flags(list: &str) -> Result<Vec<String>> {
        let flag = |word: String| {
            let flag = word.replace(['_', '.', '-'], "");
            if CPU_FLAGS.contains(&&*flag) {
                Ok(flag)
            } else {
                Err(unknown(&word, "CPU flag", &CPU_FLAGS))
            }
        };
        words(list)?.into_iter().map(flag).collect()
    }

    /// Whether any machine will do.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Refuses lists that are too long, or are not of plain words. A later version may know more words.
    pub fn check(&self) -> Result {
        let is_plain = |word: &String| {
            word.len() <= MAX_WORD_BYTES && word.bytes().all(|it| it.is_ascii_graphic())
        };
        let mut names = self
            .systems
            .iter()
            .chain(&self.cpu_flags)
            .chain(self.compilers.iter().map(|it| &it.name));
        let sizes = [self.systems.len(), self.compilers.len(), self.cpu_flags.len()];
        let is_short = sizes.iter().all(|&size| size <= MAX_ITEMS)
            && self.compilers.iter().all(|it| it.version.len() <= 8);
        if is_short && names.all(is_plain) {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "a list of systems, compilers or CPU flags has at most {MAX_ITEMS} short words"
        )))
    }

    /// Those of them that a machine does not meet.
    pub fn unmet_by(&self, machine: &Machine) -> Self {
        let platform = &machine.platform;
        let is_system = |it: &String| it == platform || platform.split('-').any(|part| part == it);
        let mut unmet = self.clone();
        if self.systems.iter().any(is_system) {
            unmet.systems.clear();
        }
        if self.compilers.iter().any(|it| it.is_among(&machine.compilers)) {
            unmet.compilers.clear();
        }
        unmet.cpu_flags.retain(|flag| !machine.cpu_flags.contains(flag));
        unmet.sandbox &= !machine.sandboxed;
        unmet
    }
}

impl Compiler {
    /// Whether one of those is this, or a later version of it.
    pub fn is_among(&self, installed: &[Self]) -> bool {
        let number = |version: &[u32], at| version.get(at).copied().unwrap_or(0);
        let is_new_enough = |it: &Self| {
            (0..self.version.len())
                .map(|at| number(&it.version, at))
                .ge(self.version.iter().copied())
        };
        installed.iter().any(|it| it.name == self.name && is_new_enough(it))
    }

    /// Such as `12.2.0`.
    pub fn version_text(&self) -> String {
        self.version.iter().map(u32::to_string).collect::<Vec<_>>().join(".")
    }
}

/// As a requirement is written.
impl fmt::Display for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.version.is_empty() { "" } else { ">=" };
        write!(f, "{}{sign}{}", self.name, self.version_text())
    }
}

/// Such as `linux or windows; g++>=9 or clang++; avx2 and bmi2`.
impl fmt::Display for Requirements {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let compilers: Vec<_> = self.compilers.iter().map(Compiler::to_string).collect();
        let parts = [
            self.systems.join(" or "),
            compilers.join(" or "),
            self.cpu_flags.join(" and "),
            if self.sandbox { "a sandbox" } else { "" }.to_owned(),
        ];
        f.write_str(
            &parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; "),
        )
    }
}

/// Each once, in lower case and under its usual name. `any` stands for none.
fn words(list: &str) -> Result<Vec<String>> {
    let mut all = Vec::new();
    let list =
        ALIASES.iter().fold(list.to_lowercase(), |list, (alias, name)| list.replace(alias, name));
    for word in list
        .split(|c: char| c.is_whitespace() || ",;|".contains(c))
        .filter(|it| !["", "any"].contains(it))
    {
        if all.len() == MAX_ITEMS || word.len() > MAX_WORD_BYTES {
            return Err(Error::Invalid(format!("the list has at most {MAX_ITEMS} short words")));
        } else if !all.iter().any(|it| it == word) {
            all.push(word.to_owned());
        }
    }
    Ok(all)
}

fn unknown(word: &str, kind: &str, known: &[&str]) -> Error {
    Error::Invalid(format!(
        "{word:?} is no {kind} that workers report; there are {}",
        known.join(", ")
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_read_as_people_and_other_tools_write_them() {
        let read = Requirements {
            sandbox: false,
            systems: Requirements::parse_systems("Linux-x86-64; Darwin | ARM64,").unwrap(),
            compilers: Requirements::parse_compilers("G++ >= 9.0.0 clang++≥12.1,rustc").unwrap(),
            cpu_flags: Requirements::parse_cpu_flags("AVX2 SSE4_1, PEXT, avx512_vnni, avx2")
                .unwrap(),
        };
        assert_eq!(
            read.to_string(),
            "linux-x86_64 or macos or aarch64; g++>=9 or clang++>=12.1 or rustc; avx2 and sse41 and bmi2 and avx512vnni"
        );
        assert_eq!(Requirements::parse_systems("any").unwrap(), [""; 0]);
        assert!(
            Requirements::parse_systems("linux-windows").is_err()
                && Requirements::parse_cpu_flags("avx3").is_err()
        );
        for bad in ["gcc>9", "gcc 9", "gcc>=", "gcc>=9.x", ">=9"] {
            assert!(Requirements::parse_compilers(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn versions_are_compared_by_their_numbers() {
        let installed = [Compiler { name: "gcc".into(), version: vec![12, 2] }];
        for (wanted, is_met) in [
            ("gcc", true),
            ("gcc>=9.5", true),
            ("gcc>=12.2.0", true),
            ("gcc>=12.2.1", false),
            ("gcc>=12.10", false),
            ("g++", false),
        ] {
            assert_eq!(
                Requirements::parse_compilers(wanted).unwrap()[0].is_among(&installed),
                is_met,
                "{wanted}"
            );
        }
    }
}
