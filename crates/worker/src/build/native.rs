//! Has compilers build for this machine's CPU, unless a project chooses one itself.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::Path;
use std::{env, fs};

/// As much of Cargo's settings as is searched.
const SETTINGS_BYTES: u64 = 1 << 20;

/// The variables for a build in `folder`. `tools` is a new folder for the stand-ins of compilers.
pub(super) fn variables(
    top: &Path,
    folder: &Path,
    tools: &Path,
) -> io::Result<Vec<(&'static str, OsString)>> {
    let mut variables = if cfg!(unix) { stand_ins(tools)? } else { Vec::new() };
    let folders = folder.ancestors().take_while(|it| it.starts_with(top));
    let mut settings =
        folders.flat_map(|it| ["config.toml", "config"].map(|name| it.join(".cargo").join(name)));
    if !settings.any(|path| names_a_cpu(&path)) {
        // Unlike RUSTFLAGS, this is added to a project's own flags.
        variables.push(("CARGO_BUILD_RUSTFLAGS", "-Ctarget-cpu=native".into()));
    }
    Ok(variables)
}

fn names_a_cpu(path: &Path) -> bool {
    let mut text = String::new();
    let mut read = || fs::File::open(path)?.take(SETTINGS_BYTES).read_to_string(&mut text);
    path.is_file()
        && read().is_ok()
        && ["target-cpu", "target-feature"].iter().any(|it| text.contains(it))
}

/// Scripts that come first on the path, and add the flag. `CFLAGS` would not do: it takes the place
/// of a Makefile's `CFLAGS ?= -O3`, wherever that is.
fn stand_ins(tools: &Path) -> io::Result<Vec<(&'static str, OsString)>> {
    // Fused arithmetic rounds differently, so it could change a bench from one worker to the next.
    let flags = match env::consts::ARCH {
        "x86_64" => "-march=native -ffp-contract=off",
        "aarch64" => "-mcpu=native",
        _ => return Ok(Vec::new()),
    };
    let script = format!(
        r#"#!/bin/sh
PATH=$PLAIN_PATH
for word; do
    case $word in
    -march=* | -mcpu=* | -msse* | -mavx* | -mbmi* | -mfma | -m32 | -arch | -target | --target=*) exec "${{0##*/}}" "$@" ;;
    esac
done
exec "${{0##*/}}" {flags} "$@"
"#
    );
    let plain = env::var_os("PATH").unwrap_or_default();
    let Ok(path) = env::join_paths([tools.to_owned()].into_iter().chain(env::split_paths(&plain)))
    else {
        return Ok(Vec::new());
    };
    fs::create_dir(tools)?;
    for name in super::toolchain::C_COMPILERS.into_iter().filter(|name| which::which(name).is_ok())
    {
        io::Write::write_all(
            &mut super::archive::create(&tools.join(name), true)?,
            script.as_bytes(),
        )?;
    }
    Ok(vec![("PATH", path), ("PLAIN_PATH", plain)])
}
