//! Reading a file of labelled positions, whatever its form.

use std::fmt;
use std::io::{BufRead, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rokade_input::{Input, Rules};

use super::error::{Place, ReadError};
use super::{LabelledGame, compact, text};

/// Positions are read as a stream, and what is kept of them has a limit of its own.
const RULES: Rules =
    Rules { max_bytes: None, extensions: &["epd", "fen", "book", "txt", "csv", "data"] };

/// Reads games of labelled positions one by one, and ends after the first error.
///
/// The form is recognised by content: compact, `FEN | score | result` or labelled EPD, each plain
/// or packed by zip, gzip or Zstandard. Text does not mark its games, so they are inferred.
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
    Compact(compact::Games<Box<dyn BufRead + Send>>),
    Text(text::Games),
    Failed,
}

impl Reader {
    /// Opens a file or a named pipe.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        Self::of(&path.display().to_string(), Input::open(path, RULES))
    }

    /// Reads from any source. Errors call it `name`.
    pub fn new(name: &str, source: impl Read + Send + 'static) -> Result<Self, ReadError> {
        Self::of(name, Input::new(source, RULES))
    }

    fn of(name: &str, input: Result<Input, rokade_input::Error>) -> Result<Self, ReadError> {
        let input = input.map_err(|error| ReadError::new(name, Place::File, error.into()))?;
        let consumed = input.bytes_read();
        // A file that ends within the magic number is a compact one that was cut short.
        let start = &input.head()[..input.head().len().min(compact::MAGIC.len())];
        let games = if !start.is_empty() && compact::MAGIC.starts_with(start) {
            Games::Compact(compact::Games::new(input.into_reader()))
        } else {
            Games::Text(text::Games::new(input))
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
