//! Downloads a Cargo project's locked dependencies for a build that has no network.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use rokade_sandbox::Reach;
use toml::Table;

use super::step::Steps;
use super::toolchain::{self, AUTHORITIES, NETWORK, variables};
use crate::failure::{Context, JobFailure};

/// Fills Cargo's `home` for the project in `folder`, if that or one above it has a lock file.
pub(super) fn download(
    top: &Path,
    folder: &Path,
    home: &Path,
    steps: &Steps<'_>,
) -> Result<(), JobFailure> {
    let is_locked =
        |it: &&Path| ["Cargo.toml", "Cargo.lock"].iter().all(|name| it.join(name).is_file());
    let Some(project) = folder.ancestors().take_while(|it| it.starts_with(top)).find(is_locked)
    else {
        return Ok(());
    };
    let own = own_settings();
    let mirrors: Table = own
        .get_key_value("source")
        .map(|(key, value)| (key.clone(), value.clone()))
        .into_iter()
        .collect();
    let written = fs::create_dir_all(home)
        .and_then(|()| fs::write(home.join("config.toml"), mirrors.to_string()));
    written.context("cannot make a folder for Cargo")?;

    let mut cargo = toolchain::command("cargo");
    // Within the project, its `.cargo` and its `rust-toolchain.toml` could name programs to run.
    cargo.current_dir(home).env("CARGO_HOME", home);
    cargo.args(["fetch", "--locked", "--manifest-path"]).arg(project.join("Cargo.toml"));
    // As variables, these are not left for the build to read.
    let http = own.get("http").and_then(|it| it.as_table()).into_iter().flatten();
    let text =
        |value: &toml::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    cargo.envs(http.map(|(key, value)| {
        (format!("CARGO_HTTP_{}", key.to_uppercase().replace('-', "_")), text(value))
    }));
    cargo.envs([NETWORK, AUTHORITIES].into_iter().flat_map(variables));
    let is_authority = |name: &std::ffi::OsStr| AUTHORITIES.split_whitespace().any(|it| it == name);
    let authorities: Vec<OsString> = cargo
        .get_envs()
        .filter(|(name, _)| is_authority(name))
        .filter_map(|it| Some(it.1?.into()))
        .collect();
    let reach = Reach::download(home).reading([top]).reading(authorities.iter().map(Path::new));
    steps.within(reach).run("cargo fetch", cargo).map(drop)
}

/// Those of the worker's account. Its tokens may be among them.
fn own_settings() -> Table {
    let home = env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cargo")));
    home.and_then(|home| fs::read_to_string(home.join("config.toml")).ok()?.parse().ok())
        .unwrap_or_default()
}
