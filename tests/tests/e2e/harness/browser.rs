//! Headless Chromium, driven over its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use super::{Process, Site, text, wait_for};

pub struct Browser {
    process: Process,
    answers: Receiver<Value>,
    session: Option<String>,
    calls: u64,
    _profile: Site,
}

impl Browser {
    /// It can resolve no name, and so reaches nothing but loopback addresses.
    pub fn start() -> Self {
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
    pub fn call(&mut self, method: &str, params: Value) -> Value {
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

    pub fn eval(&mut self, expression: &str) -> Value {
        let params = json!({"expression": expression, "returnByValue": true});
        self.call("Runtime.evaluate", params)["result"]["value"].clone()
    }

    #[track_caller]
    pub fn wait_until(&mut self, condition: &str) {
        wait_for(condition, || (self.eval(condition) == true).then_some(()));
    }

    #[track_caller]
    pub fn open(&mut self, url: &str) {
        self.eval("window.stale = true");
        self.call("Page.navigate", json!({"url": url}));
        self.wait_until("!window.stale && document.readyState == 'complete'");
    }

    #[track_caller]
    pub fn wait_for_text(&mut self, words: &str) {
        self.wait_until(&format!("document.body.innerText.includes({})", json!(words)));
    }

    pub fn resize(&mut self, width: u32) {
        let screen =
            json!({"width": width, "height": 720, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    /// Scrolls to an element, and gives the point so far across it, at half its height.
    #[track_caller]
    pub fn point(&mut self, selector: &str, across: f64) -> Value {
        let point = self.eval(&format!(
            "{{ const it = document.querySelector({}); it.scrollIntoView({{block: 'center'}});
               const box = it.getBoundingClientRect();
               ({{x: box.left + {across} * box.width, y: box.top + box.height / 2}}) }}",
            json!(selector)
        ));
        assert!(point.is_object(), "there is no {selector}");
        point
    }

    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        let mut event = self.point(selector, 0.5);
        (event["button"], event["clickCount"]) = (json!("left"), json!(1));
        for kind in ["mousePressed", "mouseReleased"] {
            event["type"] = json!(kind);
            self.call("Input.dispatchMouseEvent", event.clone());
        }
    }

    /// Clicks on what leads to another page, and waits for that.
    #[track_caller]
    pub fn follow(&mut self, selector: &str) {
        self.eval("window.stale = true");
        self.click(selector);
        self.wait_until("!window.stale && document.readyState == 'complete'");
    }

    /// Replaces the text of a form's field.
    #[track_caller]
    pub fn fill(&mut self, name: &str, words: &str) {
        self.click(&format!("[name={name}]"));
        self.eval("document.activeElement.select()");
        self.call("Input.insertText", json!({"text": words}));
    }

    /// Picks the first choice of a list that has these words.
    #[track_caller]
    pub fn choose(&mut self, name: &str, words: &str) {
        let choices = format!("[...document.querySelector('[name={name}]').options]");
        let choose =
            format!("{choices}.find(it => it.text.includes({})).selected = true", json!(words));
        assert_eq!(self.eval(&choose), true, "{name} has no {words}");
    }

    pub fn press(&mut self, key: &str) {
        for kind in ["rawKeyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({"type": kind, "key": key}));
        }
    }
}
