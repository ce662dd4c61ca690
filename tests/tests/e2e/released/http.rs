//! The pages' routes and the metrics.

use super::Facts;
use crate::harness::*;

const PATHS: &str = "/ /?name=a&user=a&state=running&kind=sprt&before=9 /?state=bogus /runs/1 \
    /runs/latest /runs/1/games.pgn /runs/99 /workers /baseline /metrics /style.css /live.js \
    /icon.svg /missing";

#[test]
fn every_route_and_metric_is_still_there() {
    let server = Server::with_pages("");
    // An active test with some pairs has every metric of a run.
    let worker = server.start_worker("one");
    server.wait(server.submit(&format!("sprt {CLOSE} --max-pairs 12")));
    drop(worker);
    server.submit("extend 1 --pairs 100");

    let mut routes = Facts::default();
    let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
    let agent = ureq::Agent::from(config.build());
    for path in PATHS.split_whitespace() {
        let response = agent.get(server.page_url(path)).call().unwrap();
        routes.add(path, [response.status().as_str()]);
        routes.add(path, response.body().mime_type().filter(|_| response.status().is_success()));
    }
    routes.assert_keep("routes");

    let mut metrics = Facts::default();
    for line in server.page("/metrics").lines() {
        if let Some((name, kind)) = line.strip_prefix("# TYPE ").and_then(|it| it.split_once(' ')) {
            metrics.add(name, [kind]);
        } else if let Some((name, labels)) = line.split_once('{').filter(|_| !line.starts_with('#'))
        {
            let labels = labels.split([',', '}']).filter_map(|label| label.split_once('='));
            metrics.add(
                name,
                labels.map(|(label, value)| match label {
                    "state" | "kind" => format!("{label}={value}"),
                    _ => format!("{label}="),
                }),
            );
        }
    }
    metrics.assert_keep("metrics");
}
