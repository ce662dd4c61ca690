//! The engine over the Universal Chess Interface.
//!
//! One thread reads commands, searches and writes, so a short search costs one read and one write.
//! Only during a long one does a second thread wait for input on its behalf.

mod go;
mod input;
mod options;
mod position;
mod session;
mod thinking;

use std::{
    io::{self, Read, Write},
    process::ExitCode,
};

const NAME: &str = concat!("Rokade ", env!("CARGO_PKG_VERSION"));
const USAGE: &str = "\
Usage: rokade-engine                    speak UCI on standard input and output
       rokade-engine bench [THREADS]    search fixed positions; print nodes and speed
       rokade-engine --version";

/// The `rokade-engine` program. `args` are the arguments after the program's name.
pub fn main(args: impl Iterator<Item = String>) -> ExitCode {
    let args: Vec<_> = args.collect();
    let args: Vec<_> = args.iter().map(String::as_str).collect();
    let print = |text: &str| writeln!(io::stdout(), "{text}");
    let bench =
        |threads| print(&crate::bench(threads, None).map_err(io::Error::other)?.to_string());
    let outcome = match args[..] {
        [] => Some(run(io::stdin(), io::stdout())),
        ["bench"] => Some(bench(1)),
        ["bench", threads] | ["bench", "--threads", threads] => {
            threads.parse().ok().filter(|n| (1..=crate::MAX_THREADS).contains(n)).map(bench)
        }
        ["--version" | "-V"] => Some(print(concat!("rokade-engine ", env!("CARGO_PKG_VERSION")))),
        ["--help" | "-h"] => Some(print(USAGE)),
        _ => None,
    };
    match outcome {
        Some(Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => {
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
        Some(_) => ExitCode::SUCCESS,
        None => {
            let _ = writeln!(io::stderr(), "{USAGE}");
            ExitCode::from(2)
        }
    }
}

/// Speaks UCI until `quit` or the end of `input`. A command that makes no sense gets an
/// `info string`; only a failure to write, or to make the first engine, is an error.
///
/// ```
/// let mut output = Vec::new();
/// rokade_engine::uci::run(&b"position fen 7k/8/6K1/8/8/8/8/R7 w - -\ngo depth 2"[..], &mut output)?;
/// assert!(output.ends_with(b"bestmove a1a8\n"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn run(input: impl Read + Send + 'static, mut output: impl Write) -> io::Result<()> {
    session::Session::new(input::Input::new(Box::new(input)), &mut output)?.run()
}

/// The first word of a text, and the rest from its next word on.
fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_ascii_start();
    let end = text.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(text.len());
    (&text[..end], text[end..].trim_ascii_start())
}

/// The command of a line and its arguments. As UCI asks, unknown words before it are skipped.
fn split_command(mut line: &str) -> Option<(&str, &str)> {
    const COMMANDS: [&str; 12] = [
        "position",
        "go",
        "isready",
        "ucinewgame",
        "stop",
        "ponderhit",
        "quit",
        "uci",
        "setoption",
        "debug",
        "register",
        "bench",
    ];
    while !line.is_empty() {
        let (word, rest) = split_word(line);
        if COMMANDS.contains(&word) {
            return Some((word, rest));
        }
        line = rest;
    }
    None
}
