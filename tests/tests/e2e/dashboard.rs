//! The dashboard in a real terminal.

use std::process::Command;

use crate::harness::*;

/// A tmux server of its own, with one shell.
struct Tmux<'a>(&'a Site);

impl<'a> Tmux<'a> {
    fn start(site: &'a Site) -> Self {
        let tmux = Self(site);
        tmux.run(&["new-session", "-d", "-x", "80", "-y", "24", "sh"]);
        tmux
    }

    fn command(&self) -> Command {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.path("tmux"));
        tmux.env("ROKADE_DATA", self.0.path("data")).env("ROKADE", binary("rokade"));
        tmux.env("LANG", "C.UTF-8").env_remove("NO_COLOR").current_dir(self.0.path(""));
        tmux
    }

    #[track_caller]
    fn run(&self, words: &[&str]) -> String {
        Process::start(self.command().args(words)).finish().exits(0).stdout
    }

    fn keys(&self, keys: &[&str]) {
        self.run(&[&["send-keys"], keys].concat());
    }

    #[track_caller]
    fn wait_for(&self, words: &str) -> String {
        wait_for(words, || Some(self.run(&["capture-pane", "-p"])).filter(|it| it.contains(words)))
    }

    fn has_colour(&self) -> bool {
        let screen = self.run(&["capture-pane", "-p", "-e"]);
        ["\x1b[36m", "\x1b[38;5;6m"].iter().any(|cyan| screen.contains(cyan))
    }

    /// Starts the dashboard in a way that tells how it left the terminal.
    fn watch(&self, settings: &str, words: &str) {
        let line = format!(
            "clear; a=$(stty -g); {settings} sh -c 'echo $$ >pid; exec $ROKADE watch {words}'; \
             echo status $? $([ $a = $(stty -g) ] && echo restored)"
        );
        self.keys(&[&line, "Enter"]);
        self.wait_for("q quit");
    }

    #[track_caller]
    fn assert_restored(&self, status: i32) {
        self.wait_for(&format!("status {status} restored"));
        assert_eq!(self.run(&["display", "-p", "#{alternate_on} #{cursor_flag}"]), "0 1\n");
    }
}

impl Drop for Tmux<'_> {
    fn drop(&mut self) {
        let _ = self.command().arg("kill-server").status();
    }
}

#[test]
#[ignore = "needs tmux"]
fn it_steers_a_live_run_through_a_restart_and_a_resize() {
    let (mut server, desk) = (Server::new(), Site::new());
    let _worker = server.start_worker("lab-1");
    server.submit(&format!("sprt {CLOSE} --bounds 0,0.01 --name knights"));
    let (tmux, token) = (Tmux::start(&desk), server.create_token("ada", "admin"));
    tmux.watch("", &format!("--server {} --token {token}", server.url));
    assert_mentions(&tmux.wait_for(" left"), &["1 worker", "running", "knights", "LLR"]);
    assert!(tmux.has_colour());
    tmux.keys(&["Enter"]);
    assert_mentions(&tmux.wait_for("lab-1"), &["Pairs by score", "material.knight.mg"]);

    server.process.kill();
    tmux.wait_for("Reconnecting");
    server.restart();
    tmux.wait_for("healthy");
    tmux.run(&["resize-window", "-x", "140", "-y", "40"]);
    assert_eq!(tmux.wait_for(&server.url).lines().count(), 40);

    for (keys, state) in
        [(&["s", "n", "p"][..], "paused"), (&["r"], "running"), (&["s", "y"], "stopped")]
    {
        tmux.keys(keys);
        tmux.wait_for(&format!("Run 1 {state}"));
        assert_eq!(server.show(1)["state"], state);
    }
    server.ok("delete 1");
    tmux.wait_for("No runs yet");
    server.ok("token revoke ada");
    tmux.assert_restored(1);
    tmux.wait_for("revoked");
}

#[test]
#[ignore = "needs tmux"]
fn it_honours_no_color_and_restores_the_terminal_on_any_exit() {
    let site = Site::new();
    site.play(&format!("match --pairs 2 {CLOSE}"));
    let tmux = Tmux::start(&site);
    for key in ["q", "C-c"] {
        tmux.watch("NO_COLOR=1", "");
        assert!(!tmux.has_colour());
        tmux.keys(&[key]);
        tmux.assert_restored(0);
    }
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT] {
        tmux.watch("", "latest");
        // SAFETY: `kill` touches no memory, and the dashboard that wrote this id is on screen.
        assert_eq!(unsafe { libc::kill(site.read("pid").trim().parse().unwrap(), signal) }, 0);
        tmux.assert_restored(0);
    }
}

#[test]
#[ignore = "needs tmux"]
fn it_ends_with_its_terminal_even_if_no_signal_says_so() {
    let site = Site::new();
    let tmux = Tmux::start(&site);
    // The shell leads the session, so while it outlives the hangup nobody else gets a signal.
    tmux.keys(&["trap '' HUP; exec sh -c '$ROKADE watch; touch ended'", "Enter"]);
    tmux.wait_for("q quit");
    drop(tmux);
    wait_for("its end", || site.path("ended").exists().then_some(()));
}
