//! Signing in, and who can change what through the pages.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use ureq::http::{Response, Uri};

use crate::external::bring_mock;
use crate::harness::*;

type Pairs<'a> = &'a [(&'a str, &'a str)];

fn post(server: &Server, path: &str, headers: Pairs<'_>, fields: Pairs<'_>) -> Response<String> {
    let config =
        ureq::Agent::config_builder().http_status_as_error(false).proxy(None).max_redirects(0);
    let request = ureq::Agent::from(config.build()).post(server.page_url(path));
    let request = headers.iter().fold(request, |it, &(name, value)| it.header(name, value));
    request
        .send_form(fields.iter().copied())
        .unwrap()
        .map(|mut body| body.read_to_string().unwrap())
}

fn header<'a>(response: &'a Response<String>, name: &str) -> &'a str {
    response.headers()[name].to_str().unwrap()
}

fn between<'a>(text: &'a str, before: &str, after: &str) -> Vec<&'a str> {
    text.split(before).skip(1).map(|rest| rest.split(after).next().unwrap()).collect()
}

/// A cookie, and the key of its forms.
fn sign_in(server: &Server, name: &str, role: &str) -> [String; 2] {
    let response = post(server, "/sign-in", &[], &[("token", &server.create_token(name, role))]);
    let cookie = header(&response, "set-cookie").split(';').next().unwrap().to_owned();
    let page = server.get("/", &[("cookie", &cookie)]).1;
    [cookie, between(&page, "name=\"key\" value=\"", "\"")[0].to_owned()]
}

const OF_A_RUN: [&str; 5] =
    ["/runs/1/edit", "/runs/1/pause", "/runs/2/resume", "/runs/1/stop", "/runs/1/approve"];
const OF_ANY_USER: [&str; 2] = ["/runs/1/rerun", "/new"];
const FIELDS: [(&str, &str); 3] =
    [("name", "changed"), ("dev", "set:default"), ("base", "set:textbook")];

#[test]
fn only_the_right_person_on_our_own_page_changes_anything() {
    let server = Server::with_pages("--require-approval --http-public");
    bring_mock(&server);
    let ada = server.as_user("ada", "user");
    for _ in 0..2 {
        server.submit(&format!("sprt --dev uci:./mock --nodes 50 {ada}"));
    }
    server.ok("pause 2");
    let all = || json!([server.json("runs"), server.show(1), server.show(2)]);
    let before = all();
    let [viewer, other, admin, revoked] =
        [("val", "viewer"), ("bob", "user"), ("root", "admin"), ("gone", "admin")]
            .map(|(name, role)| sign_in(&server, name, role));
    server.ok("token revoke gone");
    let token = server.read("data/admin.token");
    let basic = format!("Basic {}", BASE64_STANDARD.encode(format!("admin:{token}")));
    let cookie = |who: &[String; 2]| ("cookie", who[0].clone());
    let everything = [&OF_A_RUN[..], &OF_ANY_USER].concat();
    let attempts = [
        (vec![], "", &everything[..], 401),
        (vec![("authorization", basic)], "", &everything, 401),
        (vec![cookie(&revoked)], &revoked[1], &everything, 401),
        (vec![cookie(&viewer)], &viewer[1], &everything, 403),
        (vec![cookie(&other)], &other[1], &OF_A_RUN, 403),
        (vec![cookie(&admin)], "", &everything, 403),
        (vec![cookie(&admin)], &other[1], &everything, 403),
        (
            vec![cookie(&admin), ("origin", "http://other.example".into())],
            &admin[1],
            &everything,
            403,
        ),
        (vec![cookie(&admin), ("origin", "null".into())], &admin[1], &everything, 403),
        (vec![cookie(&admin), ("sec-fetch-site", "same-site".into())], &admin[1], &everything, 403),
    ];
    for (headers, key, paths, status) in attempts {
        let headers: Vec<_> = headers.iter().map(|(name, value)| (*name, &**value)).collect();
        for path in paths {
            let response = post(&server, path, &headers, &[&FIELDS[..], &[("key", key)]].concat());
            assert_eq!(response.status(), status, "{path} with {headers:?}");
        }
    }
    for path in &everything {
        server.get(&format!("{path}?key={}&name=changed", admin[1]), &[("cookie", &admin[0])]);
    }
    assert_eq!(all(), before);

    // The same requests do work for the one who may.
    let own = [("cookie", &*admin[0]), ("origin", &server.page_url(""))];
    for path in everything {
        let before = all();
        assert_eq!(
            post(&server, path, &own, &[&FIELDS[..], &[("key", &admin[1])]].concat()).status(),
            303,
            "{path}"
        );
        assert_ne!(all(), before, "{path}");
    }
    post(&server, "/sign-out", &own, &[("key", &admin[1])]);
    assert_eq!(post(&server, "/runs/2/stop", &own, &[("key", &admin[1])]).status(), 401);
}

