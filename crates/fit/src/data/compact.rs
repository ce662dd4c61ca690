//! The compact form: each game as one position and the moves from it. `docs/fitting.md` has the
//! layout.

use std::io::{self, BufRead, Write};

use rokade_chess::{GameResult, Move, Position};

use super::error::{Place, Problem};
use super::quiet::Ply;
use super::{LabelledGame, Sample, half_points};

/// Its first byte is not text, so no text file is mistaken for this form.
pub(super) const MAGIC: [u8; 7] = *b"\x89Rokade";
pub(super) const VERSION: u8 = 1;

/// In place of the score of a position that is not quiet.
const SKIPPED: i16 = i16::MIN;
const RESULTS: [GameResult; 3] = [GameResult::BlackWins, GameResult::Draw, GameResult::WhiteWins];

pub(super) fn write_header(out: &mut impl Write) -> io::Result<()> {
    out.write_all(&MAGIC)?;
    out.write_all(&[VERSION])
}

/// `plies` is not empty.
pub(super) fn write_game(
    out: &mut impl Write,
    plies: &[Ply],
    result: GameResult,
) -> io::Result<()> {
    let count = u16::try_from(plies.len())
        .map_err(|_| io::Error::other("a game may have at most 65,535 plies"))?;
    let mut bytes = count.to_le_bytes().to_vec();
    bytes.push(half_points(result));
    bytes.extend(plies[0].position.pack());
    for ply in plies {
        bytes.extend(ply.score.unwrap_or(SKIPPED).to_le_bytes());
        bytes.extend(ply.mv.to_bits().to_le_bytes());
    }
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    out.write_all(&bytes)
}

pub(super) fn write_end(out: &mut impl Write, games: u64) -> io::Result<()> {
    out.write_all(&0_u16.to_le_bytes())?;
    out.write_all(&games.to_le_bytes())
}

/// Reads the games of one file, or of several that were joined.
pub(super) struct Games<R> {
    source: R,
    offset: u64,
    games: u64,
    /// The games since the last header. `None` where a header or nothing must come.
    since_header: Option<u64>,
    /// The offset at which the present game or marker starts.
    start: u64,
}

impl<R: BufRead> Games<R> {
    pub fn new(source: R) -> Self {
        Self { source, offset: 0, games: 0, since_header: None, start: 0 }
    }

    pub fn place(&self) -> Place {
        Place::Game { number: self.games + 1, byte: self.start }
    }

    pub fn next(&mut self) -> Result<Option<LabelledGame>, Problem> {
        loop {
            self.start = self.offset;
            let Some(games) = self.since_header else {
                if self.source.fill_buf()?.is_empty() {
                    return Ok(None);
                }
                self.header()?;
                continue;
            };
            let plies = u16::from_le_bytes(self.array()?);
            if plies > 0 {
                let game = self.game(plies)?;
                (self.games, self.since_header) = (self.games + 1, Some(games + 1));
                return Ok(Some(game));
            }
            if u64::from_le_bytes(self.array()?) != games {
                return Err(Problem::Damaged("the count of games is wrong"));
            }
            self.since_header = None;
        }
    }

    fn header(&mut self) -> Result<(), Problem> {
        if self.array()? != MAGIC {
            return Err(Problem::Damaged("something else follows the last game"));
        }
        let [version] = self.array()?;
        self.since_header = Some(0);
        if version == VERSION { Ok(()) } else { Err(Problem::Version(version)) }
    }

    fn game(&mut self, plies: u16) -> Result<LabelledGame, Problem> {
        let [result] = self.array()?;
        let packed = self.array()?;
        let mut body = vec![0; 4 * usize::from(plies)];
        self.read(&mut body)?;
        let mut checksum = crc32fast::Hasher::new();
        for part in [&plies.to_le_bytes()[..], &[result], &packed, &body] {
            checksum.update(part);
        }
        if u32::from_le_bytes(self.array()?) != checksum.finalize() {
            return Err(Problem::Damaged("the checksum is wrong"));
        }

        let result =
            *RESULTS.get(usize::from(result)).ok_or(Problem::Damaged("the result is unknown"))?;
        let mut position = Position::unpack(&packed)
            .map_err(|_| Problem::Damaged("the position is impossible"))?;
        let mut samples = Vec::with_capacity(plies.into());
        for &[a, b, c, d] in body.as_chunks().0 {
            let (score, mv) = (i16::from_le_bytes([a, b]), u16::from_le_bytes([c, d]));
            let next = position.try_play(Move::from_bits(mv));
            if score != SKIPPED {
                samples.push(Sample { position, score: Some(score) });
            }
            position = next.map_err(|_| Problem::Damaged("a move is not legal"))?;
        }
        Ok(LabelledGame { samples, result })
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Problem> {
        let mut bytes = [0; N];
        self.read(&mut bytes).map(|()| bytes)
    }

    fn read(&mut self, bytes: &mut [u8]) -> Result<(), Problem> {
        self.offset += bytes.len() as u64;
        Ok(self.source.read_exact(bytes)?)
    }
}
