//! Holding an engine's output in bounded memory.

use crate::record::{MAX_REPORT_BYTES, printable};

/// The rest of a longer line is dropped.
const MAX_LINE_BYTES: usize = 64 << 10;

/// Cuts output into lines, which end with LF, CR or both.
#[derive(Default)]
pub(super) struct Lines {
    bytes: Vec<u8>,
    /// Where the first unread line starts.
    start: usize,
}

impl Lines {
    pub fn push(&mut self, piece: &[u8]) {
        self.bytes.drain(..self.start);
        self.start = 0;
        self.bytes.extend_from_slice(piece);
    }

    /// The next complete line that is not empty.
    pub fn next(&mut self) -> Option<&[u8]> {
        loop {
            let start = self.start;
            let Some(length) = memchr::memchr2(b'\n', b'\r', &self.bytes[start..]) else {
                self.bytes.truncate(start + MAX_LINE_BYTES);
                return None;
            };
            self.start += length + 1;
            if length > 0 {
                return Some(&self.bytes[start..start + length.min(MAX_LINE_BYTES)]);
            }
        }
    }
}

/// The end of an output.
#[derive(Default)]
pub(super) struct Tail(Vec<u8>);

impl Tail {
    pub fn push(&mut self, piece: &[u8]) {
        if self.0.len() > 4 * MAX_REPORT_BYTES {
            self.0.drain(..self.0.len() - MAX_REPORT_BYTES);
        }
        self.0.extend_from_slice(&piece[piece.len().saturating_sub(MAX_REPORT_BYTES)..]);
    }

    /// The last lines as printable text of at most `limit` bytes.
    pub fn text(&self, limit: usize) -> String {
        let raw = String::from_utf8_lossy(&self.0);
        let lines = raw.split(['\n', '\r']).map(str::trim_end).filter(|line| !line.is_empty());
        let text = lines.map(printable).collect::<Vec<_>>().join("\n");
        let excess = text.len().saturating_sub(limit);
        let kept = (excess..text.len()).find_map(|start| text.get(start..)).unwrap_or("");
        match kept.split_once('\n') {
            Some((_cut, whole_lines)) if excess > 0 => whole_lines.to_owned(),
            _ => kept.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_may_end_in_any_way_and_arrive_in_any_pieces() {
        let (mut lines, mut seen) = (Lines::default(), Vec::new());
        for piece in ["uci", "ok\r", "\n\nreadyok\rbest", "move e2e4\nunfinished"] {
            lines.push(piece.as_bytes());
            while let Some(line) = lines.next() {
                seen.push(String::from_utf8_lossy(line).into_owned());
            }
        }
        assert_eq!(seen, ["uciok", "readyok", "bestmove e2e4"]);
    }

    #[test]
    fn an_endless_line_takes_bounded_memory_and_hides_no_later_line() {
        let (mut lines, mut tail) = (Lines::default(), Tail::default());
        for _ in 0..100 {
            lines.push(&[b'x'; 50_000]);
            tail.push(&[0xff; 50_000]);
            assert_eq!(lines.next(), None);
            assert!(lines.bytes.len() <= MAX_LINE_BYTES && tail.0.len() <= 5 * MAX_REPORT_BYTES);
        }
        lines.push(b"x\nreadyok\n");
        assert_eq!(lines.next().map(<[u8]>::len), Some(MAX_LINE_BYTES));
        assert_eq!(lines.next(), Some(&b"readyok"[..]));
        assert_eq!(tail.text(100), "\u{fffd}".repeat(33));
    }
}
