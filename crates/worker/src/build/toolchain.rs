//! What a build gets from the machine: its environment, its compilers and its CPU.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, fs, thread};

use rokade_engine::Control;
use rokade_runs::{Compiler, ExternalEngine, Program};

use super::step::Steps;

/// These change what a compiler makes.
const SETTINGS: &str = "CC CXX AR CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH LIBRARY_PATH \
    PKG_CONFIG_PATH SDKROOT DEVELOPER_DIR MACOSX_DEPLOYMENT_TARGET INCLUDE LIB RUSTFLAGS \
    RUSTUP_TOOLCHAIN";

/// These say where tools are.
const PLACES: &str = "RUSTUP_HOME GOROOT DOTNET_ROOT JAVA_HOME CARGO_REGISTRIES_CRATES_IO_PROTOCOL";
/// These say where caches are, which a sandbox does not show.
const CACHES: &str = "APPDATA LOCALAPPDATA XDG_CACHE_HOME CCACHE_DIR CARGO_HOME GOPATH GOCACHE";
/// These say how to reach the network, and may hold a proxy's password. Tokens such as
/// `CARGO_REGISTRY_TOKEN` are left out.
pub(super) const NETWORK: &str = "CARGO_NET_OFFLINE CARGO_NET_RETRY CARGO_NET_GIT_FETCH_WITH_CLI \
    CARGO_HTTP_PROXY CARGO_HTTP_TIMEOUT RUSTUP_DIST_SERVER RUSTUP_UPDATE_ROOT RUSTUP_AUTO_INSTALL \
    GOPROXY HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy";
/// These name the authorities that it trusts there.
pub(super) const AUTHORITIES: &str =
    "CARGO_HTTP_CAINFO SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE GIT_SSL_CAINFO NIX_SSL_CERT_FILE";

pub(super) const C_COMPILERS: [&str; 6] = ["cc", "c++", "gcc", "g++", "clang", "clang++"];
const VERSION_TIME: Duration = Duration::from_secs(20);

/// A build tool, with none of the worker's environment but what it needs.
pub(super) fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    rokade_arena::scrubbed(&mut command);
    if rokade_sandbox::is_on() {
        // A sandbox has another home.
        command.envs(env::home_dir().map(|home| ("RUSTUP_HOME", home.join(".rustup"))));
        command.env("RUSTUP_AUTO_INSTALL", "0");
    } else {
        command.envs([CACHES, NETWORK, AUTHORITIES].into_iter().flat_map(variables));
    }
    command.envs([SETTINGS, PLACES].into_iter().flat_map(variables));
    command
}

/// Those of these names that are set.
pub(super) fn variables(names: &str) -> impl Iterator<Item = (&str, OsString)> {
    names.split_whitespace().filter_map(|name| Some((name, env::var_os(name)?)))
}

/// The compilers that a run can ask for, as far as they are installed. It asks them once.
pub(crate) fn compilers() -> &'static [Compiler] {
    static FOUND: OnceLock<Vec<Compiler>> = OnceLock::new();
    let ask = |name: &str| {
        let mut command = command(name);
        command.arg(if ["go", "zig"].contains(&name) { "version" } else { "--version" });
        // In a project's folder, rustup would choose that project's version.
        command.current_dir(env::temp_dir().ancestors().last()?);
        let said = Steps::trusted(VERSION_TIME, &Control::default()).run(name, command).ok()?.log;
        // Apple's `gcc` is another name for its clang.
        let is_itself = !name.starts_with('g') || !said.contains("clang");
        Some(Compiler { name: name.to_owned(), version: version(&said).filter(|_| is_itself)? })
    };
    FOUND.get_or_init(|| {
        let installed =
            rokade_runs::COMPILERS.into_iter().filter(|name| which::which(name).is_ok());
        thread::scope(|scope| {
            let asking: Vec<_> = installed
                .map(|name| thread::Builder::new().spawn_scoped(scope, move || ask(name)))
                .collect();
            asking.into_iter().filter_map(|thread| thread.ok()?.join().ok()?).collect()
        })
    })
}

