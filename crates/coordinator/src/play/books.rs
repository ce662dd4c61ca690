//! Books, parsed once however many runs use them.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rokade_arena::{Book, Digest};
use rokade_runs::RequestedBook;

use crate::error::{Error, Result};
use crate::store::{self, Db};

#[derive(Default)]
pub(crate) struct BookCache(Mutex<HashMap<Digest, Weak<Book>>>);

impl BookCache {
    /// Parsing a large book takes a while: call this off the hub first, and keep the result.
    pub fn get(&self, db: &Db, sha256: Digest) -> Result<Arc<Book>> {
        if let Some(book) = self.0.lock().get(&sha256).and_then(Weak::upgrade) {
            return Ok(book);
        }
        let mut book = Book::builtin();
        if book.sha256() != sha256 {
            let bytes = store::blobs::read(db, sha256)?;
            book = Arc::new(Book::from_copy(bytes, sha256).map_err(Error::invalid)?);
        }
        let mut books = self.0.lock();
        books.retain(|_, book| book.strong_count() > 0);
        books.insert(sha256, Arc::downgrade(&book));
        Ok(book)
    }

    /// The book that a request names, or else the built-in one.
    pub fn requested(&self, db: &Db, book: Option<&RequestedBook>) -> Result<Arc<Book>> {
        book.map_or_else(|| Ok(Book::builtin()), |book| self.get(db, book.sha256))
    }
}
