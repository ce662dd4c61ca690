//! Where a machine keeps its programs and libraries.

use std::path::{Path, PathBuf};
use std::{env, fs};

const PROGRAMS: &str = "/usr /bin /sbin /lib /lib32 /lib64 /libx32 /nix/store /gnu/store \
    /sys/devices/system/cpu /sys/devices/system/node /sys/kernel/mm/transparent_hugepage";

/// The rest of `/etc` may hold secrets. A name stands for all that start with it.
const SETTINGS: &str = "alternatives clang crypto-policies java ld.so. ld-musl locale. localtime \
    mono nsswitch.conf OpenCL os-release python timezone vulkan";
/// Who owns a file. Their neighbours of longer names are copies.
const ACCOUNTS: &str = "/etc/passwd /etc/group";

pub(crate) const NETWORK: &str = "/etc/hosts /etc/resolv.conf /etc/host.conf /etc/gai.conf \
    /etc/ssl/certs /etc/ssl/cert.pem /etc/ssl/openssl.cnf /etc/ca-certificates /etc/pki/ca-trust \
    /etc/pki/tls/certs /etc/pki/tls/cert.pem";

/// Variables that list folders of programs, libraries or headers.
const PLACES: &str = "PATH LD_LIBRARY_PATH LIBRARY_PATH CPATH PKG_CONFIG_PATH RUSTUP_HOME JAVA_HOME \
    GOROOT DOTNET_ROOT";

/// Tools that may be installed anywhere, with their parts in the folders beside theirs.
const TOOLS: &str = "cc c++ gcc g++ clang clang++ make cmake cargo rustc go java python3 node nim";
const PARTS: &str = "bin lib lib64 libexec include conf pkg src";

/// Where the managers of toolchains keep them, in the home folder.
const MANAGERS: &str = ".rustup .pyenv .asdf/installs .local/share/mise/installs";

const DEVICES: &str = "/dev/null /dev/zero /dev/full /dev/random /dev/urandom";
const GRAPHICS: &str = "nvidia dri kfd dxg";

pub(crate) fn paths(list: &'static str) -> impl Iterator<Item = PathBuf> {
    list.split_whitespace().map(PathBuf::from)
}

/// The system and the toolchain.
pub(crate) fn readable(hidden: &[PathBuf]) -> Vec<PathBuf> {
    let values = PLACES.split_whitespace().filter_map(env::var_os);
    let mut toolchain: Vec<_> =
        values.flat_map(|it| env::split_paths(&it).collect::<Vec<_>>()).collect();
    let chosen = ["CC", "CXX"].map(|name| env::var(name).unwrap_or_default());
    let tools = chosen.iter().flat_map(|it| it.split_whitespace()).chain(TOOLS.split_whitespace());
    for tool in tools.filter_map(|tool| which::which(tool).ok()) {
        let real = tool.canonicalize().unwrap_or_default();
        let prefix = real.parent().filter(|it| it.ends_with("bin")).and_then(Path::parent);
        toolchain.extend(prefix.into_iter().flat_map(|it| paths(PARTS).map(|part| it.join(part))));
        toolchain.push(tool);
    }
    let home = env::home_dir();
    toolchain.extend(home.iter().flat_map(|home| paths(MANAGERS).map(|it| home.join(it))));
    // A variable may well name the home folder, or the one in which the worker was started.
    let private: Vec<_> = home
        .iter()
        .chain(hidden)
        .cloned()
        .chain(env::current_dir())
        .chain([env::temp_dir()])
        .collect();
    let private: Vec<_> = private.iter().filter_map(|it| it.canonicalize().ok()).collect();
    toolchain.retain(|path| {
        path.is_absolute()
            && path.canonicalize().is_ok_and(|real| !private.iter().any(|it| it.starts_with(&real)))
    });
    paths(PROGRAMS)
        .chain(paths(ACCOUNTS))
        .chain(starting_with("/etc", SETTINGS))
        .chain(toolchain)
        .collect()
}

pub(crate) fn devices(gpu: bool) -> Vec<PathBuf> {
    paths(DEVICES).chain(if gpu { starting_with("/dev", GRAPHICS) } else { Vec::new() }).collect()
}

fn starting_with(folder: &str, starts: &str) -> Vec<PathBuf> {
    let is_wanted = |entry: &fs::DirEntry| {
        starts
            .split_whitespace()
            .any(|start| entry.file_name().to_string_lossy().starts_with(start))
    };
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter(is_wanted)
        .map(|it| it.path())
        .collect()
}
