//! The pages in headless Chromium.

use std::io::{Read, Write};
use std::net::TcpListener;

use rokade_chess::Position;
use serde_json::json;

use crate::harness::*;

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
    browser.resize(360);
    for (path, name) in [
        ("/", "<script>"),
        ("/runs/1", "<script>"),
        ("/runs/1", &attack),
        ("/runs/1/games", &attack),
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

fn sign_in(browser: &mut Browser, token: &str) {
    browser.follow(".account a");
    browser.fill("token", token);
    browser.follow("main button");
}

#[track_caller]
fn assert_fits(browser: &mut Browser, width: u32) {
    assert_eq!(browser.eval(&format!("document.documentElement.scrollWidth <= {width}")), true);
}

#[cfg(unix)]
#[test]
#[ignore = "needs Chromium"]
fn a_test_is_submitted_approved_edited_and_stopped_on_a_desktop_and_on_a_phone() {
    for width in [1280, 360] {
        let (server, mut browser) = (Server::with_pages("--require-approval"), Browser::start());
        crate::external::bring_mock(&server);
        server.submit("match --pairs 1 --dev uci:./mock --base uci:./mock --nodes 50");
        let [ada, eve] = [("ada", "user"), ("eve", "user --approver")]
            .map(|(name, role)| server.create_token(name, role));
        browser.resize(width);
        browser.open(&server.page_url("/"));
        sign_in(&mut browser, &ada);
        assert_eq!(browser.eval("document.cookie"), "");

        browser.follow("nav a[href$=new]");
        browser.choose("preset", "long");
        for (name, words) in
            [("dev-set", "Greed = 90"), ("nodes", "50"), ("bounds", "5,0"), ("name", "<b>greedy")]
        {
            browser.fill(name, words);
        }
        assert_fits(&mut browser, width);
        browser.follow("main button");
        browser.wait_until("!!document.querySelector('[role=alert]')");
        browser.fill("bounds", "0,2");
        browser.follow("main button");
        browser.wait_for_text("option Greed=90");
        assert_eq!(browser.eval("!document.querySelector('form[action$=approve]')"), true);
        let run = server.show(2);
        let facts = json!([
            run["user"],
            run["name"],
            run["sprt"]["bounds"],
            run["players"][0]["hash_mb"],
            run["awaits_approval"]
        ]);
        assert_eq!(facts, json!(["ada", "<b>greedy", [0.0, 2.0], 64, true]));

        browser.follow(".account button");
        browser.follow("a[href$='runs/2']");
        sign_in(&mut browser, &eve);
        assert_fits(&mut browser, width);
        browser.follow("form[action$=approve] button");
        browser.wait_for_text("eve approved it");
        assert_eq!(browser.eval("!document.querySelector('form[action$=stop]')"), true);

        server.ok("token revoke eve");
        browser.wait_for_text("Sign in");
        sign_in(&mut browser, &ada);
        browser.follow("a[href$=edit]");
        server.ok("edit 2 --name meanwhile");
        browser.fill("notes", "<script>window.ran=1</script>\nsecond line");
        browser.fill("priority", "7");
        browser.follow("main button");
        browser.wait_for_text("<script>window.ran=1</script>\nsecond line");
        for action in ["pause", "resume", "stop"] {
            browser.follow(&format!("form[action$={action}] button"));
        }
        assert_fits(&mut browser, width);
        let run = server.show(2);
        assert_eq!(
            json!([run["state"], run["priority"], run["name"]]),
            json!(["stopped", 7, "meanwhile"])
        );

        browser.follow("a[href$=rerun]");
        browser.choose("preset", "non-regression");
        browser.follow("main button");
        browser.wait_for_text("It awaits approval");
        let again = server.show(3);
        assert_eq!(
            json!([again["sprt"]["bounds"], again["players"][1]["limit"]["tc"]]),
            json!([[-3.0, 1.0], "8+0.08"])
        );
        assert_eq!(again["option_differences"], run["option_differences"]);
    }
}

/// The pieces that the board shows, from a8 on.
fn pieces(browser: &mut Browser) -> String {
    let letters =
        "[...document.querySelectorAll('#board use')].map(it => it.href.baseVal.at(-1)).join('')";
    text(&browser.eval(letters)).to_owned()
}

fn pieces_of(position: &Position) -> String {
    let fen = position.to_string();
    let squares =
        |c: char| c.to_digit(10).map_or(c.to_string(), |count| "-".repeat(count as usize));
    fen.split(' ').next().unwrap().chars().filter(|&c| c != '/').map(squares).collect()
}

#[test]
#[ignore = "needs Chromium"]
fn a_game_of_chess960_is_stepped_through_by_keys_and_by_touch() {
    let start = "rk2nbqr/pppb1ppp/3p1n2/4p3/4P3/3P1N2/PPPB1PPP/RK2NBQR w HAha - 0 5";
    let server = Server::with_pages("");
    server.write("book.pgn", format!("[Variant \"Chess960\"]\n[FEN \"{start}\"]\n\n5. O-O-O *\n"));
    server.play(&format!("match --pairs 1 --book book.pgn {CLOSE}"));
    let game = &server.games(1)[0];
    let mut positions = vec![Position::from_fen(start).unwrap()];
    for san in game.opening.iter().chain(game.moves.iter().map(|(san, _)| san)) {
        let last = positions.last().unwrap();
        positions.push(last.play(last.parse_san(san).unwrap()));
    }
    let (mut browser, end) = (Browser::start(), positions.len() - 1);
    for width in [1280, 360] {
        browser.resize(width);
        browser.open(&server.page_url("/runs/1/games"));
        browser.follow("td a");
        browser.wait_until("!document.getElementById('flip').hidden");
        assert_fits(&mut browser, width);
        assert_eq!(pieces(&mut browser), pieces_of(&positions[1]));
        let steps = [
            ("ArrowLeft", 0),
            ("ArrowLeft", 0),
            ("End", end),
            ("ArrowRight", end),
            ("ArrowLeft", end - 1),
            ("Home", 0),
        ];
        for (key, ply) in steps.into_iter().chain((1..=8).map(|ply| ("ArrowRight", ply))) {
            browser.press(key);
            assert_eq!(pieces(&mut browser), pieces_of(&positions[ply]), "{key}");
        }
        browser.call("Emulation.setTouchEmulationEnabled", json!({"enabled": true}));
        for (from, to, ply) in [(0.9, 0.9, 9), (0.1, 0.1, 8), (0.45, 0.1, 9), (0.55, 0.9, 8)] {
            let [from, to] = [from, to].map(|across| json!([browser.point("#board", across)]));
            for (kind, points) in [("touchStart", from), ("touchMove", to), ("touchEnd", json!([]))]
            {
                browser
                    .call("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
            }
            browser.wait_until(&format!("location.search == '?ply={ply}'"));
        }
        browser.call("Emulation.setTouchEmulationEnabled", json!({"enabled": false}));
        browser.open(&server.page_url("/runs/1/games/0.1?ply=3"));
        assert_eq!(pieces(&mut browser), pieces_of(&positions[3]));
        browser.follow("#other");
        browser.wait_for_text("Game 0.2: base – dev");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_form_on_another_port_of_the_same_host_changes_nothing() {
    let (server, mut browser) = (Server::with_pages(""), Browser::start());
    server.submit(&format!("sprt {CLOSE}"));
    browser.open(&server.page_url("/runs/1"));
    sign_in(&mut browser, &server.create_token("root", "admin"));
    // Not even with the key, which it has no way to read.
    let key = browser.eval("document.querySelector('[name=key]').value");
    let form = format!(
        "<form method=post action={}><input name=key value={key}><button>Win</button>",
        server.page_url("/runs/1/stop")
    );
    let host = server.page_url("").rsplit_once(':').unwrap().0.replace("http://", "");
    let other = TcpListener::bind((host, 0)).unwrap();
    let address = other.local_addr().unwrap();
    std::thread::spawn(move || {
        for mut stream in other.incoming().flatten() {
            let _ = stream.read(&mut [0; 8192]);
            let head = "HTTP/1.1 200 OK\r\ncontent-type: text/html\r\nconnection: close";
            let _ = write!(stream, "{head}\r\ncontent-length: {}\r\n\r\n{form}", form.len());
        }
    });
    browser.open(&format!("http://{address}/"));
    browser.follow("button");
    browser.wait_for_text("that form is from another site");
    assert_eq!(server.show(1)["state"], "queued");
}

#[test]
#[ignore = "needs Chromium"]
fn an_address_with_a_token_in_it_still_opens_closed_pages() {
    let server = Server::with("--http 0.0.0.0:0 --public-host 127.0.0.1");
    let (token, mut browser) = (server.create_token("wall", "viewer"), Browser::start());
    browser.open(&server.page_url("/workers"));
    browser.wait_for_text("Your token");
    browser.open(&server.page_url("/workers").replace("://", &format!("://anybody:{token}@")));
    browser.wait_for_text("None is connected");
    let cookie = &browser.call("Network.getCookies", json!({}))["cookies"][0];
    assert_eq!(
        json!([cookie["secure"], cookie["httpOnly"], cookie["sameSite"]]),
        json!([true, true, "Lax"])
    );
}
