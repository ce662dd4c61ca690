use std::env;
use std::process::Command;

/// What programs need to find their libraries, tools and temporary folder.
const ALLOWED: &[&str] = &[
    "PATH",
    "HOME",
    "USER",
    "LOGNAME",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "TZ",
    "TMPDIR",
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
    "CUDA_VISIBLE_DEVICES",
    // Windows
    "SYSTEMROOT",
    "WINDIR",
    "COMSPEC",
    "PATHEXT",
    "TEMP",
    "TMP",
    "USERPROFILE",
    "SYSTEMDRIVE",
    "PROGRAMDATA",
    "PROGRAMFILES",
    "PROGRAMFILES(X86)",
    // Makefiles tell Windows and its CPU by these.
    "OS",
    "MSYSTEM",
    "NUMBER_OF_PROCESSORS",
    "PROCESSOR_ARCHITECTURE",
];

/// Clears a command's environment but for a few harmless variables such as `PATH` and `HOME`, so
/// that no token reaches the program. Variables of its own must be added afterwards.
pub fn scrubbed(command: &mut Command) -> &mut Command {
    command.env_clear().envs(ALLOWED.iter().filter_map(|name| Some((name, env::var_os(name)?))))
}
