//! The same program as `rokade-engine`.

fn main() -> std::process::ExitCode {
    rokade_engine::uci::main(std::env::args().skip(1))
}
