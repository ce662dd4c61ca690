//! Lists, filters and pages of a real `rokade serve` that stores many runs and very many games.

use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use rokade_proto::{Client, Trust};

use crate::listing::{RUNS, fill, get};
use crate::programs::{Programs, Running, json, number, stdout};
use crate::row::Row;
use crate::{Args, usage};

const TRIES: usize = 30;
/// All the games are run 1's, which is the worst case. A filter that finds nothing reads the most.
const COMMANDS: [&str; 9] = [
    "runs",
    "runs --json",
    "runs --verdict accepted",
    "runs --user nobody",
    "runs --engine repository",
    "runs --branch change",
    "show 1",
    "pgn 1 --ending crash",
    "pgn 1 --result draw",
];
const PAGES: [&str; 15] = [
    "/",
    "/?verdict=rejected",
    "/?name=nothing&engine=rokade&user=admin",
    "/?branch=change",
    "/runs/1",
    "/runs/1/games",
    "/runs/1/games?result=loss&worker=simulated-7",
    "/runs/1/games?ending=forfeit",
    "/runs/1/games?ending=stalemate",
    "/runs/1/games/LAST.2",
    "/runs/3",
    "/runs/3/diff",
    "/runs/4",
    "/workers",
    "/baseline",
];

pub fn run(programs: &Programs, args: &Args) -> Result<Vec<Row>> {
    let data = super::stored_games(programs, &args.load, args.scaled(args.load.games as usize))?;
    let data = data.path();
    let runs = add_runs(programs, data, args.scaled(RUNS))?;

    // A new process, so that the first try finds nothing in its memory.
    let (serve, about) = programs.serve(data, "--listen 127.0.0.1:0 --http 127.0.0.1:0")?;
    let pages = about["http_url"].as_str().context("no pages")?;
    let listed = json(&mut programs.rokade(data, "runs --kind match"))?;
    let pairs = number(&listed[0], "pairs")? as u64;
    let mut rows =
        vec![Row::new("Stored", format!("{runs} runs"), format!("and {} games", 2 * pairs))];
    for path in PAGES.map(|path| path.replace("LAST", &(pairs - 1).to_string())) {
        rows.push(timed(&path, || get(pages, &path))?);
    }
    for words in COMMANDS {
        rows.push(timed(&format!("rokade {words}"), || stdout(&mut programs.rokade(data, words)))?);
    }
    for filter in ["--worker simulated-7", "--result loss"] {
        rows.push(streamed(programs.rokade(data, &format!("pgn 1 {filter}")), filter, &serve)?);
    }
    Ok(rows)
}

/// Run 2 is a finished test, run 3 one of two commits, and run 4 a batch. Gives the number of runs.
fn add_runs(programs: &Programs, data: &Path, runs: usize) -> Result<u64> {
    let (_serve, about) = programs.serve(data, "--listen 127.0.0.1:0")?;
    let rokade = |words: &str| stdout(&mut programs.rokade(data, words));
    let test = "sprt --base textbook --dev default --nodes 100 --bounds 0,50 --seed 1";
    rokade(test)?;
    let source = repository(&data.join("repository"))?;
    let mut of_commits = programs.rokade(data, "sprt --detach");
    of_commits.arg(format!("--dev=git:{source}#change")).arg(format!("--base=git:{source}#main"));
    stdout(of_commits.env("PATH", std::env::var_os("PATH").unwrap_or_default()))?;
    let changes: String =
        (100..300).map(|value| format!(" --change material.knight.mg={value}")).collect();
    rokade(&format!("batch --base textbook --nodes 20 --max-pairs 8 --no-verify{changes}"))?;
    let (url, token) =
        (about["url"].as_str().context("no url")?, fs::read_to_string(data.join("admin.token"))?);
    tokio::runtime::Runtime::new()?.block_on(async {
        fill(&Client::new(&url.parse()?, &Trust::System, &token)?, 2, runs).await
    })?;
    // The first page has finished tests, whose figures take the most work.
    (0..50).try_for_each(|_| rokade(test).map(drop))?;
    Ok(number(&json(&mut programs.rokade(data, "show latest"))?, "id")? as u64)
}

/// Of 100 files and a megabyte, as a large engine has. Its branch changes a line in ten of them.
fn repository(folder: &Path) -> Result<String> {
    fs::create_dir(folder)?;
    let git = |words: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]);
        stdout(git.args(words.split(' ')).current_dir(folder))
    };
    git("init --initial-branch=main")?;
    for (branch, files) in [("main", 100), ("change", 10)] {
        for file in 0..files {
            let line = |line| {
                format!("int value_{file}_{line} = {};\n", if line == 200 { branch } else { "0" })
            };
            fs::write(folder.join(format!("{file}.c")), (0..450).map(line).collect::<String>())?;
        }
        for words in [&format!("checkout -B {branch}"), "add .", "commit --message=Values"] {
            git(words)?;
        }
    }
    Ok(folder.display().to_string())
}

fn timed(what: &str, mut fetch: impl FnMut() -> Result<String>) -> Result<Row> {
    let time = |_| {
        let started = Instant::now();
        fetch().map(|_| 1e3 * started.elapsed().as_secs_f64())
    };
    let mut times = (0..TRIES).map(time).collect::<Result<Vec<_>>>()?;
    let first = times[0];
    times.sort_by(f64::total_cmp);
    let detail = format!("first {first:.0} ms, median {:.0} ms", times[TRIES / 2]);
    Ok(Row::new(format!("`{what}`"), format!("{:.0} ms", times[TRIES - 1]), detail))
}

/// The most memory that a command and the coordinator have while the command writes its games.
fn streamed(mut command: Command, filter: &str, serve: &Running) -> Result<Row> {
    let (started, mut pgn) = (Instant::now(), Running(command.stdout(Stdio::piped()).spawn()?));
    let mut output = pgn.0.stdout.take().context("no stdout")?;
    let (mut bytes, mut peaks) = (0, [0.0_f64; 2]);
    while let count @ 1.. = io::copy(&mut output.by_ref().take(1 << 20), &mut io::sink())? {
        bytes += count;
        for (peak, process) in peaks.iter_mut().zip([&pgn, serve]) {
            // A process that has ended has no figure.
            *peak = peak.max(usage::memory(process.0.id(), "VmRSS").unwrap_or(0.0));
        }
    }
    ensure!(pgn.0.wait()?.success() && bytes > 0, "`pgn {filter}` failed");
    let [own, coordinator] = peaks;
    let detail = format!(
        "the coordinator {coordinator:.0} MiB; {} MiB of PGN in {:.1} s",
        bytes >> 20,
        started.elapsed().as_secs_f64()
    );
    Ok(Row::new(format!("Memory of `rokade pgn 1 {filter}`"), format!("{own:.0} MiB"), detail))
}
