//! From the bytes of a text file to text.

use super::error::{BookError, Problem};

/// Decodes UTF-8, UTF-16 in either byte order, or Latin-1, and ends every line with a line feed.
pub(super) fn decode(bytes: Vec<u8>) -> Result<String, BookError> {
    // Without a byte-order mark, UTF-16 shows in the zero half of its first, ASCII character.
    let mut bytes = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => from_utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => from_utf16(bytes, u16::from_be_bytes),
        _ => bytes,
    };
    if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes.drain(..3);
    }
    // Old DOS files end in Ctrl-Z.
    bytes.pop_if(|&mut last| last == 0x1a);
    if bytes.contains(&b'\r') {
        let mut after_return = false;
        bytes.retain_mut(|byte| {
            let completes_pair = after_return && *byte == b'\n';
            after_return = *byte == b'\r';
            *byte = if after_return { b'\n' } else { *byte };
            !completes_pair
        });
    }
    if let Some(at) = bytes.iter().position(|&byte| byte < b'\t') {
        let line = 1 + bytes[..at].iter().filter(|&&byte| byte == b'\n').count();
        return Err(Problem::Binary.at_line(line));
    }
    Ok(String::from_utf8(bytes)
        .unwrap_or_else(|latin1| latin1.as_bytes().iter().copied().map(char::from).collect()))
}

fn from_utf16(bytes: Vec<u8>, unit: fn([u8; 2]) -> u16) -> Vec<u8> {
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    let chars = char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER));
    chars.collect::<String>().into_bytes()
}
