//! What a run tests, in the words by which people look for it.

use crate::kinds::Seating;
use crate::{Player, Program, Source, Spec};

impl<P> Player<P> {
    /// The name of its program's file or of its repository, or `rokade` for the embedded engine.
    pub fn engine_name(&self) -> &str {
        match self.external().map(|engine| &engine.program) {
            None => "rokade",
            Some(Program::Binary(binary)) => binary.file.name.trim_end_matches(".exe"),
            Some(Program::Source(source)) => {
                let path = source.url.trim_end_matches(".git").trim_end_matches(['/', '\\']);
                path.rsplit(['/', '\\', ':']).next().unwrap_or_default().trim_end_matches(".git")
            }
        }
    }

    /// The branch or the tag that it was built from.
    pub fn branch(&self) -> Option<&str> {
        let source = self.source()?;
        // Version 0.1.0 kept it only in the label, as in `git:.#patch with Contempt=5`.
        let typed = || self.label.split_once('#')?.1.split(' ').next();
        let is_name = |name: &&str| !source.commit.starts_with(*name) && *name != "HEAD";
        Some(&*source.branch).filter(|name| !name.is_empty()).or_else(|| typed().filter(is_name))
    }
}

impl Spec {
    /// Its project if it has one, and then each player's engine.
    pub fn engines(&self) -> impl Iterator<Item = &str> {
        let names =
            [&*self.project].into_iter().chain(self.players.iter().map(Player::engine_name));
        names.filter(|name| !name.is_empty())
    }

    /// Dev's commit and base's, if it sets one against another with other files.
    pub fn compared_sources(&self) -> Option<[&Source; 2]> {
        let [dev, base] = &self.players[..] else { return None };
        let [dev, base] = [dev.source()?, base.source()?];
        (dev.archive.digest != base.archive.digest).then_some([dev, base])
    }

    /// The branches under test. Base's is none of them, as nearly all tests have the same.
    pub fn branches(&self) -> impl Iterator<Item = &str> {
        let tested = if self.goal.seating() == Seating::Field { self.players.len() } else { 1 };
        self.players.iter().take(tested).filter_map(Player::branch)
    }
}

#[cfg(test)]
mod tests {
    use rokade_arena::Digest;

    use super::*;
    use crate::check::samples::player;
    use crate::{Engine, ExternalEngine, File, Source};

    fn built(url: &str, label: &str) -> Player {
        let archive = File::new(Digest::of(b""), "source".to_owned()).unwrap();
        let source = Source { url: url.into(), commit: "ab12cd".into(), ..Source::new(archive) };
        let engine = ExternalEngine::new(Program::Source(Box::new(source)));
        Player { label: label.to_owned(), ..player("dev", Engine::External(engine)) }
    }

    #[test]
    fn an_engine_is_named_after_its_repository_however_that_is_spelt() {
        for url in ["https://host/me/pawn.git/", "git@host:pawn.git", "/src/pawn/.git", r"C:\pawn"]
        {
            assert_eq!(built(url, "").engine_name(), "pawn", "{url}");
        }
    }

    #[test]
    fn the_branch_of_a_released_run_is_in_its_label() {
        assert_eq!(built("", "git:.#fix/lmr with A=1").branch(), Some("fix/lmr"));
        for label in ["git:.", "git:.#", "git:.#ab12", "git:.#HEAD"] {
            assert_eq!(built("", label).branch(), None, "{label}");
        }
    }
}
