//! Which machines a program runs on, from its header.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use object::read::elf::FileHeader;
use object::read::macho::{FatArch, MachHeader, MachOFatFile32};
use object::read::pe::ImageNtHeaders;
use object::{Architecture, Endianness, FileKind, elf, macho, pe};

use crate::{Error, Result};

const HEADER_BYTES: u64 = 4096;

/// As [`rokade_proto::platform`] names it. Empty for a script, which may run anywhere.
pub(super) fn of(path: &Path) -> Result<String> {
    let mut header = Vec::new();
    File::open(path)
        .and_then(|file| file.take(HEADER_BYTES).read_to_end(&mut header))
        .map_err(|error| Error::new(format!("cannot read {}: {error}", path.display())))?;
    let is_batch = path.extension().is_some_and(|end| end == "bat" || end == "cmd");
    if header.starts_with(b"#!") || is_batch {
        return Ok(String::new());
    }
    let (os, arch) = identify(&header).ok_or_else(|| {
        Error::new(
            "it is neither a program for a known CPU nor a script that starts with #!; \
             to play a jar or the like, start it from such a script, and send it with --file",
        )
    })?;
    Ok(format!("{os}-{arch}"))
}

/// Only the first header is read. The kernel runs a program whose section table is damaged, but
/// `object::File` refuses it.
fn identify(header: &[u8]) -> Option<(&'static str, &'static str)> {
    match FileKind::parse(header).ok()? {
        FileKind::Elf32 => unix::<elf::FileHeader32<Endianness>>(header),
        FileKind::Elf64 => unix::<elf::FileHeader64<Endianness>>(header),
        FileKind::Pe32 => windows::<pe::ImageNtHeaders32>(header),
        FileKind::Pe64 => windows::<pe::ImageNtHeaders64>(header),
        FileKind::MachO64 => {
            let header = macho::MachHeader64::<Endianness>::parse(header, 0).ok()?;
            match header.cputype(header.endian().ok()?) {
                macho::CPU_TYPE_X86_64 => Some(("macos", "x86_64")),
                macho::CPU_TYPE_ARM64 => Some(("macos", "aarch64")),
                _ => None,
            }
        }
        // A universal binary, which goes to this machine's kind of CPU if it has code for that.
        FileKind::MachOFat32 => {
            let parts = MachOFatFile32::parse(header).ok()?.arches().iter();
            let all = parts.filter_map(|part| match part.architecture() {
                Architecture::X86_64 => Some("x86_64"),
                Architecture::Aarch64 => Some("aarch64"),
                _ => None,
            });
            Some(("macos", all.min_by_key(|&arch| arch != std::env::consts::ARCH)?))
        }
        _ => None,
    }
}

fn unix<H: FileHeader>(header: &[u8]) -> Option<(&'static str, &'static str)> {
    let header = H::parse(header).ok()?;
    let arch = match (header.e_machine(header.endian().ok()?), header.is_class_64()) {
        (elf::EM_386, _) => "x86",
        (elf::EM_PPC64, _) => "powerpc64",
        (elf::EM_S390, true) => "s390x",
        (elf::EM_ARM, _) => "arm",
        (elf::EM_X86_64, _) => "x86_64",
        (elf::EM_AARCH64, _) => "aarch64",
        (elf::EM_RISCV, true) => "riscv64",
        (elf::EM_LOONGARCH, true) => "loongarch64",
        _ => return None,
    };
    Some((if header.e_ident().os_abi == elf::ELFOSABI_FREEBSD { "freebsd" } else { "linux" }, arch))
}

fn windows<H: ImageNtHeaders>(header: &[u8]) -> Option<(&'static str, &'static str)> {
    let mut at = pe::ImageDosHeader::parse(header).ok()?.nt_headers_offset().into();
    let (headers, _) = H::parse(header, &mut at).ok()?;
    let arch = match headers.file_header().machine.get(object::LittleEndian) {
        pe::IMAGE_FILE_MACHINE_I386 => "x86",
        pe::IMAGE_FILE_MACHINE_AMD64 => "x86_64",
        pe::IMAGE_FILE_MACHINE_ARM64 => "aarch64",
        _ => return None,
    };
    Some(("windows", arch))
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
        let padded = |start: &[&[u8]], length| {
            let mut header = start.concat();
            header.resize(length, 0);
            header
        };
        let elf = padded(&[b"\x7fELF\x02\x01\x01", &[0; 11], &[183, 0]], 64);
        let bsd = padded(&[b"\x7fELF\x01\x01\x01\x09", &[0; 10], &[3, 0]], 52);
        let dos = padded(&[b"MZ", &[0; 0x3a], &[0x40]], 0x40);
        let pe = padded(&[&dos, b"PE\0\0\x64\x86", &[0; 14], &[112, 0, 0, 0, 0x0b, 0x02]], 200);
        let mach = padded(&[b"\xcf\xfa\xed\xfe\x0c\0\0\x01"], 32);
        let universal = padded(&[b"\xca\xfe\xba\xbe\0\0\0\x01\x01\0\0\x07"], 28);
        for (header, platform) in [
            (elf, ("linux", "aarch64")),
            (bsd, ("freebsd", "x86")),
            (pe, ("windows", "x86_64")),
            (mach, ("macos", "aarch64")),
            (universal, ("macos", "x86_64")),
        ] {
            assert_eq!(identify(&header), Some(platform));
            (0..header.len()).for_each(|cut| assert_eq!(identify(&header[..cut]), None));
        }
    }
}
