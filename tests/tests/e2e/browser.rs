//! The pages in headless Chromium, driven over its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::*;

struct Browser {
    process: Process,
    answers: Receiver<Value>,
    session: Option<String>,
    calls: u64,
    _profile: Site,
}

impl Browser {
    /// It can resolve no name, and so reaches nothing but loopback addresses.
    fn start() -> Self {
        let (profile, mut shell) = (Site::new(), Command::new("sh"));
        shell.args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null"#, "sh"]);
        shell.args(["--headless", "--no-sandbox", "--remote-debugging-pipe", "--no-proxy-server"]);
        shell.args([
            "--disable-background-networking",
            "--disable-gpu",
            "--ignore-certificate-errors",
        ]);
        shell.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.*");
        shell.arg(format!("--user-data-dir={}", profile.path("").display()));
        let mut process = Process::start_with(&mut shell, |shell| {
            shell.stdin(Stdio::piped()).stdout(Stdio::piped());
        });
        let (sender, answers) = mpsc::channel();
        let messages = BufReader::new(process.child.stdout.take().unwrap()).split(0);
        std::thread::spawn(move || {
            let mut messages =
                messages.map_while(|bytes| serde_json::from_slice(&bytes.ok()?).ok());
            messages.try_for_each(|message| sender.send(message))
        });
        let mut browser = Self { process, answers, session: None, calls: 0, _profile: profile };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": tab["targetId"], "flatten": true});
        browser.session =
            Some(text(&browser.call("Target.attachToTarget", attach)["sessionId"]).into());
        browser
    }

    /// The result, or `null` after an error, as while a page is being replaced.
    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({"id": self.calls, "method": method, "params": params});
        self.session.iter().for_each(|session| call["sessionId"] = json!(session));
        write!(self.process.child.stdin.as_ref().unwrap(), "{call}\0").unwrap();
        loop {
            let answer = self.answers.recv_timeout(Duration::from_secs(120)).expect(method);
            if answer["id"] == self.calls {
                return answer["result"].clone();
            }
        }
    }

    fn eval(&mut self, expression: &str) -> Value {
        let params = json!({"expression": expression, "returnByValue": true});
        self.call("Runtime.evaluate", params)["result"]["value"].clone()
    }

    #[track_caller]
    fn wait_until(&mut self, condition: &str) {
        wait_for(condition, || (self.eval(condition) == true).then_some(()));
    }

    #[track_caller]
    fn open(&mut self, url: &str) {
        self.eval("window.stale = true");
        self.call("Page.navigate", json!({"url": url}));
        self.wait_until("!window.stale && document.readyState == 'complete'");
    }

    #[track_caller]
    fn wait_for_text(&mut self, words: &str) {
        self.wait_until(&format!("document.body.innerText.includes({})", json!(words)));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn names_stay_text_and_pages_fit_a_phone_in_the_dark() {
    let attack = format!("\"><img src=x onerror='window.ran=1'>{}", "w".repeat(25));
    let server = Server::with_pages("");
    let mut worker = server.scripted(&attack, 1);
    server.submit(&format!("sprt {CLOSE} --name <script>"));
    let task = worker.task();
    worker.deliver(&task, &task.play());
    let mut browser = Browser::start();
    let phone = json!({"width": 360, "height": 720, "deviceScaleFactor": 1, "mobile": false});
    browser.call("Emulation.setDeviceMetricsOverride", phone);
    for (path, name) in [
        ("/", "<script>"),
        ("/runs/1", "<script>"),
        ("/runs/1", &attack),
        ("/workers", &attack),
        ("/?name=%22%3E%3Cscript%3E", "No run fits"),
        ("/baseline", "baseline@1"),
    ] {
        browser.open(&server.page_url(path));
        browser.wait_for_text(name);
        for check in [
            "!window.ran && document.scripts.length == 1 && !document.images.length",
            "document.documentElement.scrollWidth <= 360",
            "performance.getEntriesByType('resource').every(it => it.name.startsWith(origin))",
        ] {
            assert_eq!(browser.eval(check), true, "{path}: {check}");
        }
    }
    for (scheme, page) in [("dark", "rgb(15, 19, 24)"), ("light", "rgb(245, 246, 248)")] {
        let features = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        browser.call("Emulation.setEmulatedMedia", features);
        assert_eq!(browser.eval("getComputedStyle(document.body).backgroundColor"), page);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_updates_in_place_over_tls_and_through_a_restart() {
    let (mut server, mut browser) = (Server::with_pages("--tls"), Browser::start());
    assert!(server.page_url("/").starts_with("https://"));
    browser.open(&server.page_url("/"));
    browser.wait_for_text("No runs yet");
    browser.eval("document.querySelector('input').value = 'half typed'");
    server.submit(&format!("sprt {CLOSE} --name <script>"));
    browser.wait_for_text("<script>");
    server.process.kill();
    browser.wait_for_text("Reconnecting");
    server.restart();
    server.ok("stop 1");
    browser.wait_for_text("stopped by hand");
    browser.wait_until("document.getElementById('offline').hidden");
    assert_eq!(browser.eval("document.querySelector('input').value"), "half typed");
}
