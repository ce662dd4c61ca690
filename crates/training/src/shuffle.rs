//! Shuffles any number of positions in bounded memory, by sorting them on a hash. If that is of the
//! position itself, equal ones meet, and all but the first can go.
//!
//! What does not fit is dealt into files by some bits of the hash, and each file is then sorted in
//! the same way on the next bits. The order does not depend on how much fits.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use crate::positions::Record;

/// These take 72 MB, and half as much again while they are sorted.
const IN_MEMORY: usize = 1_500_000;
const BITS: u32 = 6;
const BUFFER_BYTES: usize = 64 << 10;

type Entry = (u64, Record);

pub(crate) struct Shuffler {
    /// Where the files go. They have no names, so that the system removes them however we end.
    folder: PathBuf,
    unique: bool,
    capacity: usize,
    /// The leading bits that all its hashes share.
    shared_bits: u32,
    held: Vec<Entry>,
    buckets: Vec<BufWriter<File>>,
}

impl Shuffler {
    pub(crate) fn new(folder: &Path, unique: bool) -> Self {
        let (folder, held, buckets) = (folder.to_owned(), Vec::new(), Vec::new());
        Self { folder, unique, capacity: IN_MEMORY, shared_bits: 0, held, buckets }
    }

    pub(crate) fn push(&mut self, hash: u64, record: Record) -> io::Result<()> {
        if !self.buckets.is_empty() {
            return self.deal(&(hash, record));
        }
        self.held.push((hash, record));
        if self.held.len() < self.capacity {
            return Ok(());
        }
        // A file that is too large may hold one position many times, which no dealing would part.
        if self.shared_bits > 0 {
            self.sort();
        }
        if self.held.len() > self.capacity / 2 {
            let open = |_| {
                Ok(BufWriter::with_capacity(BUFFER_BYTES, tempfile::tempfile_in(&self.folder)?))
            };
            self.buckets =
                (0..1 << BITS).map(open).collect::<Result<_, _>>().map_err(|it| self.failed(it))?;
            std::mem::take(&mut self.held).iter().try_for_each(|entry| self.deal(entry))?;
        }
        Ok(())
    }

    /// Gives all that were kept, in their new order.
    pub(crate) fn drain(
        mut self,
        take: &mut dyn FnMut(&Record) -> io::Result<()>,
    ) -> io::Result<()> {
        self.sort();
        self.held.iter().try_for_each(|(_, record)| take(record))?;
        for bucket in std::mem::take(&mut self.buckets) {
            let (capacity, shared_bits) = (self.capacity, self.shared_bits + BITS);
            let mut part = Self { capacity, shared_bits, ..Self::new(&self.folder, self.unique) };
            let mut file = reopen(bucket).map_err(|it| self.failed(it))?;
            while let Some((hash, record)) = read(&mut file).map_err(|it| self.failed(it))? {
                part.push(hash, record)?;
            }
            drop(file);
            part.drain(take)?;
        }
        Ok(())
    }

    fn sort(&mut self) {
        self.held.sort_by_key(|&(hash, _)| hash);
        if self.unique {
            self.held.dedup_by_key(|&mut (hash, _)| hash);
        }
    }

    fn deal(&mut self, (hash, record): &Entry) -> io::Result<()> {
        let bucket =
            &mut self.buckets[(hash.rotate_left(self.shared_bits + BITS) % (1 << BITS)) as usize];
        let written = bucket.write_all(&hash.to_le_bytes()).and_then(|()| bucket.write_all(record));
        written.map_err(|it| self.failed(it))
    }

    fn failed(&self, error: io::Error) -> io::Error {
        io::Error::other(format!(
            "cannot keep the shuffle's files in {}: {error}",
            self.folder.display()
        ))
    }
}

fn reopen(bucket: BufWriter<File>) -> io::Result<BufReader<File>> {
    let mut file = bucket.into_inner()?;
    file.rewind().map(|()| BufReader::with_capacity(BUFFER_BYTES, file))
}

fn read(file: &mut BufReader<File>) -> io::Result<Option<Entry>> {
    if file.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let (mut hash, mut record) = ([0; _], [0; _]);
    file.read_exact(&mut hash).and_then(|()| file.read_exact(&mut record))?;
    Ok(Some((u64::from_le_bytes(hash), record)))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    /// The places that the `hashes` had, in the order in which they come out.
    fn shuffled(hashes: &[u64], capacity: usize, unique: bool) -> Vec<u64> {
        let (folder, mut places) = (tempfile::tempdir().unwrap(), Vec::new());
        let mut shuffler = Shuffler { capacity, ..Shuffler::new(folder.path(), unique) };
        for (place, &hash) in (0u64..).zip(hashes) {
            let record = std::array::from_fn(|at| place.to_le_bytes()[at % 8]);
            shuffler.push(hash, record).unwrap();
            assert!(shuffler.held.len() < capacity);
        }
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        let mut take = |record: &Record| {
            places.push(u64::from_le_bytes(*record.first_chunk().unwrap()));
            Ok(())
        };
        shuffler.drain(&mut take).unwrap();
        places
    }

    fn hash(number: u64) -> u64 {
        twox_hash::XxHash3_64::oneshot(&number.to_le_bytes())
    }

    #[test]
    fn all_come_out_in_the_order_of_their_hashes_however_few_fit() {
        let hashes: Vec<_> = (0..20_000).map(hash).collect();
        let mut expected: Vec<u64> = (0..20_000).collect();
        expected.sort_by_key(|&place| hash(place));
        for capacity in [IN_MEMORY, 1000, 340] {
            assert_eq!(shuffled(&hashes, capacity, false), expected);
        }
    }

    #[test]
    fn the_first_of_equal_ones_is_kept_even_if_one_of_them_fills_the_memory() {
        let hashes: Vec<_> =
            (0..20_000).map(|at| hash(if at % 2 == 1 { 7 } else { at % 6000 })).collect();
        let firsts: BTreeMap<_, _> = hashes.iter().zip(0..20_000u32).rev().collect();
        let expected: Vec<_> = firsts.into_values().map(u64::from).collect();
        for capacity in [IN_MEMORY, 200] {
            assert_eq!(shuffled(&hashes, capacity, true), expected);
        }
    }
}
