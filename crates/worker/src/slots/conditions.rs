//! What the pairs of one run have in common.

use std::path::PathBuf;
use std::sync::Arc;

use rokade_arena::{Adjudication, Book, Player};

use super::OpeningMaker;
use crate::workspace::Installed;

/// The conditions of a run's pairs, with all that they name at hand.
pub(crate) struct Conditions {
    pub run: u64,
    pub players: Vec<Player>,
    /// What each player takes in all.
    pub memory_mb: Vec<usize>,
    pub tuned: Vec<String>,
    pub book: Arc<Book>,
    /// Set if the openings are made here.
    pub opening_maker: Option<OpeningMaker>,
    pub soft_nodes: Option<u64>,
    pub adjudication: Adjudication,
    pub single_games: bool,
    /// It takes the place of each assignment's.
    pub time_scale_permille: Option<u32>,
    /// The folder for transcripts, if there is an engine to have one.
    pub transcripts: Option<PathBuf>,
    pub installed: Vec<Installed>,
}
