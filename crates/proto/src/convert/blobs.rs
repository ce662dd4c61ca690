//! The messages that name a blob.

use rokade_arena::Digest;

use super::{InvalidMessage, digest, invalid};
use crate::v1;

impl v1::File {
    /// The blob that holds it.
    pub fn blob(&self) -> Result<Digest, InvalidMessage> {
        digest("a file's digest", &self.digest)
    }

    /// Its name, which cannot lead out of a folder on any platform.
    pub fn safe_name(&self) -> Result<&str, InvalidMessage> {
        let odd = |c: char| c.is_control() || "/\\:".contains(c);
        let name = &self.name;
        if name.len() > 200 || name.contains(odd) || name.trim_matches(['.', ' ']).is_empty() {
            return Err(invalid(format!("{name:.200?} is not the name of a file")));
        }
        Ok(name)
    }
}

impl v1::Book {
    /// The blob that holds the book.
    pub fn blob(&self) -> Result<Digest, InvalidMessage> {
        digest("a book's SHA-256", &self.sha256)
    }
}

impl v1::Job {
    /// The blob that holds the book.
    pub fn book_blob(&self) -> Result<Digest, InvalidMessage> {
        digest("a book's SHA-256", &self.book)
    }
}

impl v1::BlobRequest {
    /// The blob that is asked for.
    pub fn blob(&self) -> Result<Digest, InvalidMessage> {
        digest("a blob's digest", &self.digest)
    }
}

impl From<Digest> for v1::BlobRequest {
    fn from(digest: Digest) -> Self {
        Self { digest: digest.to_vec() }
    }
}
