//! The repository in which the user works, and what `init` and `test` ask of it.

use std::path::{Path, PathBuf};

use super::repository::Repository;
use crate::{Error, Result};

/// What a default branch is usually called.
const USUAL_BRANCHES: [&str; 4] = ["main", "master", "trunk", "develop"];

pub struct Checkout {
    repository: Repository,
    top: PathBuf,
}

impl Checkout {
    /// The one around the current folder.
    pub fn here() -> Result<Self> {
        let here = std::env::current_dir()
            .map_err(|error| Error::new(format!("cannot read the current folder: {error}")))?;
        let top = Repository::top(here);
        Ok(Self { repository: Repository::open(&top)?, top })
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    /// The id of the commit that a revision names.
    pub fn resolve(&self, revision: &str) -> Result<String> {
        if revision.contains('#') {
            return Err(Error::usage(format!("`{revision}` has a '#'; name its commit instead")));
        }
        self.repository.resolve(revision)
    }

    /// The revision itself, or else the branch of that name on `origin`, which a clone has not
    /// checked out yet.
    pub fn find(&self, revision: &str) -> Result<String> {
        let remote = format!("origin/{revision}");
        match self.resolve(revision) {
            Ok(_) => Ok(revision.to_owned()),
            Err(error) => self.resolve(&remote).map(|_| remote).map_err(|_| error),
        }
    }

    /// The name of what is checked out: its branch's, or else its commit's.
    pub fn current(&self) -> Result<String> {
        let id =
            self.resolve("HEAD").map_err(|_| Error::new("the repository has no commit yet"))?;
        // A tag of the same name would win.
        let is_it = |branch: &String| self.resolve(branch).is_ok_and(|found| found == id);
        Ok(self.repository.branch().filter(is_it).unwrap_or_else(|| format!("{id:.12}")))
    }

    /// That of `origin`, or else one with a usual name, or else the only one.
    pub fn default_branch(&self) -> Option<String> {
        let ask = |args: &[&str]| self.repository.text(args).ok();
        let of_origin = ask(&["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"]);
        let of_origin = of_origin.as_deref().and_then(|it| it.strip_prefix("refs/remotes/origin/"));
        let local = ask(&["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"])?;
        let only = Some(&*local).filter(|_| local.lines().count() == 1);
        let mut names = of_origin.into_iter().chain(USUAL_BRANCHES).chain(only);
        names.find(|name| self.find(name).is_ok()).map(str::to_owned)
    }

    /// The remote branch that a branch follows, if it follows one.
    pub fn upstream(&self, branch: &str) -> Option<String> {
        let pattern = format!("refs/heads/{branch}");
        let name = self.repository.text(&["for-each-ref", "--format=%(upstream:short)", &pattern]);
        name.ok().filter(|name| self.resolve(name).is_ok())
    }

    /// How many commits of `other` a revision lacks.
    pub fn lacks(&self, revision: &str, other: &str) -> Result<u64> {
        let range = format!("{}..{}", self.resolve(revision)?, self.resolve(other)?);
        self.repository.text(&["rev-list", "--count", &range])?.parse().map_err(Error::new)
    }

    /// The path of each file of the commit that is checked out.
    pub fn files(&self) -> Result<Vec<String>> {
        let list = self.repository.text(&["ls-tree", "-r", "-z", "--name-only", "HEAD"])?;
        Ok(list.split_terminator('\0').map(str::to_owned).collect())
    }

    /// The last part of `origin`'s address, or else of its folder's path.
    pub fn name(&self) -> String {
        let place = self.repository.text(&["config", "--get", "remote.origin.url"]);
        let place = place.unwrap_or_else(|_| self.top.display().to_string());
        let place = place.trim_end_matches(['/', '\\', '.']).trim_end_matches(".git");
        let mut parts = place.rsplit(['/', '\\', ':']);
        parts.find(|part| !part.is_empty()).unwrap_or("engine").to_owned()
    }
}
