//! Engines other than the embedded one.

use std::collections::{BTreeMap, HashMap};

use rokade_arena::Digest;

/// The most files in an engine's folder, with those of its subfolders.
pub const MAX_FILES: usize = 1000;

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
    /// Put in the folder in which it runs. Only these may have subfolders in their names.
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
    /// The branch or the tag that named the commit, if one did.
    pub branch: String,
    /// The first line of the commit's message.
    pub subject: String,
    /// Where the repository is published, if `url` is a folder that says so.
    pub origin: String,
    /// What is made of the commit for one pair of shared games. No spec has any.
    pub patches: Vec<Patch>,
    /// The compiler that a worker has chosen among those that the run takes. No spec has one.
    pub compiler: Option<String>,
}

/// All in which another commit differs from a [`Source`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch {
    /// That commit's files.
    pub archive: File,
    /// The nodes that its `bench` must report, if it is to be checked.
    pub bench: Option<u64>,
}

impl Source {
    /// An archive that is built in the usual way, and of which nothing more is known.
    pub fn new(archive: File) -> Self {
        let (url, commit, folder, command, output) = Default::default();
        let (network, bench, branch, subject, origin, patches) = Default::default();
        Self {
            archive,
            url,
            commit,
            folder,
            command,
            output,
            network,
            bench,
            branch,
            subject,
            origin,
            patches,
            compiler: None,
        }
    }
}

/// A file that the coordinator holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// The blob that holds it.
    pub digest: Digest,
    /// A name that cannot lead out of a folder: see [`File::new`] and [`File::nested`].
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
        let is_plain = !name.contains('/');
        Self::nested(digest, name)
            .and_then(|file| if is_plain { Ok(file) } else { Err(no_name(&file.name)) })
    }

    /// The same for a name that may have subfolders before it, each followed by `/`.
    pub fn nested(digest: Digest, name: String) -> crate::Result<Self> {
        if Self::is_path(&name) { Ok(Self { digest, name }) } else { Err(no_name(&name)) }
    }

    /// Whether [`nested`](Self::nested) takes this name.
    pub fn is_path(name: &str) -> bool {
        name.len() <= 200
            && !name.contains(|c: char| c.is_control() || "\\:".contains(c))
            && name.split('/').all(|part| !part.trim_matches(['.', ' ']).is_empty())
    }

    /// Its name without any subfolder.
    pub fn base_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or(&self.name)
    }

    /// Each subfolder that it is in, from the outermost.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.name.match_indices('/').map(|(at, _)| &self.name[..at])
    }
}

fn no_name(name: &str) -> crate::Error {
    crate::Error::Invalid(format!(
        "{name:.200?} is not the name of a file: it has at most 200 bytes, no ':' or '\\', and stays in its folder"
    ))
}

impl ExternalEngine {
    /// For the user of a program that ends as it starts.
    pub const START_ADVICE: &str = "Rokade runs a copy of the program in a folder of its own, so \
        send each file or folder that it needs with --file, and start an interpreter such as java \
        from a script";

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
        let patches = self.patches().iter().map(|patch| &patch.archive);
        let of_options = self.options.iter().filter_map(|option| option.file.as_ref());
        [program].into_iter().chain(network).chain(patches).chain(of_options).chain(&self.files)
    }

    /// Its commit, if it is built from one.
    pub fn source(&self) -> Option<&Source> {
        match &self.program {
            Program::Binary(_) => None,
            Program::Source(source) => Some(source),
        }
    }

    /// Those of its source.
    pub fn patches(&self) -> &[Patch] {
        self.source().map_or(&[], |source| &source.patches)
    }

    /// The same engine with just these patches, if it is built from source.
    pub fn patched(&self, patches: Vec<Patch>) -> Self {
        let mut engine = self.clone();
        if let Program::Source(source) = &mut engine.program {
            source.patches = patches;
        }
        engine
    }

    /// The same program, said as `base` with a patch, if it is another commit. More can then be added.
    pub fn as_patch_on(&self, base: &Self) -> Self {
        let mut engine = self.clone();
        if let Some((Program::Source(own), base)) = Some(&mut engine.program).zip(base.source())
            && own.archive.digest != base.archive.digest
        {
            let archive = std::mem::replace(&mut own.archive, base.archive.clone());
            own.patches =
                vec![Patch { archive, bench: std::mem::replace(&mut own.bench, base.bench) }];
        }
        engine
    }

    /// The same engine without the words for where its commit came from, which differ by user.
    pub fn anonymous(&self) -> Self {
        let mut engine = self.clone();
        if let Program::Source(source) = &mut engine.program {
            (source.url, source.commit, source.branch, source.subject, source.origin) =
                Default::default();
        }
        engine
    }

    /// Where the program, or an option's file, goes in its folder. One that is also in a subfolder
    /// is used there, among its neighbours.
    pub fn place_of<'a>(&'a self, file: &'a File) -> &'a str {
        let is_copy = |it: &&File| it.digest == file.digest && it.base_name() == file.name;
        let nearest = self.files.iter().filter(is_copy).min_by_key(|it| it.name.len());
        &nearest.unwrap_or(file).name
    }

    /// Whether this path is one of its `files`, or a subfolder with some.
    pub fn has_in_folder(&self, path: &str) -> bool {
        let path = path.trim_start_matches("./").trim_end_matches('/');
        let mut rests = self.files.iter().filter_map(|file| file.name.strip_prefix(path));
        rests.any(|rest| rest.is_empty() || rest.starts_with('/'))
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Work that is quadratic in so many would take hours.
    #[test]
    fn any_number_of_options_is_set_in_one_pass() {
        let names: Vec<_> = (0..200_000).map(|at| format!("Option{at}")).collect();
        let file = File::new(Digest::of(b""), "engine".to_owned()).unwrap();
        let mut engine = ExternalEngine::new(Program::Binary(Binary { file, platform: None }));
        for value in ["1", "2"] {
            engine.set_options(names.iter().map(|name| (name.as_str(), value.to_owned())));
        }
        assert_eq!(engine.options.len(), names.len());
        assert_eq!(engine.options_by_name()["option199999"].value, "2");
    }

    #[test]
    fn no_name_leads_out_of_the_folder() {
        let digest = Digest::of(b"");
        for name in
            ["", "..", "../a", "a/../../b", "/a", "a//b", "a/", "a/.. /b", r"a\b", "C:a", "a/./b"]
        {
            assert!(File::nested(digest, name.to_owned()).is_err(), "{name}");
        }
        let file = File::nested(digest, "lib/.big/a b.jar".to_owned()).unwrap();
        assert_eq!(file.folders().collect::<Vec<_>>(), ["lib", "lib/.big"]);
        assert!(File::new(digest, file.name).is_err());
    }
}
