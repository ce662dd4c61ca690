//! Two machines, made of network namespaces, and a cable that is pulled.

use std::process::Command;

use crate::harness::*;

const HUB: &str = "192.0.2.1";

/// Two namespaces that reach each other and nothing else, for as long as this lives.
struct Network([String; 2]);

fn ip(line: &str) {
    Process::start(Command::new("ip").args(line.split(' '))).finish().exits(0);
}

impl Network {
    fn new(name: &str) -> Self {
        let network = Self([0, 1].map(|n| format!("rokade-{name}-{}-{n}", std::process::id())));
        let [hub, far] = &network.0;
        network.0.iter().for_each(|name| ip(&format!("netns add {name}")));
        ip(&format!("-n {hub} link add cable type veth peer name cable netns {far}"));
        for (name, address) in [(hub, HUB), (far, "192.0.2.2")] {
            ip(&format!("-n {name} address add {address}/24 dev cable"));
            ip(&format!("-n {name} link set lo up"));
            ip(&format!("-n {name} link set cable up"));
        }
        network
    }

    fn sites(&self) -> [Site; 2] {
        self.0.each_ref().map(|name| Site::launched_by(&format!("ip netns exec {name}")))
    }

    fn set_cable(&self, state: &str) {
        ip(&format!("-n {} link set cable {state}", self.0[0]));
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        for name in &self.0 {
            let _ = Command::new("ip").args(["netns", "delete", name]).status();
        }
    }
}

#[test]
#[ignore = "needs root and iproute2"]
fn a_run_over_tls_through_a_partition_has_the_games_of_a_calm_one() {
    let network = Network::new("partition");
    let [hub, far] = network.sites();
    let server =
        Server::listening(hub, "0.0.0.0:7433", &format!("--public-host {HUB} --lease-timeout 5"));
    assert_mentions(server.join_line(), &[&format!("https://{HUB}:7433"), "--pin"]);
    let mut worker = far.start(&format!("{} --cores 1", server.join_line()));
    server.submit(&format!("{ENDLESS} {CLOSE}"));
    server.wait_for_progress(1);

    network.set_cable("down");
    worker.wait_for_log("trying again");
    network.set_cable("up");
    server.wait_for_progress(1);
    server.ok("stop 1");
    server.assert_begins_as(1, CLOSE);
}

#[test]
#[ignore = "needs root and iproute2"]
fn plain_text_beyond_loopback_needs_a_flag_on_both_sides() {
    let network = Network::new("plaintext");
    let [hub, far] = network.sites();
    let server =
        Server::listening(hub, "0.0.0.0:7433", &format!("--public-host {HUB} --plaintext"));
    let token = server.create_token("far", "viewer");
    let line = format!("runs --server http://{HUB}:7433 --token {token}");
    far.run(&line).fails(2, &["unencrypted", "--plaintext"]);
    far.ok(&format!("{line} --plaintext"));

    let join = server.join_line();
    far.run(&join.replace("--plaintext", "")).fails(2, &["unencrypted"]);
    far.start(&format!("{join} --cores 1")).wait_for_log("connected");
}

#[test]
#[ignore = "needs root and iproute2"]
fn by_default_another_machine_cannot_connect() {
    let network = Network::new("default");
    let [hub, far] = network.sites();
    let mut serving = hub.start("serve");
    serving.wait_for("its address", |it| it.stdout().contains("127.0.0.1:7433").then_some(()));
    let token = hub.read("data/admin.token");
    far.run(&format!("runs --server http://{HUB}:7433 --plaintext --token {token}"))
        .fails(1, &["refused"]);
}
