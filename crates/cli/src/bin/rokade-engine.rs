//! The embedded engine over UCI.

fn main() -> std::process::ExitCode {
    let args = std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned());
    rokade_engine::uci::main(args)
}
