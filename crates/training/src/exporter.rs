//! From a run's pairs, in their order, to files.

use std::io;
use std::path::Path;

use rokade_arena::GameRecord;
use rokade_chess::Game;
use twox_hash::XxHash3_64;

use crate::parts::Parts;
use crate::positions::{Encoding, Record};
use crate::shuffle::Shuffler;
use crate::{Files, Format, Settings, viri};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// Those that gave a position.
    pub games: u64,
    /// The games that were left out, as a forfeit's result says nothing of its positions.
    pub forfeits: u64,
    pub positions: u64,
    /// The positions that were left out as repeats.
    pub duplicates: u64,
}

pub struct Exporter<F> {
    settings: Settings,
    seed: u64,
    parts: Parts<F>,
    /// One file is written even if it holds nothing.
    needs_file: bool,
    shuffler: Option<Shuffler>,
    totals: Totals,
    /// Of the pair at hand.
    bytes: Vec<u8>,
    records: Vec<Record>,
}

impl<F: Files> Exporter<F> {
    /// No file is to have more than `most_bytes`, unless one pair has. A shuffle follows from the
    /// `seed`, and keeps files in `scratch` meanwhile.
    pub fn new(
        files: F,
        settings: Settings,
        most_bytes: Option<u64>,
        seed: u64,
        scratch: &Path,
    ) -> io::Result<Self> {
        settings.check().map_err(io::Error::other)?;
        let parts = Parts::new(files, settings.format, most_bytes)?;
        let shuffler =
            (settings.shuffle || settings.unique).then(|| Shuffler::new(scratch, settings.unique));
        let (totals, bytes, records) = Default::default();
        Ok(Self {
            settings,
            seed,
            parts,
            needs_file: most_bytes.is_none(),
            shuffler,
            totals,
            bytes,
            records,
        })
    }

    /// Takes the games of the pair at `index`.
    pub fn add(&mut self, index: u64, opening: &Game, games: &[GameRecord]) -> io::Result<()> {
        let before = self.totals;
        for game in games {
            let positions = if game.ending.is_forfeit() { 0 } else { self.encode(opening, game)? };
            self.totals.forfeits += u64::from(game.ending.is_forfeit());
            self.totals.games += u64::from(positions > 0);
            self.totals.positions += positions;
        }
        let encoding = self.encoding();
        for (number, record) in (before.positions..).zip(self.records.drain(..)) {
            let Some(shuffler) = &mut self.shuffler else {
                encoding.write(&record, &mut self.bytes)?;
                continue;
            };
            let number = number.to_le_bytes();
            let key = if self.settings.unique { encoding.identity(&record) } else { &number };
            shuffler.push(XxHash3_64::oneshot_with_seed(self.seed, key), record)?;
        }
        if !self.bytes.is_empty() {
            let (games, positions) =
                (self.totals.games - before.games, self.totals.positions - before.positions);
            self.parts.add(&self.bytes, games, positions, Some(index))?;
            self.bytes.clear();
        }
        Ok(())
    }

    /// The positions that it has taken so far.
    pub fn positions(&self) -> u64 {
        self.totals.positions
    }

    /// Ends the export of the pairs before `next`. `progress` is told of each position that a
    /// shuffle writes.
    pub fn finish(mut self, next: u64, mut progress: impl FnMut(u64)) -> io::Result<(F, Totals)> {
        if let Some(shuffler) = self.shuffler.take() {
            let (encoding, mut kept) = (self.encoding(), 0);
            shuffler.drain(&mut |record| {
                self.bytes.clear();
                encoding.write(record, &mut self.bytes)?;
                kept += 1;
                progress(kept);
                self.parts.add(&self.bytes, 0, 1, None)
            })?;
            (self.totals.positions, self.totals.duplicates) = (kept, self.totals.positions - kept);
        }
        if self.needs_file {
            self.parts.open()?;
        }
        self.parts.close(Some(next))?;
        Ok((self.parts.files, self.totals))
    }

    /// Gives the number of its positions.
    fn encode(&mut self, opening: &Game, game: &GameRecord) -> io::Result<u64> {
        match self.settings.format {
            Format::Compact => {
                rokade_fit::Format::Compact.write_game(&mut self.bytes, opening, game)
            }
            Format::Viri => viri::write_game(&mut self.bytes, opening.position(), game),
            Format::Text | Format::Bullet => {
                let before = self.records.len();
                self.encoding().collect(opening, game, &self.settings.filter, &mut self.records)?;
                Ok((self.records.len() - before) as u64)
            }
        }
    }

    fn encoding(&self) -> Encoding {
        if self.settings.format == Format::Text { Encoding::Text } else { Encoding::Bullet }
    }
}