#[test]
fn a_form_reads_no_file_keeps_what_was_typed_and_gives_one_run_if_it_is_sent_twice() {
    let server = Server::with_pages("");
    server.write("secret.toml", "[material.knight]\nmg = 200\n");
    let [cookie, key] = sign_in(&server, "ada", "user");
    let send = |fields: Pairs<'_>| {
        let usual = [
            ("key", &*key),
            ("dev", "set:baseline"),
            ("base", "set:baseline"),
            ("notes", "</textarea>mine"),
        ];
        post(&server, "/new", &[("cookie", &cookie)], &[&usual[..], fields].concat())
    };
    for (field, status, cause) in [
        (("dev", "set:secret.toml"), 404, "secret.toml"),
        (("dev", "uci:/bin/sh"), 400, "choose dev and base"),
        (("book", "secret.toml"), 404, "number"),
        (("dev-set", "secret.toml"), 400, "expected NAME=VALUE"),
        (("dev-set", "tempo.mg=1\r\ntempo.gm=2"), 400, "tempo.gm"),
        (("tc", "fast"), 400, "Time control"),
        (("preset", ":none"), 400, "no preset"),
    ] {
        let response = send(&[field]);
        assert_eq!(response.status(), status, "{field:?}: {}", response.body());
        assert_mentions(response.body(), &[cause, "&lt;/textarea&gt;mine"]);
    }
    assert_eq!(server.json("runs"), json!([]));
    for _ in 0..2 {
        let typed = [
            ("dev-set", "Changes:\r\n tempo.mg = 1, tempo.eg=−2\r\n\r\n"),
            ("request", "once"),
            ("share", "true"),
        ];
        assert_eq!(header(&send(&typed), "location"), "./runs/1");
    }
    let run = server.show(1);
    assert_eq!(crate::batch::column(&run["differences"], "/dev"), json!([-2, 1]));
    assert!(run["shared"].is_object());
}

#[test]
fn a_cookie_has_no_token_and_is_secure_under_tls_and_open_pages_take_no_token_in_the_clear() {
    let server = Server::with("--http 0.0.0.0:0 --public-host 127.0.0.1 --http-public");
    let token = server.create_token("ada", "user");
    let attempt = |headers: Pairs<'_>, token: &str| {
        post(&server, "/sign-in", headers, &[("token", token), ("next", "//other.example")])
    };
    let proxied =
        attempt(&[("host", "hub.example"), ("x-forwarded-proto", "https")], &format!(" {token}\n"));
    assert_mentions(header(&proxied, "set-cookie"), &["; HttpOnly", "; SameSite=Lax", "; Secure"]);
    assert!(!header(&proxied, "set-cookie").contains(&token[3..]));
    assert_eq!(header(&proxied, "location"), "./");
    assert!(!header(&attempt(&[], &token), "set-cookie").contains("Secure"));
    let worker = server.create_token("lab", "worker");
    for (headers, token, status) in [
        (&[("host", "hub.example")][..], &*token, 403),
        (&[("origin", "http://other.example")], &token, 403),
        (&[], &worker, 401),
        (&[], "", 401),
        (&[], "é\n\0", 401),
    ] {
        let response = attempt(headers, token);
        assert!(
            response.status() == status && !response.headers().contains_key("set-cookie"),
            "{response:?}"
        );
    }
}

/// Where a link on a page leads.
fn resolved(page: &str, link: &str) -> String {
    let (page, mut link) = (page.split('?').next().unwrap(), link.trim_start_matches("./"));
    if link.starts_with(['/']) {
        return link.to_owned();
    } else if link.starts_with('?') && page.contains("/games/") {
        return page.to_owned();
    }
    let mut folder = page.rsplit_once('/').unwrap().0;
    while let Some(rest) = link.strip_prefix("../") {
        (folder, link) = (folder.rsplit_once('/').expect("it leads out of the site").0, rest);
    }
    format!("{folder}/{link}").replace("&amp;", "&")
}

#[test]
fn every_link_stays_under_a_proxys_path_whether_that_is_taken_off_or_not() {
    for (flags, is_taken_off) in [
        ("", true),
        ("--http-url https://hub.example/a/b/", true),
        ("--http-url https://hub.example/a/b", false),
    ] {
        let server = Server::with_pages(flags);
        server.play("batch --change tempo.mg=90 --nodes 50 --max-pairs 2");
        let [cookie, _] = sign_in(&server, "root", "admin");
        let (mut seen, mut due) = (Vec::new(), vec!["/a/b/".to_owned()]);
        while let Some(path) = due.pop() {
            let inner = path.strip_prefix("/a/b").unwrap_or_else(|| panic!("{path} is outside"));
            let (status, page) =
                server.get(if is_taken_off { inner } else { &path }, &[("cookie", &cookie)]);
            assert_eq!(status, 200, "{path}");
            assert!(
                between(&page, " action=\"", "\"")
                    .iter()
                    .all(|it| resolved(&path, it).starts_with("/a/b/"))
            );
            let links =
                [between(&page, " href=\"", "\""), between(&page, " src=\"", "\"")].concat();
            for link in
                links.into_iter().filter(|it| !it.starts_with('#')).map(|it| resolved(&path, it))
            {
                assert!(link.parse::<Uri>().is_ok(), "{link}");
                if !seen.contains(&link) {
                    due.push(seen.push_mut(link).clone());
                }
            }
        }
        for page in ["runs/2/games/1.2", "runs/1/edit", "new", "game.js", "runs/2/games.pgn?pair=0"]
        {
            assert!(seen.contains(&format!("/a/b/{page}")), "{page} is not among {seen:?}");
        }
        if !flags.is_empty() {
            assert_mentions(
                &server.run("sprt --set tempo.mg=1 --detach").stderr,
                &["https://hub.example/a/b/runs/"],
            );
        }
    }
}
