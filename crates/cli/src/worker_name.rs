//! The name of a worker that was given none.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rokade_coordinator::DataFolder;

use crate::machine;

/// Where the workers of this machine keep their names and their cache.
pub(crate) fn worker_home(folder: &DataFolder) -> PathBuf {
    folder.path().join("worker")
}

/// A name of this folder that no running worker holds. The file holds it from now on.
pub(crate) fn free_name(home: Option<&Path>) -> (String, Option<File>) {
    // Host names alone are not unique, and workers of one name are quarantined as one.
    let fresh = format!("{}-{:06x}", machine::host_name(), getrandom::u32().unwrap_or(0) >> 8);
    let claim = |home: &Path| -> io::Result<(String, Option<File>)> {
        fs::create_dir_all(home)?;
        for number in 1..=4096 {
            let path = home.join(format!("{}-{number}.name", machine::host_name()));
            let mut file = File::options().read(true).append(true).create(true).open(path)?;
            if file.try_lock().is_ok() {
                let mut name = io::read_to_string(&file)?.trim().to_owned();
                if name.is_empty() {
                    file.write_all(fresh.as_bytes())?;
                    name.clone_from(&fresh);
                }
                return Ok((name, Some(file)));
            }
        }
        Err(io::ErrorKind::ResourceBusy.into())
    };
    home.and_then(|home| claim(home).ok()).unwrap_or((fresh, None))
}