/// Has a source built with the first of a run's compilers that is here.
pub(crate) fn choose_compiler(engine: &mut ExternalEngine, wanted: &[Compiler]) {
    if let Program::Source(source) = &mut engine.program {
        source.compiler =
            wanted.iter().find(|it| it.is_among(compilers())).map(|it| it.name.clone());
    }
}

/// The first number outside brackets, in which packagers put their own.
fn version(said: &str) -> Option<Vec<u32>> {
    let outside: String =
        said.split('(').map(|part| part.split_once(')').map_or(part, |it| it.1)).collect();
    let mut words = outside.split_whitespace().map(|word| word.trim_start_matches("go"));
    let word = words.find(|word| word.starts_with(|c: char| c.is_ascii_digit()))?;
    let number = word.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
    Some(number.split('.').map_while(|part| part.parse().ok()).take(4).collect())
}

/// Changes when a build might. A base from before a compiler's upgrade would be an unfair opponent,
/// and one built with `-march=native` on another CPU might not run.
pub(super) fn identity(folder: &Path, control: &Control) -> Vec<String> {
    let version = |compiler: &str| {
        let mut command = command(compiler);
        command.arg("--version").current_dir(folder);
        let answer = Steps::trusted(VERSION_TIME, control).query(compiler, command);
        answer.map(|(_, version)| version).unwrap_or_default()
    };
    let chosen = ["CC", "CXX"].map(|name| env::var(name).unwrap_or_default());
    let compilers = C_COMPILERS
        .into_iter()
        .chain(["rustc"])
        .chain(chosen.iter().filter_map(|it| it.split(' ').next()));
    let settings = SETTINGS.split_whitespace().map(|name| env::var(name).unwrap_or_default());
    let cpu = cpu(&fs::read_to_string("/proc/cpuinfo").unwrap_or_default());
    compilers
        .map(version)
        .chain(settings)
        .chain([rokade_proto::platform(), cpu])
        .chain(crate::cpu::flags())
        .collect()
}

/// The lines that tell one kind of CPU from another.
fn cpu(cpuinfo: &str) -> String {
    let telling = ["model name", "flags", "Features", "CPU implementer", "CPU part", "isa"];
    let lines = cpuinfo.lines().filter(|line| telling.iter().any(|name| line.starts_with(name)));
    lines.collect::<BTreeSet<_>>().into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compilers_version_is_told_from_its_packagers() {
        for (said, expected) in [
            ("g++ (Ubuntu 11.4.0-1ubuntu1~22.04) 11.4.0\nCopyright (C) 2021", &[11, 4, 0][..]),
            ("gcc.exe (Rev3, Built by MSYS2 project) 13.2.0", &[13, 2, 0]),
            ("x86_64-w64-mingw32-gcc (GCC) 12-win32", &[12]),
            ("Ubuntu clang version 14.0.0-1ubuntu1.1", &[14, 0, 0]),
            ("cargo 1.81.0-nightly (a1f47ec3f 2024-06-15)", &[1, 81, 0]),
            ("go version go1.22.1 linux/amd64", &[1, 22, 1]),
        ] {
            assert_eq!(version(said).unwrap(), expected, "{said}");
        }
    }

    #[test]
    fn a_cpu_is_known_by_its_model_and_features_and_not_by_its_clock() {
        let core = |mhz, flags| format!("model name\t: Zen\ncpu MHz\t: {mhz}\nflags\t: {flags}\n");
        assert_eq!(cpu(&core(3000, "avx2")), cpu(&(core(2200, "avx2") + &core(4100, "avx2"))));
        assert_ne!(cpu(&core(3000, "avx2")), cpu(&core(3000, "avx2 avx512f")));
    }
}
