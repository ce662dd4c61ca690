//! Writes the PEXT attack table: too slow for constant evaluation, and not worth a wait at start-up.

#[path = "src/attacks/rays.rs"]
mod rays;

use std::{env, fs, path::Path};

/// Gathers the bits of `value` that `mask` selects, as the PEXT instruction does.
fn extract(value: u64, mask: u64) -> u16 {
    let selected = (0..64).filter(|bit| mask >> bit & 1 == 1);
    selected.enumerate().map(|(place, bit)| ((value >> bit & 1) as u16) << place).sum()
}

fn main() {
    println!("cargo::rerun-if-changed=src/attacks/rays.rs");
    let mut table = Vec::new();
    for directions in [rays::BISHOP, rays::ROOK] {
        for square in 0..64 {
            let mask = rays::blockers(square, &directions);
            let reach = rays::slide(square, &directions, 0);
            // Subsets come in increasing order, which is the order of their PEXT indices.
            let mut occupied = 0u64;
            loop {
                let attacks = rays::slide(square, &directions, occupied);
                table.extend(extract(attacks, reach).to_le_bytes());
                occupied = occupied.wrapping_sub(mask) & mask;
                if occupied == 0 {
                    break;
                }
            }
        }
    }
    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join("pext.bin"), table).expect("OUT_DIR is writable");
}
