//! The calls to `git`. Text from users and repositories only ever follows an end of options.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::{Error, Result, Temporary, url};

/// Set inside a git hook, where they would lead every call to the hook's repository.
const REPOSITORY_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"];

pub(super) struct Repository {
    path: PathBuf,
    /// Where it was fetched from, and the folder that holds the copy.
    fetched: Option<(String, Temporary<TempDir>)>,
}

impl Repository {
    /// The repository at `path`, and never one around it.
    pub(super) fn open(path: &Path) -> Result<Self> {
        let repository = Self { path: path.to_owned(), fetched: None };
        match repository.text(&["rev-parse", "--show-prefix"])?.trim_end_matches('/') {
            "" => Ok(repository),
            folder => Err(Error::usage(format!(
                "that is the folder {folder} of a repository; name the repository, and give --build-folder {folder}"
            ))),
        }
    }

    /// The top folder of the repository around `path`, or else `path`.
    pub(super) fn top(path: PathBuf) -> PathBuf {
        let inside = Self { path, fetched: None };
        let ask = |flag| inside.text(&["rev-parse", flag]).ok().filter(|text| !text.is_empty());
        let top = ask("--show-prefix").and_then(|_| ask("--show-toplevel"));
        top.map_or(inside.path, PathBuf::from)
    }

    /// A temporary copy that has `revision`, and that commit's id. Unless `url` is `trusted`, git
    /// allows it only the protocols that it allows a submodule.
    pub(super) fn fetch(url: &str, revision: &str, trusted: bool) -> Result<(Self, String)> {
        let copy = |args: &[&str]| -> Result<Self> {
            let folder = Temporary::new(|| TempDir::with_prefix("rokade-")).map_err(Error::new)?;
            run(git(trusted).args(args).arg(folder.path()), url)?;
            Ok(Self { path: folder.path().to_owned(), fetched: Some((url.to_owned(), folder)) })
        };
        // A branch, a tag or a whole id comes without its history. All else needs a clone.
        if revision.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) {
            let shallow = copy(&["init", "--quiet", "--bare", "--"])?;
            let mut fetch = git(trusted);
            fetch.arg("--git-dir").arg(&shallow.path);
            fetch.args(["fetch", "--quiet", "--depth=1", "--no-tags", "--", url, revision]);
            if run(&mut fetch, url).is_ok() {
                return shallow.resolve("FETCH_HEAD").map(|id| (shallow, id));
            }
        }
        let whole = copy(&["clone", "--quiet", "--bare", "--", url])?;
        whole.resolve(revision).map(|id| (whole, id))
    }

    /// The id of the commit that a revision names.
    pub(super) fn resolve(&self, revision: &str) -> Result<String> {
        let verify =
            |name: &str| self.text(&["rev-parse", "--verify", "--quiet", "--end-of-options", name]);
        let id = verify(revision).and_then(|object| verify(&format!("{object}^{{commit}}")));
        id.ok().filter(|id| id.bytes().all(|b| b.is_ascii_hexdigit())).ok_or_else(|| {
            Error::new(format!("the repository has no branch, tag or commit `{revision}`"))
        })
    }

    pub(super) fn message(&self, commit: &str) -> Result<String> {
        let object = self.text(&["cat-file", "commit", commit])?;
        Ok(object.split_once("\n\n").map_or("", |(_, message)| message).to_owned())
    }

    /// The branch that is checked out, if one is.
    pub(super) fn branch(&self) -> Option<String> {
        let name = self.text(&["symbolic-ref", "--quiet", "HEAD"]).ok()?;
        name.strip_prefix("refs/heads/").map(str::to_owned)
    }

    /// The address of the remote that a branch is pushed to, or else that of `origin`.
    pub(super) fn remote_of(&self, branch: &str) -> Option<String> {
        let setting = |key: &str| self.text(&["config", "--get", "--", key]).ok();
        let url = |remote: String| setting(&format!("remote.{remote}.url"));
        let keys = [
            format!("branch.{branch}.pushRemote"),
            "remote.pushDefault".to_owned(),
            format!("branch.{branch}.remote"),
        ];
        keys.iter().find_map(|key| url(setting(key)?)).or_else(|| url("origin".to_owned()))
    }

    /// Whether tracked files differ from `HEAD`.
    pub(super) fn is_dirty(&self) -> bool {
        let status = ["--no-optional-locks", "status", "--porcelain", "--untracked-files=no"];
        self.text(&status).is_ok_and(|changes| !changes.is_empty())
    }

    /// The repository with the commit `id` that `commit` has at `path`: the user's own copy if that
    /// has it, and else the one that `.gitmodules` names. `None` if `git submodule update` would not
    /// fetch it either, because it is not listed there or has `update = none`.
    pub(super) fn submodule(&self, commit: &str, path: &str, id: &str) -> Result<Option<Self>> {
        let is_local = self.fetched.is_none();
        if is_local
            && let Ok(checked_out) = Self::open(&self.path.join(path))
            && checked_out.resolve(id).is_ok()
        {
            return Ok(Some(checked_out));
        }
        let list =
            self.text(&["config", "--null", "--list", &format!("--blob={commit}:.gitmodules")]);
        let list = list.unwrap_or_default();
        let entries = || list.split('\0').filter_map(|entry| entry.split_once('\n'));
        let section =
            entries().find_map(|(key, value)| key.strip_suffix(".path").filter(|_| value == path));
        let Some(section) = section else { return Ok(None) };
        let setting = |name: &str| {
            let is_it = |(key, _): &(&str, _)| key.strip_suffix(name) == Some(section);
            entries().rfind(is_it).map(|(_, value)| value)
        };
        let own_update = self.text(&["config", "--get", &format!("{section}.update")]).ok();
        if own_update.as_deref().or(setting(".update")) == Some("none") {
            return Ok(None);
        }
        let Some(address) = setting(".url") else { return Ok(None) };
        let parent = match &self.fetched {
            Some((url, _)) => url.clone(),
            None => (self.text(&["config", "--get", "remote.origin.url"]))
                .unwrap_or_else(|_| self.path.display().to_string()),
        };
        Self::fetch(&url::join(&parent, address), id, is_local)
            .map(|(repository, _)| Some(repository))
    }

    pub(super) fn command(&self, args: &[&str]) -> Command {
        let mut command = git(true);
        let place = if self.fetched.is_some() { "--git-dir" } else { "-C" };
        command.arg(place).arg(&self.path).args(args);
        command
    }

    pub(super) fn output(&self, args: &[&str]) -> Result<Vec<u8>> {
        run(&mut self.command(args), "")
    }

    pub(super) fn text(&self, args: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.output(args)?).trim_end().to_owned())
    }
}

fn git(trusted: bool) -> Command {
    let mut command = Command::new("git");
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }
    if !trusted {
        command.env("GIT_PROTOCOL_FROM_USER", "0");
    }
    // Replaced objects would give the same commit other files.
    command.arg("--no-replace-objects").stdin(Stdio::null());
    command
}

/// Git asks for passwords on the terminal itself, so its own streams can be taken.
fn run(command: &mut Command, url: &str) -> Result<Vec<u8>> {
    let output =
        command.output().map_err(|error| Error::new(format!("cannot run git: {error}")))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = url::censor(&String::from_utf8_lossy(&output.stderr), url);
    Err(match said.trim().split_once('\n') {
        Some(_) => Error::new("git failed").with_log(&said),
        None => Error::new(format!("git: {}", said.trim().trim_start_matches("fatal: "))),
    })
}
