//! Reading a file of labelled positions, whatever its form.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::error::{Place, ReadError};
use super::source::{self, Content, Stream};
use super::{LabelledGame, compact, text};

/// Reads games of labelled positions one by one, and ends after the first error.
///
/// The form is recognised by content: compact, `FEN | score | result` or labelled EPD, each plain
/// or packed by gzip or Zstandard. Text does not mark its games, so they are inferred.
///
/// ```
/// use rokade_chess::GameResult;
///
/// let text = "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1 | 520 | 1.0";
/// let game = rokade_fit::Reader::new("example", text.as_bytes())?.next().expect("one game")?;
/// assert_eq!((game.result, game.samples[0].score), (GameResult::WhiteWins, Some(520)));
/// # Ok::<(), rokade_fit::ReadError>(())
/// ```
pub struct Reader {
    name: String,
    games: Games,
    consumed: Arc<AtomicU64>,
}

enum Games {
    Compact(compact::Games<Stream>),
    Text(text::Games<Stream>),
    Failed,
}

impl Reader {
    /// Opens a file or a named pipe.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        let name = path.display().to_string();
        match File::open(path) {
            Ok(file) => Self::new(&name, file),
            Err(error) => Err(ReadError::new(&name, Place::File, error.into())),
        }
    }

    /// Reads from any source. Errors call it `name`.
    pub fn new(name: &str, source: impl Read + Send + 'static) -> Result<Self, ReadError> {
        let consumed = Arc::<AtomicU64>::default();
        let games = match source::open(source, consumed.clone()) {
            Ok(Content::Compact(stream)) => Games::Compact(compact::Games::new(stream)),
            Ok(Content::Text(stream)) => Games::Text(text::Games::new(stream)),
            Err(problem) => return Err(ReadError::new(name, Place::File, problem)),
        };
        Ok(Self { name: name.to_owned(), games, consumed })
    }

    /// The bytes taken from the source so far, before unpacking.
    pub(crate) fn bytes_read(&self) -> u64 {
        self.consumed.load(Relaxed)
    }
}

impl Iterator for Reader {
    type Item = Result<LabelledGame, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let (game, place) = match &mut self.games {
            Games::Compact(games) => (games.next(), games.place()),
            Games::Text(games) => (games.next(), games.place()),
            Games::Failed => return None,
        };
        if game.is_err() {
            self.games = Games::Failed;
        }
        game.map_err(|problem| ReadError::new(&self.name, place, problem)).transpose()
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("name", &self.name).finish_non_exhaustive()
    }
}
