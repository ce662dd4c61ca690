//! A request that is being put together: its players, then its conditions.
//!
//! A draft reads the files that its settings name. It prints nothing and starts no program: see
//! [`Host`].

mod address;
mod advertised;
mod author;
mod changes;
mod embedded;
mod entry;
mod external;
mod folder;
mod host;
mod known;
mod label;
mod neighbours;
mod options;
mod origin;
mod places;
mod platform;
pub mod tuned;
mod upgrade;
mod uploads;
mod variation;

use std::collections::{BTreeMap, btree_map};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rokade_arena::{Book, StartPosition, Syzygy};
use rokade_proto::NOT_UPLOADED;
use rokade_runs::kinds::{DatagenGoal, Seating};
use rokade_runs::{
    Change, Engine, Goal, OpeningRule, Player, Request, RequestedBook, RequestedPlayer, Run,
};

pub use self::address::{Address, Commit};
pub use self::author::Author;
pub use self::embedded::{Choice, select};
pub use self::entry::Entry;
pub use self::host::{Host, NoHost};
pub use self::known::Known;
pub(crate) use self::label::shortened;
pub(crate) use self::neighbours::Neighbours;
pub(crate) use self::options::{is_a_network, spelling};
pub(crate) use self::origin::Origin;
pub(crate) use self::uploads::Uploads;
pub(crate) use self::variation::is_condition;
pub use self::variation::presets_of;
use crate::changes::Places;
use crate::settings::{Conditions, Limits, ProgramSettings, default_limit};
use crate::{Connection, Error, Result};

pub struct Draft {
    pub request: Request,
    /// What each player has of its own, over the run's conditions.
    pub own_limits: Vec<Limits>,
    pub author: Author,
    /// A book that the coordinator may lack.
    pub(crate) book: Option<Arc<Book>>,
    /// Each that was read, for this request or an earlier one, by its path and its plies.
    books: BTreeMap<(PathBuf, Option<u32>), Arc<Book>>,
    pub(crate) uploads: Uploads,
    /// By the player's name, for each program that is on this machine.
    pub(crate) neighbours: BTreeMap<String, Neighbours>,
    /// Those of a race, until they are players.
    variants: Vec<Change>,
    /// Where those were written, or the changes of a batch.
    places: Places,
}

impl Draft {
    /// A run with no players yet, and the default conditions.
    pub fn new(goal: Goal, host: Box<dyn Host>) -> Self {
        Self::of(blank(goal), Author::User, host)
    }

    /// Gives its request, and starts on a new one. All of them get the same commit for the same
    /// words, and it keeps their files for [`upload`](Self::upload).
    pub fn take_request(&mut self) -> Request {
        (self.own_limits, self.book, self.neighbours) = Default::default();
        let next = blank(self.request.goal.clone());
        std::mem::replace(&mut self.request, next)
    }

    /// The files on this machine that its engines bring.
    pub fn local_files(&self) -> impl Iterator<Item = &Path> {
        self.uploads.paths()
    }

    /// Refuses a test whose dev could not share games with others on its base.
    pub fn check_sharable(&self) -> Result {
        let [dev, base] = &self.request.players[..] else { return Ok(()) };
        let [dev, base] = [dev, base].map(|it| it.clone().try_map(|_| Err(())).ok());
        // The coordinator alone knows the embedded engine's values.
        dev.zip(base).map_or(Ok(()), |(dev, base)| Ok(Change::between(&dev, &base).map(drop)?))
    }

    /// A run like an earlier one.
    pub fn of(request: Request, author: Author, host: Box<dyn Host>) -> Self {
        let (own_limits, book, books, neighbours, variants, places) = Default::default();
        let uploads = Uploads::new(host);
        Self { request, own_limits, author, book, books, uploads, neighbours, variants, places }
    }

    /// Adds the players of a command line. `shared` goes to those that it suits.
    pub fn add_players(&mut self, entries: Vec<Entry>, shared: &ProgramSettings) -> Result {
        check_use(shared, &entries, "the run has none")?;
        let origin = Origin::default();
        entries.into_iter().try_for_each(|entry| self.add_player(entry, shared, &origin).map(drop))
    }

    pub(crate) fn add_player(
        &mut self,
        entry: Entry,
        shared: &ProgramSettings,
        origin: &Origin,
    ) -> Result<&mut RequestedPlayer> {
        let (own, mut limits) = (&entry.settings.program, entry.settings.limits);
        check_use(own, std::slice::from_ref(&entry), &format!("{} is not one", entry.name))?;
        let (engine, label) = if entry.is_external() {
            let mut shared = shared.clone();
            shared.option.retain(|option| !limits.settles(option));
            let program = own.clone().over(&shared);
            let (engine, label) =
                external::look_up(&entry, program, &mut limits, origin, &mut self.uploads)?;
            let program = entry.player.strip_prefix("uci:");
            let neighbours = program.and_then(|text| Neighbours::of(text, origin));
            self.neighbours.extend(neighbours.map(|it| (entry.name.clone(), it)));
            (Engine::External(engine), label)
        } else {
            self.warn_of_implied_base(&entry, origin);
            let (choice, warnings) = Choice::named(&entry.player, origin.folder())?;
            warnings.into_iter().for_each(|warning| self.uploads.warn(warning));
            let choice = choice.with(&entry.set_flag, &entry.settings.set)?;
            (Engine::Embedded(choice.parameters), choice.label)
        };
        if self.uploads.foreign {
            self.author = Author::SpecFile;
        }
        self.own_limits.push(limits);
        let players = &mut self.request.players;
        let any_external = entry.is_external() || players.iter().any(|it| it.external().is_some());
        let of_goal = self.request.goal.datagen().and_then(DatagenGoal::default_limit);
        let limit = of_goal.unwrap_or(default_limit(any_external));
        players.iter_mut().for_each(|player| player.set_limit(limit));
        Ok(players.push_mut(Player::new(entry.name, shortened(&label), engine, limit)))
    }

