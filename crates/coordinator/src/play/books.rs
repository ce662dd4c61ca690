//! Books, parsed once however many runs use them.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rokade_arena::{Book, Digest};
use rokade_runs::RequestedBook;

use crate::error::{Error, Result};
use crate::store::{self, Db};

#[derive(Default)]
pub(crate) struct BookCache {
    in_use: Mutex<HashMap<Digest, Weak<Book>>>,
    /// The one whose games somebody looked at last, and when.
    held: Mutex<Option<(Arc<Book>, Instant)>>,
}

impl BookCache {
    /// Parsing a large book takes a while: call this off the hub first, and keep the result.
    pub fn get(&self, db: &Db, sha256: Digest) -> Result<Arc<Book>> {
        if let Some(book) = self.in_use.lock().get(&sha256).and_then(Weak::upgrade) {
            return Ok(book);
        }
        let mut book = Book::builtin();
        if book.sha256() != sha256 {
            let bytes = store::blobs::read(db, sha256)?;
            book = Arc::new(Book::from_copy(bytes, sha256).map_err(Error::invalid)?);
        }
        let mut books = self.in_use.lock();
        books.retain(|_, book| book.strong_count() > 0);
        books.insert(sha256, Arc::downgrade(&book));
        Ok(book)
    }

    /// The same for a person who goes from game to game of a run that nothing plays.
    pub fn get_and_hold(&self, db: &Db, sha256: Digest) -> Result<Arc<Book>> {
        let book = self.get(db, sha256)?;
        *self.held.lock() = Some((Arc::clone(&book), Instant::now()));
        Ok(book)
    }

    /// Lets go of that book if nobody has wanted it for so long.
    pub fn release(&self, idle: Duration) {
        self.held.lock().take_if(|(_, wanted)| wanted.elapsed() >= idle);
    }

    /// The book that a request names, or else the built-in one.
    pub fn requested(&self, db: &Db, book: Option<&RequestedBook>) -> Result<Arc<Book>> {
        book.map_or_else(|| Ok(Book::builtin()), |book| self.get(db, book.sha256))
    }
}
