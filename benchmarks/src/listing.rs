//! Lists of runs from a real `rokade serve` that stores many.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use rokade_proto::{Client, Trust, is_transient, v1};
use tokio::task::JoinSet;

use crate::Args;
use crate::programs::{Programs, json, stdout};
use crate::row::Row;

pub const RUNS: usize = 10_000;
const SUBMITTERS: usize = 20;
const TRIES: usize = 100;

pub fn run(programs: &Programs, args: &Args) -> Result<Vec<Row>> {
    let finished = args.scaled(50);
    let runs = args.scaled(RUNS).max(finished + 1);
    let scratch = programs.scratch()?;
    let data = scratch.path();
    let (_serve, about) = programs.serve(data, "--listen 127.0.0.1:0 --http 127.0.0.1:0")?;
    let [url, pages] = ["url", "http_url"].map(|field| about[field].as_str().unwrap_or_default());
    let token = fs::read_to_string(data.join("admin.token"))?;
    let test = "sprt --base textbook --dev default --nodes 100 --bounds 0,50 --seed 1 --name";
    stdout(&mut programs.rokade(data, &format!("{test} oldest")))?;
    tokio::runtime::Runtime::new()?.block_on(async {
        fill(&Client::new(&url.parse()?, &Trust::System, &token)?, 1, runs - finished - 1).await
    })?;
    // The first page has finished tests, whose figures take the most work.
    for _ in 0..finished {
        stdout(&mut programs.rokade(data, &format!("{test} newer")))?;
    }
    ensure!(json(&mut programs.rokade(data, "show latest"))?["id"] == runs, "runs are missing");

    let command = |words| {
        let list = || stdout(&mut programs.rokade(data, words));
        row(&format!("`rokade {words}`"), runs, list)
    };
    Ok(vec![
        command("runs")?,
        command("runs --json")?,
        command("runs --name oldest")?,
        row("The front page", runs, || get(pages, "/"))?,
        row("`/metrics`", runs, || get(pages, "/metrics"))?,
    ])
}

/// Submits copies of a run, and stops each.
pub async fn fill(client: &Client, id: u64, runs: usize) -> Result<()> {
    let first = client.runs().get_run(v1::RunRequest { id }).await?.into_inner();
    let spec = first.spec.context("no spec")?;
    let mut submitters = JoinSet::new();
    for submitter in 0..SUBMITTERS {
        let (mut client, spec) = (client.runs(), spec.clone());
        submitters.spawn(async move {
            for number in (submitter..runs).step_by(SUBMITTERS) {
                let spec = Some(v1::RunSpec { name: format!("copy {number}"), ..spec.clone() });
                let request =
                    v1::SubmitRunRequest { spec, request_id: number.to_string(), attached: false };
                let mut add = async || {
                    let id = client.submit_run(request.clone()).await?.into_inner().id;
                    client.stop_run(v1::StopRunRequest { id }).await
                };
                while let Err(status) = add().await {
                    ensure!(is_transient(&status), "{status}");
                    tokio::time::sleep(std::time::Duration::from_millis(100)).await;
                }
            }
            Ok(())
        });
    }
    submitters.join_all().await.into_iter().collect()
}

pub fn get(pages: &str, path: &str) -> Result<String> {
    let mut stream = TcpStream::connect(pages.trim_start_matches("http://"))?;
    stream.write_all(format!("GET {path} HTTP/1.0\r\nHost: localhost\r\n\r\n").as_bytes())?;
    let mut page = String::new();
    stream.read_to_string(&mut page)?;
    ensure!(page.starts_with("HTTP/1.0 200"), "{page}");
    Ok(page)
}

fn row(what: &str, runs: usize, mut fetch: impl FnMut() -> Result<String>) -> Result<Row> {
    let time = |_| {
        let started = Instant::now();
        fetch().map(|_| started.elapsed())
    };
    let mut times = (0..TRIES).map(time).collect::<Result<Vec<_>>>()?;
    times.sort();
    let [median, slowest] = [TRIES / 2, TRIES - 1].map(|at| 1e3 * times[at].as_secs_f64());
    let detail = format!("the slowest of {TRIES}; median {median:.0} ms");
    let row = Row::new(format!("{what}, with {runs} runs"), format!("{slowest:.0} ms"), detail);
    Ok(row.cost(median, "ms at the median"))
}