    /// Replaces what was given, once all the players are added.
    pub fn apply(&mut self, conditions: &Conditions) -> Result {
        conditions.limits.apply(&mut self.request.players, &self.own_limits)?;
        conditions.apply(&mut self.request)?;
        if let Goal::Datagen(goal) = &mut self.request.goal {
            let mut players = self.request.players.iter();
            players.try_for_each(|player| goal.check_player(player)).map_err(Error::usage)?;
            if conditions.has_book() {
                goal.take_book();
            }
        }
        match &conditions.book {
            Some(path) => self.read_book(path, conditions.book_plies),
            None if conditions.book_plies.is_some() => {
                Err(Error::usage("--book-plies needs --book"))
            }
            None => Ok(()),
        }
    }

    /// Whether it sets a program against itself, with the same settings.
    pub fn has_twins(&self) -> bool {
        self.request.goal.seating() == Seating::DevAgainstBase
            && matches!(&self.request.players[..], [dev, base] if external::are_twins([dev, base]))
    }

    /// Whether its openings are of Chess960.
    pub async fn is_chess960(&self, connection: &Connection) -> Result<bool> {
        let start = self.request.goal.opening_rule().and_then(OpeningRule::start);
        match (&self.book, &self.request.book) {
            _ if matches!(start, Some(StartPosition::Chess960 | StartPosition::DoubleChess960)) => {
                Ok(true)
            }
            (Some(book), _) => Ok(book.is_chess960()),
            (None, Some(held)) if held.sha256 != Book::builtin().sha256() => {
                Ok(connection.book(held.sha256).await?.is_chess960())
            }
            (None, _) => Ok(false),
        }
    }

    /// Sends the book and the files that the coordinator lacks. The request can then be submitted.
    pub async fn upload(&self, connection: &Connection) -> Result {
        connection.check_features(&self.request).await?;
        self.warn_of_upgrade(connection).await;
        self.uploads.send(connection).await?;
        for book in self.book.iter().chain(self.books.values()) {
            connection.put_book(Arc::clone(book)).await?;
        }
        Ok(())
    }

    /// Submits its request, or one that was taken from it. It uploads again if the coordinator has
    /// cleared away what was sent, as it does when it starts.
    pub async fn submit(
        &self,
        request: &Request,
        connection: &Connection,
        attached: bool,
    ) -> Result<Run> {
        match connection.submit(request, attached).await {
            Err(error) if error.message.ends_with(NOT_UPLOADED) => {
                self.upload(connection).await?;
                connection.submit(request, attached).await
            }
            outcome => outcome,
        }
    }

    fn warn_of_implied_base(&self, embedded: &Entry, origin: &Origin) {
        if let [dev] = &self.request.players[..]
            && dev.external().is_some()
            && embedded.is_implied
            && self.request.goal.seating() == Seating::DevAgainstBase
        {
            let place = if origin.spec_folder.is_some() { "`player` in [base]" } else { "--base" };
            self.uploads.warn(format!(
                "there is no {place}, so {} plays Rokade's embedded engine; name the commit or the program to beat there",
                dev.label
            ));
        }
    }

    fn read_book(&mut self, given: &Path, plies: Option<u32>) -> Result {
        let path = self.uploads.locate(&given.to_string_lossy(), given.to_owned())?;
        let book = match self.books.entry((path.clone(), plies)) {
            btree_map::Entry::Occupied(known) => known.into_mut(),
            btree_map::Entry::Vacant(place) => {
                let (book, report) = Book::read_capped(&path, plies).map_err(Error::new)?;
                if report.duplicates > 0 {
                    let (path, count) = (path.display(), report.duplicates);
                    self.uploads.note(format!("{path}: skipped {count} repeated openings"));
                }
                place.insert(Arc::new(book))
            }
        };
        let name = shortened(&path.file_name().unwrap_or_default().to_string_lossy());
        self.request.book = Some(RequestedBook { sha256: book.sha256(), name, plies });
        self.book = Some(Arc::clone(book));
        Ok(())
    }
}

fn blank(goal: Goal) -> Request {
    let mut request = Request::new(goal);
    request.adjudication.syzygy_pieces = Some(Syzygy::pieces()).filter(|&pieces| pieces > 0);
    request.about.public_diff = Some(true);
    request
}

/// Refuses settings that none of the players has a use for.
fn check_use(program: &ProgramSettings, entries: &[Entry], lack: &str) -> Result {
    let start = program.start_flag().filter(|_| !entries.iter().any(Entry::is_external));
    let build = program.build_flag().filter(|_| !entries.iter().any(Entry::is_built));
    match (start, build) {
        (Some(flag), _) => {
            Err(Error::usage(format!("--{flag} is for uci: and git: players, and {lack}")))
        }
        (_, Some(flag)) => Err(Error::usage(format!("--{flag} is for git: players, and {lack}"))),
        (None, None) => Ok(()),
    }
}
