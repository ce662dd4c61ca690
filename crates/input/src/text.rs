//! From bytes to text.
//!
//! `encoding_rs_io` decodes by the byte-order mark. Two kinds of file have no mark and must go on
//! loading, and no well-kept crate reads them without guessing from statistics. [`transcoded`] has
//! the rule for unmarked UTF-16, and [`string`] the one for Latin-1.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The text of UTF-8, UTF-16 or Latin-1 bytes, with a line feed for each line end.
pub fn decode(bytes: &[u8]) -> String {
    read(transcoded(bytes, bytes), bytes.len()).expect("reading a slice cannot fail")
}

/// `source` with UTF-16 turned into UTF-8, and no byte-order mark. `head` is how it starts.
pub(crate) fn transcoded<R: Read>(head: &[u8], source: R) -> impl Read + use<R> {
    // Without a mark, UTF-16 shows in the zero half of its first character.
    let unmarked = match head {
        [1..=0xff, 0, ..] => Some(UTF_16LE),
        [0, 1..=0xff, ..] => Some(UTF_16BE),
        _ => None,
    };
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(unmarked).utf8_passthru(true).strip_bom(true).build(source)
}

/// Bytes that are not UTF-8 are Latin-1, as Windows extends it. They cannot just be replaced,
/// because they may spell the name of a player or a parameter.
pub(crate) fn string(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map(Cow::from).unwrap_or_else(|_| {
        let latin1 = |bytes| WINDOWS_1252.decode_without_bom_handling(bytes).0;
        let parts = bytes.utf8_chunks().flat_map(|it| [it.valid().into(), latin1(it.invalid())]);
        Cow::Owned(parts.collect())
    })
}

/// All the text of a [`transcoded`] source.
pub(crate) fn read(source: impl Read, expected_bytes: usize) -> io::Result<String> {
    let mut bytes = Vec::with_capacity(expected_bytes);
    // `read_to_end` may ask for under four bytes, and the decoder then cuts its last character.
    let mut source = BufReader::new(source);
    while source.read_until(b'\n', &mut bytes)? > 0 {}
    if bytes.contains(&b'\r') {
        end_lines_with_feeds(&mut bytes);
    }
    let mut text = String::from_utf8(bytes).unwrap_or_else(|it| string(it.as_bytes()).into_owned());
    // Old DOS files end in Ctrl-Z, and one byte that was appended to UTF-16 is half a character.
    text.truncate(text.trim_end_matches(['\x1a', char::REPLACEMENT_CHARACTER]).len());
    Ok(text)
}

/// In place, since a book may have hundreds of megabytes.
fn end_lines_with_feeds(bytes: &mut Vec<u8>) {
    let mut after_return = false;
    bytes.retain_mut(|byte| {
        let completes_pair = after_return && *byte == b'\n';
        after_return = *byte == b'\r';
        *byte = if after_return { b'\n' } else { *byte };
        !completes_pair
    });
}
