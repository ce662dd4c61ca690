//! Engines other than the embedded one.

use std::collections::{BTreeMap, HashMap};

use rokade_arena::Digest;

/// A program that speaks UCI, and how to start it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExternalEngine {
    /// Where the program comes from.
    pub program: Program,
    /// Sent in this order, after `Threads` and `Hash`, which are not among them.
    pub options: Vec<EngineOption>,
    /// Its command line.
    pub args: Vec<String>,
    /// Added to its environment.
    pub env: BTreeMap<String, String>,
    /// Put in the folder in which it runs.
    pub files: Vec<File>,
}

/// Where an external engine comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Program {
    /// It was uploaded.
    Binary(Binary),
    /// Each worker builds it.
    Source(Box<Source>),
}

/// A program that is ready to run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binary {
    /// The program.
    pub file: File,
    /// The system and CPU that it needs, such as `linux-x86_64`. A script runs on any.
    pub platform: Option<String>,
}

/// A commit, and how to build it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// The commit's files, as a tar archive compressed by zstd.
    pub archive: File,
    /// The repository, without credentials, for people to read.
    pub url: String,
    /// The commit's id.
    pub commit: String,
    /// The subfolder in which to build; the top if empty.
    pub folder: String,
    /// A shell command that builds `$EXE`. If empty, the Makefile or `Cargo.toml` is used.
    pub command: String,
    /// What the build makes; `$EXE` if empty.
    pub output: String,
    /// Given to the build as `EVALFILE`.
    pub network: Option<File>,
    /// The nodes that `bench` must report, if it is to be checked.
    pub bench: Option<u64>,
}

/// A file that the coordinator holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// The blob that holds it.
    pub digest: Digest,
    /// A name that cannot lead out of a folder: see [`File::new`].
    pub name: String,
}

/// The value of a UCI option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EngineOption {
    /// As the engine advertises it, in any case.
    pub name: String,
    /// Only for people to read if there is a `file`.
    pub value: String,
    /// The engine gets the path of the worker's copy of this file.
    pub file: Option<File>,
}

impl File {
    /// Refuses a name that could lead out of a folder on some platform.
    pub fn new(digest: Digest, name: String) -> crate::Result<Self> {
        let odd = |c: char| c.is_control() || "/\\:".contains(c);
        if name.len() > 200 || name.contains(odd) || name.trim_matches(['.', ' ']).is_empty() {
            return Err(crate::Error::Invalid(format!("{name:.200?} is not the name of a file")));
        }
        Ok(Self { digest, name })
    }
}

impl ExternalEngine {
    /// A program with no settings.
    pub fn new(program: Program) -> Self {
        let (options, args, env, files) = Default::default();
        Self { program, options, args, env, files }
    }

    /// Every file that it needs.
    pub fn all_files(&self) -> impl Iterator<Item = &File> {
        let (program, network) = match &self.program {
            Program::Binary(binary) => (&binary.file, None),
            Program::Source(source) => (&source.archive, source.network.as_ref()),
        };
        let of_options = self.options.iter().filter_map(|option| option.file.as_ref());
        [program].into_iter().chain(network).chain(of_options).chain(&self.files)
    }

    /// The platform that its program needs, if it needs one.
    pub fn platform(&self) -> Option<&str> {
        match &self.program {
            Program::Binary(binary) => binary.platform.as_deref(),
            Program::Source(_) => None,
        }
    }

    /// Its options, by their names in lower case. As in UCI, case does not tell names apart.
    pub fn options_by_name(&self) -> HashMap<String, &EngineOption> {
        self.options.iter().map(|option| (option.name.to_ascii_lowercase(), option)).collect()
    }

    /// Gives options their values. One that is set already keeps its place and its spelling.
    pub fn set_options<'a>(&mut self, values: impl IntoIterator<Item = (&'a str, String)>) {
        let names = self.options.iter().map(|option| option.name.to_ascii_lowercase());
        let mut places: HashMap<_, _> = names.zip(0..).collect();
        for (name, value) in values {
            let place = *places.entry(name.to_ascii_lowercase()).or_insert(self.options.len());
            match self.options.get_mut(place) {
                Some(option) => (option.value, option.file) = (value, None),
                None => {
                    self.options.push(EngineOption { name: name.to_owned(), value, file: None })
                }
            }
        }
    }
}
