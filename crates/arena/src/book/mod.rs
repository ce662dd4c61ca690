//! Opening books.

mod builder;
mod error;
mod format;
mod generate;
mod parallel;
mod plausible;
mod read;
mod text;
mod write;

use std::fmt;
use std::sync::{Arc, OnceLock};

use rokade_chess::{Game, Move};

use crate::{Digest, OpeningRef};
use builder::{Summary, Survey};
use error::Problem;
use format::{Entry, Header};

pub use error::BookError;
pub use generate::{GenerateError, GenerateOptions, generate_book};
pub use read::BookReport;
pub use write::BookFormat;

/// The largest size of a book: of its file, of what that unpacks to, and of [`Book::as_bytes`].
pub const MAX_BOOK_BYTES: usize = 256 << 20;

/// A list of openings that end in distinct, unfinished positions. It is never empty.
///
/// ```
/// use rokade_arena::{Book, OpeningRef};
///
/// let book = Book::builtin();
/// let first = book.opening(&OpeningRef::default())?;
/// assert_eq!(first.moves().len(), 8);
///
/// let copy = Book::from_bytes(book.as_bytes().to_vec())?;
/// assert_eq!(copy.sha256(), book.sha256());
/// # Ok::<(), rokade_arena::BookError>(())
/// ```
pub struct Book {
    /// The stored form, which `format` describes.
    bytes: Vec<u8>,
    header: Header,
    /// Where each opening starts in `bytes`.
    offsets: Vec<u32>,
    sha256: OnceLock<Digest>,
}

#[expect(clippy::len_without_is_empty, reason = "a book is never empty")]
impl Book {
    /// The default book: 60,000 openings of eight plies, made by [`generate_book`].
    pub fn builtin() -> Arc<Self> {
        static BUILTIN: OnceLock<Arc<Book>> = OnceLock::new();
        // Only its layout is checked here. A test replays its moves, so that no command has to.
        let load = || {
            let packed = include_bytes!("../../assets/builtin.book");
            let bytes = zstd::decode_all(&packed[..]).expect("the built-in book unpacks");
            Arc::new(Self::index(bytes).expect("the built-in book is well formed"))
        };
        BUILTIN.get_or_init(load).clone()
    }

    /// Takes the result of [`as_bytes`](Self::as_bytes), and checks every opening in it.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, BookError> {
        Ok(Self::checked(bytes)?)
    }

    /// Takes a copy of a book that was checked before, and verifies only its
    /// [`sha256`](Self::sha256), which is several times faster. An opening is checked again
    /// when it is played out.
    pub fn from_copy(bytes: Vec<u8>, sha256: Digest) -> Result<Self, BookError> {
        if Digest::of(&bytes) != sha256 {
            return Err(Problem::Sha256(sha256).into());
        }
        Ok(Self { sha256: sha256.into(), ..Self::index(bytes)? })
    }

    /// The number of openings.
    pub fn len(&self) -> usize {
        self.offsets.len()
    }

    /// Whether any opening starts with castling rights that standard chess cannot have.
    pub fn is_chess960(&self) -> bool {
        self.header.chess960
    }

    /// Identifies the openings: a hash of their final positions in order, move counters aside. It
    /// is the same however a file spells them.
    pub fn digest(&self) -> Digest {
        self.header.digest
    }

    /// The stored form, which also has the moves and the counters.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The hash of [`as_bytes`](Self::as_bytes), by which a copy is fetched and verified.
    pub fn sha256(&self) -> Digest {
        *self.sha256.get_or_init(|| Digest::of(&self.bytes))
    }

    /// Plays out an opening and then its variation, which must be legal and leave a game to play.
    pub fn opening(&self, opening: &OpeningRef) -> Result<Game, BookError> {
        let mut game = self.game(opening.index)?;
        let mut moves = opening.variation.iter().map(|&bits| Move::from_bits(bits));
        if opening.variation.len() > format::MAX_PLIES
            || !moves.all(|mv| game.try_play(mv).is_ok())
            || game.outcome().is_some()
        {
            return Err(Problem::Variation(opening.index).into());
        }
        Ok(game)
    }

    pub(crate) fn game(&self, index: u32) -> Result<Game, BookError> {
        let missing = || Problem::NoSuchOpening { index, len: self.len() };
        let offset = *self.offsets.get(index as usize).ok_or_else(missing)?;
        let entry = Entry::take(&mut &self.bytes[offset as usize..]);
        Ok(entry.and_then(|entry| entry.game()).ok_or(Problem::Damaged)?)
    }

    pub(crate) fn games(&self) -> impl Iterator<Item = Game> {
        (0..).map_while(|index| self.game(index).ok())
    }

    /// Finds the openings in the stored form, without checking them.
    fn index(bytes: Vec<u8>) -> Result<Self, Problem> {
        if bytes.len() > MAX_BOOK_BYTES {
            return Err(Problem::TooLarge);
        }
        let mut rest = &bytes[..];
        let header = Header::take(&mut rest)?;
        let mut offsets = Vec::new();
        for _ in 0..header.openings {
            offsets.push((bytes.len() - rest.len()) as u32);
            Entry::take(&mut rest).ok_or(Problem::Damaged)?;
        }
        if offsets.is_empty() || !rest.is_empty() {
            return Err(Problem::Damaged);
        }
        Ok(Self { bytes, header, offsets, sha256: OnceLock::new() })
    }

    fn checked(bytes: Vec<u8>) -> Result<Self, Problem> {
        let book = Self::index(bytes)?;
        let summarize = |&offset: &u32| {
            let entry = Entry::take(&mut &book.bytes[offset as usize..])?;
            Summary::of(&entry.game()?, entry.packed_end()).ok()
        };
        let mut survey = Survey::default();
        parallel::map_in_order(
            &book.offsets.chunks(4096).collect::<Vec<_>>(),
            |offsets| offsets.iter().map(summarize).collect::<Option<Vec<_>>>(),
            |openings| openings.map(|all| drop(survey.admit(&all))).ok_or(Problem::Damaged),
        )?;
        // A duplicate shows as a smaller number of openings.
        if survey.header() == book.header { Ok(book) } else { Err(Problem::Damaged) }
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Book({} openings, {:.12})", self.len(), self.digest())
    }
}
