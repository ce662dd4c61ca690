//! Limits on the settings of external engines.

use super::check_text;
use crate::{Error, ExternalEngine, MAX_FILES, Player, Program, Request, Result};

const MAX_OPTIONS: usize = 12_000;
const MAX_LIST: usize = 64;
const MAX_SETTING_BYTES: usize = 4096;

impl Request {
    /// Refuses players that no worker could be given, and options that cannot be tuned.
    pub fn check_players(&self) -> Result {
        for player in &self.players {
            check_text("a player's label", &player.label)?;
            player.external().map(check_engine).transpose()?;
        }
        let mut platforms = self.players.iter().filter_map(|player| player.external()?.platform());
        if let Some(first) = platforms.next()
            && let Some(other) = platforms.find(|&other| other != first)
        {
            return Err(Error::Invalid(format!(
                "no worker can run programs for both {first} and {other}"
            )));
        }
        if self.players.first().is_some_and(|dev| dev.external().is_some()) {
            self.goal.tuned_names().iter().try_for_each(|name| check_option(name, ""))?;
        }
        Ok(())
    }
}

impl Player {
    /// Refuses a player whose options no worker could be asked for.
    pub fn check_described(&self) -> Result {
        let engine = self.external().filter(|engine| engine.source().is_some());
        check_engine(engine.ok_or_else(|| Error::invalid("that is no engine to build"))?)?;
        check_text("a player's name", &self.name)
            .and(check_text("a player's label", &self.label))?;
        self.check()
    }
}

fn check_engine(engine: &ExternalEngine) -> Result {
    check_text("a program's platform", engine.platform().unwrap_or_default())?;
    let mut texts = match &engine.program {
        Program::Binary(_) => Vec::new(),
        Program::Source(source) => {
            check_text("a branch's name", &source.branch)?;
            check_text("a commit's subject", &source.subject)?;
            vec![
                &source.url,
                &source.origin,
                &source.commit,
                &source.folder,
                &source.command,
                &source.output,
            ]
        }
    };
    for (what, count, most) in [
        ("options", engine.options.len(), MAX_OPTIONS),
        ("arguments", engine.args.len(), MAX_LIST),
        ("environment variables", engine.env.len(), MAX_LIST),
        ("files", engine.files.len(), MAX_FILES),
    ] {
        if count > most {
            return Err(Error::Invalid(format!("an engine has at most {most} {what}")));
        }
    }
    for option in &engine.options {
        check_option(&option.name, &option.value)?;
        texts.push(&option.value);
    }
    if engine.env.keys().any(|name| name.is_empty() || name.contains('=')) {
        return Err(Error::invalid("the name of an environment variable is empty or has a '='"));
    }
    texts.extend(engine.args.iter().chain(engine.env.keys()).chain(engine.env.values()));
    if texts.iter().any(|text| text.len() > MAX_SETTING_BYTES || text.contains('\0')) {
        return Err(Error::Invalid(format!(
            "each setting of an engine has at most {MAX_SETTING_BYTES} bytes, and none of them zero"
        )));
    }
    Ok(())
}

pub(crate) fn check_option(name: &str, value: &str) -> Result {
    if value.len() > MAX_SETTING_BYTES {
        return Err(Error::Invalid(format!("an option has at most {MAX_SETTING_BYTES} bytes")));
    }
    check_text("an option's name", name)?;
    if name.trim().is_empty() || name.chars().chain(value.chars()).any(char::is_control) {
        return Err(Error::Invalid(format!(
            "the option {name:?} has no name, or a control character"
        )));
    }
    // The scheduler must know of them, or workers would be oversubscribed.
    if ["threads", "hash"].iter().any(|own| name.trim().eq_ignore_ascii_case(own)) {
        return Err(Error::Invalid(format!("{name} is set by the player's threads and hash size")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::samples::*;
    use crate::kinds::{TuneGoal, TunedParameter};
    use crate::{Engine, Goal};

    fn check(goal: Goal, engines: [ExternalEngine; 2]) -> Result {
        let players = engines.map(|engine| player("it", Engine::External(engine))).into();
        Request { players, ..Request::new(goal) }.check_players()
    }

    fn check_changed(change: impl FnOnce(&mut ExternalEngine)) -> Result {
        let mut base = program("linux-x86_64");
        change(&mut base);
        check(test(0.0, 0.05, false), [program("linux-x86_64"), base])
    }

    #[test]
    fn settings_that_would_break_a_command_or_a_worker_are_refused() {
        let option =
            |name, value: &str| check_changed(|it| it.set_options([(name, value.to_owned())]));
        assert_eq!(option("Contempt", "1"), Ok(()));
        assert_refused(option("Contempt", "1\nquit"), "a control character");
        assert_refused(option(" HASH", "1"), "threads and hash size");
        assert_eq!(check_changed(|it| it.args = vec!["a".repeat(4096); 64]), Ok(()));
        assert_refused(check_changed(|it| it.args = vec![String::new(); 65]), "64 arguments");
        assert_refused(check_changed(|it| it.args = vec!["a".repeat(4097)]), "4096 bytes");
        assert_refused(check_changed(|it| it.env = [("A=B".into(), "".into())].into()), "'='");
    }

    #[test]
    fn programs_for_two_platforms_cannot_meet() {
        let outcome = check_changed(|it| *it = program("macos-aarch64"));
        assert_refused(outcome, "both linux-x86_64 and macos-aarch64");
    }

    #[test]
    fn the_threads_of_an_engine_cannot_be_tuned() {
        let (name, start) = ("Threads".to_owned(), Some(1.0));
        let threads = TunedParameter {
            name,
            start,
            min: 1.0,
            max: 8.0,
            c_end: 1.0,
            r_end: 0.1,
            fractional: false,
        };
        let (parameters, segments) = (vec![threads], vec![10]);
        let tune =
            TuneGoal { parameters, segments, lag: 1, average: false, save: None, verify: None };
        let engines = [program("linux-x86_64"), program("linux-x86_64")];
        assert_refused(check(Goal::Tune(tune), engines), "Threads is set by the player's");
    }
}
