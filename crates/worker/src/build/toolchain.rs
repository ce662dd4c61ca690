//! What a build gets from the machine: its environment, its compilers and its CPU.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use rokade_engine::Control;

use super::step::Steps;

/// These change what a compiler makes.
const SETTINGS: &str = "CC CXX AR CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH LIBRARY_PATH \
    PKG_CONFIG_PATH SDKROOT DEVELOPER_DIR MACOSX_DEPLOYMENT_TARGET INCLUDE LIB RUSTFLAGS \
    RUSTUP_TOOLCHAIN";

/// These say where tools and caches are, and how to reach the network. Tokens such as
/// `CARGO_REGISTRY_TOKEN` are left out.
const PLACES: &str = "APPDATA LOCALAPPDATA XDG_CACHE_HOME CCACHE_DIR \
    CARGO_HOME CARGO_NET_OFFLINE CARGO_NET_RETRY CARGO_NET_GIT_FETCH_WITH_CLI CARGO_HTTP_PROXY \
    CARGO_HTTP_CAINFO CARGO_HTTP_TIMEOUT CARGO_REGISTRIES_CRATES_IO_PROTOCOL RUSTUP_HOME \
    RUSTUP_DIST_SERVER RUSTUP_UPDATE_ROOT RUSTUP_AUTO_INSTALL GOROOT GOPATH GOCACHE GOPROXY \
    DOTNET_ROOT JAVA_HOME HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy \
    all_proxy no_proxy SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE GIT_SSL_CAINFO NIX_SSL_CERT_FILE";

const COMPILERS: [&str; 7] = ["cc", "c++", "gcc", "g++", "clang", "clang++", "rustc"];
const VERSION_TIME: Duration = Duration::from_secs(20);

/// A build tool, with none of the worker's environment but what it needs.
pub(super) fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    rokade_arena::scrubbed(&mut command);
    let names = SETTINGS.split_whitespace().chain(PLACES.split_whitespace());
    command.envs(names.filter_map(|name| Some((name, env::var_os(name)?))));
    command
}

/// Changes when a build might. A base from before a compiler's upgrade would be an unfair opponent,
/// and one built with `-march=native` on another CPU might not run.
pub(super) fn identity(folder: &Path, control: &Control) -> Vec<String> {
    let version = |compiler: &str| {
        let mut command = command(compiler);
        command.arg("--version").current_dir(folder);
        let answer = Steps::new(VERSION_TIME, control).query(compiler, command);
        answer.map(|(_, version)| version).unwrap_or_default()
    };
    let chosen = ["CC", "CXX"].map(|name| env::var(name).unwrap_or_default());
    let compilers =
        COMPILERS.into_iter().chain(chosen.iter().filter_map(|it| it.split(' ').next()));
    let settings = SETTINGS.split_whitespace().map(|name| env::var(name).unwrap_or_default());
    let cpu = cpu(&fs::read_to_string("/proc/cpuinfo").unwrap_or_default());
    compilers.map(version).chain(settings).chain([rokade_proto::platform(), cpu]).collect()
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
    fn a_cpu_is_known_by_its_model_and_features_and_not_by_its_clock() {
        let core = |mhz, flags| format!("model name\t: Zen\ncpu MHz\t: {mhz}\nflags\t: {flags}\n");
        assert_eq!(cpu(&core(3000, "avx2")), cpu(&(core(2200, "avx2") + &core(4100, "avx2"))));
        assert_ne!(cpu(&core(3000, "avx2")), cpu(&core(3000, "avx2 avx512f")));
    }
}
