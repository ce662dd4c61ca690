//! Checks that a table is as long as its header says. The prober takes that on trust, and would
//! read past the end of a file whose download was cut short.

use std::fs::File;
use std::io::{self, BufReader, Read as _, Seek as _};
use std::path::Path;

const MAGIC: [u8; 4] = [0x71, 0xe8, 0x23, 0x5d];
const CHECKSUM_BYTES: u64 = 16;

type Reader = BufReader<File>;

/// Checks the file of the table `name`.
pub(super) fn check(path: &Path, name: &str) -> io::Result<()> {
    let file = File::open(path)?;
    let actual = file.metadata()?.len();
    match stated_length(&mut BufReader::new(file), name) {
        Ok(stated) if stated == actual => Ok(()),
        Ok(stated) => Err(io::Error::other(format!("it has {actual} bytes, and not {stated}"))),
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            Err(io::Error::other("it is cut short"))
        }
        Err(error) => Err(error),
    }
}

/// A table has a part for each side to move, unless it is symmetric, and for each of four files of
/// its leading pawn. The parts' pieces come first, then their headers, indices and blocks.
fn stated_length(file: &mut Reader, name: &str) -> io::Result<u64> {
    let [magic @ .., flags] = take::<5>(file)?;
    ensure(magic == MAGIC)?;
    let sides_with_pawns = name.split('v').filter(|side| side.contains('P')).count();
    let mut entries = Vec::new();
    for pawn_file in 0..if sides_with_pawns > 0 { 4 } else { 1 } {
        file.seek_relative(if sides_with_pawns == 2 { 2 } else { 1 })?;
        let mut pieces = vec![0; name.len() - 1];
        file.read_exact(&mut pieces)?;
        for side in 0..=flags & 1 {
            let pieces: Vec<u8> = pieces.iter().map(|both| both >> (4 * side) & 15).collect();
            ensure(are_pieces_of(name, &pieces))?;
            entries.push(placements(&pieces, sides_with_pawns, pawn_file));
        }
    }
    let padding = file.stream_position()? % 2;
    file.seek_relative(padding.cast_signed())?;
    let parts = entries.into_iter().map(|entries| part_sizes(file, entries));
    let parts = parts.collect::<io::Result<Vec<_>>>()?;
    let indexed = file.stream_position()? + parts.iter().map(|(index, _)| index).sum::<u64>();
    let end = parts.iter().fold(indexed, |end, (_, blocks)| end.next_multiple_of(64) + blocks);
    Ok(end.next_multiple_of(64) + CHECKSUM_BYTES)
}

/// Whether the codes, in which 8 marks Black, are those of the men in `name`.
fn are_pieces_of(name: &str, codes: &[u8]) -> bool {
    let sorted = |mut letters: Vec<u8>| {
        letters.sort_unstable();
        letters
    };
    let letters = codes.iter().map(|code| b"?PNBRQK?"[usize::from(code & 7)]).chain([b'v']);
    sorted(letters.collect()) == sorted(name.into())
}

/// The entries in a part: the ways to place each group of like pieces in turn, symmetry aside.
fn placements(pieces: &[u8], sides_with_pawns: usize, pawn_file: u64) -> u64 {
    let groups: Vec<u64> = pieces.chunk_by(u8::eq).map(|group| group.len() as u64).collect();
    let (mut ways, leading) = match sides_with_pawns {
        0 if groups.iter().filter(|&&size| size == 1).count() == 2 => (462, 2),
        0 => (31_332, 3),
        _ => {
            let on_rank = |rank: u64| choose(47 - 12 * pawn_file - 2 * rank, groups[0] - 1);
            ((0..6).map(on_rank).sum(), 1)
        }
    };
    let mut placed: u64 = groups.iter().take(leading).sum();
    for (index, &size) in groups.iter().enumerate().skip(leading) {
        ways *= choose(if index < sides_with_pawns { 48 } else { 64 } - placed, size);
        placed += size;
    }
    ways
}

fn choose(from: u64, count: u64) -> u64 {
    (0..count).fold(1, |ways, taken| ways * from.saturating_sub(taken) / (taken + 1))
}

/// Reads a part's header, and gives the bytes of its indices and of its blocks.
fn part_sizes(file: &mut Reader, entries: u64) -> io::Result<(u64, u64)> {
    let [flags, block_bits] = take(file)?;
    if flags & 0x80 != 0 {
        // Every entry has the same value.
        return Ok((0, 0));
    }
    let [index_bits, spare_blocks, blocks @ .., longest_code, shortest_code] = take::<8>(file)?;
    ensure(block_bits <= 16 && index_bits < 64 && shortest_code <= longest_code)?;
    file.seek_relative(2 * (i64::from(longest_code - shortest_code) + 1))?;
    let symbols = i64::from(u16::from_le_bytes(take(file)?));
    ensure(symbols < 4096)?;
    file.seek_relative(3 * symbols + symbols % 2)?;
    let blocks = u64::from(u32::from_le_bytes(blocks));
    let indices = 6 * entries.div_ceil(1 << index_bits) + 2 * (blocks + u64::from(spare_blocks));
    Ok((indices, blocks << block_bits))
}

fn take<const N: usize>(file: &mut Reader) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}

fn ensure(is_sound: bool) -> io::Result<()> {
    if is_sound { Ok(()) } else { Err(io::Error::other("it is not that Syzygy table")) }
}
