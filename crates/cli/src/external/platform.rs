//! Which machines a program runs on, from its header.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::failure::{Failure, Result};

const HEADER_BYTES: u64 = 4096;

/// As [`rokade_proto::platform`] names it. Empty for a script, which may run anywhere.
pub(super) fn of(path: &Path) -> Result<String> {
    let mut header = Vec::new();
    File::open(path)
        .and_then(|file| file.take(HEADER_BYTES).read_to_end(&mut header))
        .map_err(|error| Failure::new(format!("cannot read {}: {error}", path.display())))?;
    let is_batch = path.extension().is_some_and(|end| end == "bat" || end == "cmd");
    if header.starts_with(b"#!") || is_batch {
        return Ok(String::new());
    }
    let (os, arch) = identify(&header).ok_or_else(|| {
        Failure::new("it is neither a program for a known CPU nor a script that starts with #!")
    })?;
    Ok(format!("{os}-{arch}"))
}

fn identify(header: &[u8]) -> Option<(&'static str, &'static str)> {
    match header {
        [0x7f, b'E', b'L', b'F', ..] => elf(header),
        [b'M', b'Z', ..] => {
            let at = u32::from_le_bytes(bytes(header, 0x3c)?) as usize;
            let [b'P', b'E', 0, 0, low, high] = bytes(header, at)? else { return None };
            let arch = match u16::from_le_bytes([low, high]) {
                0x014c => "x86",
                0x8664 => "x86_64",
                0xaa64 => "aarch64",
                _ => return None,
            };
            Some(("windows", arch))
        }
        [0xcf, 0xfa, 0xed, 0xfe, ..] => {
            Some(("macos", apple(u32::from_le_bytes(bytes(header, 4)?))?))
        }
        // A universal binary, which goes to this machine's kind of CPU if it has code for that.
        [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, count, ..] => {
            let cpu = |at: usize| apple(u32::from_be_bytes(bytes(header, 8 + 20 * at)?));
            let all = (0..usize::from(*count)).filter_map(cpu);
            Some(("macos", all.min_by_key(|&arch| arch != std::env::consts::ARCH)?))
        }
        _ => None,
    }
}

fn elf(header: &[u8]) -> Option<(&'static str, &'static str)> {
    let [class, order, _, abi] = bytes(header, 4)?;
    let read = if order == 2 { u16::from_be_bytes } else { u16::from_le_bytes };
    let arch = match (read(bytes(header, 18)?), class) {
        (3, _) => "x86",
        (21, _) => "powerpc64",
        (22, 2) => "s390x",
        (40, _) => "arm",
        (62, _) => "x86_64",
        (183, _) => "aarch64",
        (243, 2) => "riscv64",
        (258, 2) => "loongarch64",
        _ => return None,
    };
    Some((if abi == 9 { "freebsd" } else { "linux" }, arch))
}

fn apple(cpu: u32) -> Option<&'static str> {
    match cpu {
        0x0100_0007 => Some("x86_64"),
        0x0100_000c => Some("aarch64"),
        _ => None,
    }
}

fn bytes<const N: usize>(header: &[u8], at: usize) -> Option<[u8; N]> {
    header.get(at..)?.first_chunk().copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn this_program_is_for_this_platform() {
        assert_eq!(of(&std::env::current_exe().unwrap()).unwrap(), rokade_proto::platform());
    }

    #[test]
    fn headers_of_other_platforms_are_read_and_cut_ones_are_not() {
        let elf = [&b"\x7fELF\x02\x01\x01"[..], &[0; 11], &[183, 0]].concat();
        let pe = [&b"MZ"[..], &[0; 0x3a], &[0x40, 0, 0, 0], b"PE\0\0\x64\x86"].concat();
        let mach = b"\xcf\xfa\xed\xfe\x0c\0\0\x01".to_vec();
        let universal = b"\xca\xfe\xba\xbe\0\0\0\x01\x01\0\0\x07".to_vec();
        for (header, platform) in [
            (elf, ("linux", "aarch64")),
            (pe, ("windows", "x86_64")),
            (mach, ("macos", "aarch64")),
            (universal, ("macos", "x86_64")),
        ] {
            assert_eq!(identify(&header), Some(platform));
            (0..header.len()).for_each(|cut| assert_eq!(identify(&header[..cut]), None));
        }
    }
}
