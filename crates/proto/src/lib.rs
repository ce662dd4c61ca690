//! Rokade's gRPC protocol: the code generated from `proto/rokade/v1/`, conversions between its
//! messages and checked values, and a [`Client`].

mod client;
mod convert;
mod model;
mod status;
mod tls;

pub use client::{Authorized, Client, Target, TargetError, Trust};
pub use convert::InvalidMessage;
pub use status::{explain, is_proxy_outage, is_transient};
pub use tls::install_tls_provider;

/// The messages and services of package `rokade.v1`.
#[allow(missing_docs, clippy::all, reason = "generated")]
pub mod v1 {
    include!("generated/rokade.v1.rs");
}

/// The encoded `FileDescriptorSet` of [`v1`], for reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!("generated/descriptors.bin");

/// The largest message that a coordinator accepts or sends.
pub const MAX_MESSAGE_BYTES: usize = 4 << 20;

/// The largest [`v1::Chunk`].
pub const CHUNK_BYTES: usize = 1 << 20;

/// The largest file that an engine may bring.
pub const MAX_FILE_BYTES: usize = 512 << 20;

/// The most openings that a run may skip. Those past its book's end have to be made all the same.
pub const MAX_SKIPPED_OPENINGS: u64 = rokade_runs::kinds::MAX_SKIPPED_OPENINGS;
/// The name of the book of a run that was given none.
pub const BUILT_IN_BOOK: &str = rokade_runs::BUILT_IN_BOOK;

/// The most players in a tournament.
pub const MAX_PLAYERS: usize = rokade_runs::kinds::MAX_PLAYERS;

/// This program's operating system and CPU architecture, such as `linux-x86_64`.
pub fn platform() -> String {
    format!("{}-{}", std::env::consts::OS, std::env::consts::ARCH)
}

/// The most pairs in one [`v1::Results`].
pub const MAX_RESULT_PAIRS: usize = 64;

/// The header that makes a call safe to send again. Of the calls with the same token, message and
/// value of this header, only the first has an effect, and all get its answer.
pub const IDEMPOTENCY_KEY: &str = "idempotency-key";

/// With this header, a `SubmitRun` that is refused takes with it the uploads that no run uses.
pub const DISCARD_UPLOADS: &str = "rokade-discard-uploads";

/// How the refusal of a `SubmitRun` ends if the coordinator lacks a file or the book.
pub const NOT_UPLOADED: &str = "has not been uploaded";
