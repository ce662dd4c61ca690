//! A run that is being put together: its players, then its conditions, then its start.

use std::sync::Arc;

use rokade_arena::{Adjudication, Book, EngineInfo, Syzygy};
use rokade_proto::v1::{self, run_spec::Goal};

use crate::conditions::Conditions;
use crate::export::Export;
use crate::external::{self, Origin, Stage, Uploads};
use crate::failure::{Failure, Result};
use crate::follow::{Author, Part, PlayArgs};
use crate::link::Link;
use crate::players::{Choice, Entry, Program, Thinking};
use crate::terminal::Output;
use crate::{report, terminal, tuned};

pub(crate) struct Draft {
    pub spec: v1::RunSpec,
    /// What each player has of its own, over the run's conditions.
    pub own: Vec<Thinking>,
    /// A book that the coordinator may lack.
    pub book: Option<Book>,
    /// What to write when it has finished.
    pub export: Option<Export>,
    uploads: Uploads,
    author: Author,
}

impl Draft {
    /// A run with no players yet, and the default conditions.
    pub fn new(goal: Goal) -> Self {
        let syzygy_pieces = Some(Syzygy::pieces()).filter(|&pieces| pieces > 0);
        let spec = v1::RunSpec {
            goal: Some(goal),
            order: v1::Order::Random.into(),
            adjudication: Some(Adjudication { syzygy_pieces, ..Adjudication::default() }.into()),
            ..v1::RunSpec::default()
        };
        Self::of(spec, Author::User)
    }

    pub fn of(spec: v1::RunSpec, author: Author) -> Self {
        Self {
            spec,
            own: Vec::new(),
            book: None,
            export: None,
            uploads: Uploads::default(),
            author,
        }
    }

    /// Adds the players of a command line. `shared` goes to those that it suits.
    pub fn enter_all(&mut self, entries: impl Into<Vec<Entry>>, shared: &Program) -> Result {
        let entries = entries.into();
        check_use(shared, &entries, "the run has none")?;
        entries
            .into_iter()
            .try_for_each(|entry| self.enter(entry, shared, &Origin::default()).map(drop))
    }

    pub fn enter(
        &mut self,
        entry: Entry,
        shared: &Program,
        origin: &Origin,
    ) -> Result<&mut v1::Player> {
        let (own, mut thinking) = (&entry.settings.program, entry.settings.thinking);
        check_use(own, std::slice::from_ref(&entry), &format!("{} is not one", entry.name))?;
        let player = if entry.is_external() {
            let mut shared = shared.clone();
            shared.option.retain(|option| !thinking.settles(option));
            let program = own.clone().over(&shared);
            external::player(&entry, program, &mut thinking, origin, &mut self.uploads)?
        } else {
            let choice = Choice::named(&entry.player, origin.folder())?;
            choice.with(&entry.set_flag, &entry.settings.set)?.into()
        };
        if self.uploads.foreign {
            self.author = Author::SpecFile;
        }
        self.own.push(thinking);
        let at = self.spec.players.len();
        self.spec.players.push(v1::Player { name: entry.name, ..player });
        Ok(&mut self.spec.players[at])
    }

    /// Replaces what was given, for the players that are entered.
    pub fn apply(&mut self, conditions: &Conditions) -> Result {
        conditions.thinking.apply(&mut self.spec.players, &self.own)?;
        self.book = conditions.apply(&mut self.spec)?;
        Ok(())
    }

    /// Submits the run, and sees it to its end.
    pub async fn start(self, link: &Arc<Link>, output: Output, play: PlayArgs) -> Result {
        if let (Some(Goal::Sprt(_) | Goal::Match(_)), [dev, base]) =
            (&self.spec.goal, &self.spec.players[..])
            && external::are_twins([dev, base])
        {
            terminal::warn(&["dev and base are the same program with the same settings".into()]);
        }
        // Before any signal is caught, so that Ctrl-C ends a slow probe or upload.
        if self.author == Author::User || play.allow_external {
            for player in &self.spec.players {
                if let Some(info) = self.probe(link, player).await? {
                    self.check_options(link, player, &info).await?;
                }
            }
        }
        self.uploads.send(link).await?;
        if let Some(book) = self.book {
            link.put_book(book).await?;
        }
        drop(self.uploads);
        let mut part = Part::player(link, play, &self.spec, &self.author).await?;
        part.export = self.export;
        let request_id = format!("{:016x}", getrandom::u64().map_err(Failure::new)?);
        let request =
            v1::SubmitRunRequest { spec: Some(self.spec), attached: part.attached, request_id };
        let run = link.call(async |client| client.runs().submit_run(request.clone()).await).await?;
        terminal::note(&report::introduction(&run));
        part.follow(link, output, run).await
    }

    /// Tries a program, if this machine can run it, so that no worker has to find its fault.
    pub async fn probe(&self, link: &Link, player: &v1::Player) -> Result<Option<EngineInfo>> {
        let stage = Stage::new(player, &self.uploads, link).await?;
        let info = stage.map(|stage| stage.probe()).transpose();
        info.map_err(|failure| failure.at(format!("{} ({})", player.name, player.label)))
    }

    /// Checks that an engine has the options that the run needs.
    async fn check_options(&self, link: &Link, player: &v1::Player, info: &EngineInfo) -> Result {
        let who = format!("{} ({})", player.name, player.label);
        if info.option("UCI_Chess960").is_none() && self.is_chess960(link).await? {
            return Err(Failure::new(format!(
                "{who} has no option UCI_Chess960, so it cannot play Chess960; use another book"
            )));
        }
        if player.threads > 1 && info.option("Threads").is_none() {
            let threads = player.threads;
            terminal::warn(&[format!(
                "{who} has no option Threads, so it is not told of its {threads} threads"
            )]);
        }
        self.spec.tune().map_or(Ok(()), |goal| tuned::check_against(goal, info))
    }

    async fn is_chess960(&self, link: &Link) -> Result<bool> {
        match (&self.book, &self.spec.book) {
            (Some(book), _) => Ok(book.is_chess960()),
            (None, Some(held)) if held.sha256 != Book::builtin().sha256().to_vec() => {
                let sha256 = held.blob()?;
                let book = Book::from_copy(link.blob(sha256).await?, sha256);
                Ok(book.map_err(Failure::new)?.is_chess960())
            }
            (None, _) => Ok(false),
        }
    }
}

/// Refuses settings that none of the players has a use for.
fn check_use(program: &Program, entries: &[Entry], lack: &str) -> Result {
    let start = program.start_flag().filter(|_| !entries.iter().any(Entry::is_external));
    let build = program.build_flag().filter(|_| !entries.iter().any(Entry::is_built));
    match (start, build) {
        (Some(flag), _) => {
            Err(Failure::usage(format!("--{flag} is for uci: and git: players, and {lack}")))
        }
        (_, Some(flag)) => Err(Failure::usage(format!("--{flag} is for git: players, and {lack}"))),
        (None, None) => Ok(()),
    }
}
