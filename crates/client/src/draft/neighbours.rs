//! Files that a program finds where its user runs it, and would miss in a worker's folder.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use rokade_arena::Tried;
use rokade_proto::MAX_FILE_BYTES;
use rokade_runs::{ExternalEngine, File};

use super::options::is_a_network;
use super::origin::file_name;
use super::{Origin, Uploads};
use crate::{Result, files};

/// The most networks beside a program that are looked for in it.
const MAX_CANDIDATES: usize = 100;

/// Where a `uci:` player's program is on this machine.
pub(crate) struct Neighbours {
    program: PathBuf,
    /// Its folder, and the one from which it was named.
    folders: [PathBuf; 2],
    /// A spec file has said just what plays, so nothing is added.
    is_pinned: bool,
}

impl Neighbours {
    pub(super) fn of(text: &str, origin: &Origin) -> Option<Self> {
        let program = Some(origin.program(text)).filter(|path| path.is_file())?;
        let beside = program.canonicalize().ok()?.parent()?.to_owned();
        let (folders, is_pinned) = ([beside, origin.folder().to_owned()], origin.pins(&program));
        Some(Self { program, folders, is_pinned })
    }

    /// Adds each network that the default of an option names, and warns of other files that the
    /// engine may want. Returns whether it added any.
    pub(crate) fn bring(
        &self,
        engine: &mut ExternalEngine,
        tried: &Tried,
        uploads: &mut Uploads,
    ) -> Result<bool> {
        let before = engine.files.len();
        let given: HashSet<_> = engine.options_by_name().into_keys().collect();
        for (option, default) in &tried.text_defaults {
            let with_slashes = default.replace('\\', "/");
            let name = with_slashes.trim_start_matches("./").trim_end_matches('/');
            let found = self.folders.iter().map(|folder| folder.join(name)).find(|it| it.exists());
            let is_near = Path::new(name).is_relative() && !["", "."].contains(&name);
            let Some(path) = found.filter(|_| is_near) else { continue };
            // Only on Windows does an engine find a file by a name with backslashes.
            let is_findable = cfg!(windows) || with_slashes == *default;
            if given.contains(&option.to_ascii_lowercase())
                || is_findable && engine.has_in_folder(name)
            {
                continue;
            }
            let (shown, fits) =
                (path.display(), |it: fs::Metadata| it.len() <= MAX_FILE_BYTES as u64);
            if is_a_network(name)
                && is_findable
                && !self.is_pinned
                && File::is_path(name)
                && path.is_file()
                && path.metadata().is_ok_and(fits)
            {
                engine.files.push(uploads.file_named(
                    name.to_owned(),
                    &path,
                    &Origin::default(),
                )?);
                uploads.note(format!(
                    "{option} is {default} by default, so {shown} goes to the workers."
                ));
            } else if !is_findable {
                uploads.warn(format!(
                    "{option} is {default} by default, which names a file only on Windows; if the engine needs it, give --option '{option}={shown}'"
                ));
            } else {
                uploads.warn(format!(
                    "{option} is {default} by default, and {shown} is not sent; if the engine needs it, give --file, or set {option}"
                ));
            }
        }
        self.warn_of_networks(engine, tried, uploads);
        Ok(engine.files.len() > before)
    }

    /// An engine may load a network by a name that is in its code and in no option.
    fn warn_of_networks(&self, engine: &ExternalEngine, tried: &Tried, uploads: &Uploads) {
        let is_dealt_with = |name: &str| {
            engine.all_files().any(|file| file.base_name() == name)
                || tried.text_defaults.iter().any(|(_, default)| default.ends_with(name))
        };
        let beside = fs::read_dir(&self.folders[0]).into_iter().flatten().flatten();
        let candidates: Vec<_> = (beside.map(|entry| entry.path()))
            .filter(|path| is_a_network(&file_name(path)) && !is_dealt_with(&file_name(path)))
            .take(MAX_CANDIDATES)
            .collect();
        let code = candidates.first().and_then(|_| files::read(&self.program, MAX_FILE_BYTES).ok());
        let code = code.unwrap_or_default();
        for path in candidates {
            if memchr::memmem::find(&code, file_name(&path).as_bytes()).is_some() {
                let (program, path) = (self.program.display(), path.display());
                uploads.warn(format!(
                    "{program} mentions {path}, which is not sent; if it loads that file, give --file {path}"
                ));
            }
        }
    }
}

/// Warns of arguments and variables that name a file by a path which holds only here.
pub(super) fn warn_of_arguments(engine: &ExternalEngine, origin: &Origin, uploads: &Uploads) {
    for text in engine.args.iter().chain(engine.env.values()) {
        let name = text.rsplit('=').next().unwrap_or(text).trim_start_matches("./");
        let is_a_name = name.contains(['.', '/']) && name.parse::<f64>().is_err();
        if is_a_name
            && Path::new(name).is_relative()
            && origin.folder().join(name).is_file()
            && !engine.has_in_folder(name)
        {
            let top = name.split('/').next().filter(|&top| top != "..").unwrap_or(name);
            uploads.warn(format!(
                "the engine is given the name {name}, but that file is not sent; if it needs it, give --file {top}"
            ));
        }
    }
}
