//! An option's value that names places on the workers, such as the list that `SyzygyPath` takes.

use std::path::Path;

use rokade_arena::Syzygy;

use super::options::AS_TEXT;
use super::{Origin, Uploads};
use crate::{Error, Result};

/// The value for the engine. One that cannot find a file may play on without it, and so spoil a
/// test in silence.
pub(super) fn check(name: &str, value: &str, origin: &Origin, uploads: &Uploads) -> Result<String> {
    let is_one = origin.path(value).exists();
    let mut places = Vec::new();
    for given in if is_one { vec![value] } else { Syzygy::split_folders(value) } {
        let here = origin.path(given);
        let is_at_home = Path::new(given).starts_with("~") && here.is_absolute();
        let has_root = given.starts_with('/') || is_of_windows(given);
        if has_root && !here.exists() {
            uploads.warn(format!("{name} names {given}, which is not here; the workers need it"));
        } else if !here.exists() {
            return Err(Error::usage(format!(
                "there is no file or folder {}; if the value is no path, but a built-in network's \
                 name or a URL, write {name}={AS_TEXT}{value}",
                here.display()
            )));
        } else if !has_root && !is_at_home {
            uploads.warn(format!(
                "{name} names {given}, which is not sent; send it with --file, or give the absolute path that it has on the workers"
            ));
        }
        places.push(if is_at_home {
            here.to_string_lossy().into_owned()
        } else {
            given.to_owned()
        });
    }
    Ok(places.join(separator(name, value, &places)))
}

/// Syzygy probers take the separator of their system. UCI's own `NalimovPath` has `;` on any.
fn separator(name: &str, value: &str, places: &[String]) -> &'static str {
    let is_syzygy = name.to_ascii_lowercase().contains("syzygy");
    let is_unix = is_syzygy && places.iter().all(|place| place.starts_with('/'));
    let has_windows = places.iter().any(|place| is_of_windows(place));
    if has_windows || value.contains(';') && !is_unix { ";" } else { ":" }
}

fn is_of_windows(path: &str) -> bool {
    matches!(path.as_bytes(), [b'\\', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', b'\\' | b'/', ..])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::programs::ThisMachine;

    #[test]
    fn a_list_of_folders_reaches_the_engine_as_its_system_writes_it() {
        let uploads = Uploads::new(Box::new(ThisMachine { tell: drop, downloads: None }));
        for (name, given, passed) in [
            ("SyzygyPath", r"C:\my tables\345;D:\6", r"C:\my tables\345;D:\6"),
            ("SyzygyPath", "c:/tb", "c:/tb"),
            ("SyzygyPath", r"\\nas\tb:D:\6", r"\\nas\tb;D:\6"),
            ("SyzygyPath", "/no/345:/no/6", "/no/345:/no/6"),
            ("SyzygyPath", "/no/345;/no/6", "/no/345:/no/6"),
            ("NalimovPath", "/no/345;/no/6", "/no/345;/no/6"),
        ] {
            assert_eq!(check(name, given, &Origin::default(), &uploads).unwrap(), passed);
        }
        let error = check("SyzygyPath", r"C:\tb;tb\6", &Origin::default(), &uploads).unwrap_err();
        assert!(error.message.starts_with(r"there is no file or folder tb\6;"), "{error}");
    }
}
