//! Joining, passwords, tokens, cookies and forgery.

use super::echo_course;
use super::site::{PASSWORD, Site};
use serde_json::json;

#[test]
fn a_handle_is_plain_and_taken_once() {
    let site = Site::start(echo_course(""), &[]);
    site.join("José");
    let join = |handle: &str, password: &str| {
        site.stranger().send("POST /api/v1/users", json!({"handle": handle, "password": password}))
    };
    join("JOSÉ", PASSWORD).is(409);
    join("Jose\u{301}", PASSWORD).is(409);
    site.stranger().send("POST /api/v1/sessions", json!({"handle": "Jose\u{301}", "password": PASSWORD})).is(201);
    for handle in ["नमस्ते", "தமிழ்", "น้ำ", "Nguyễn", "李明", "مُحَمَّد"] {
        site.join(handle)
            .get(&format!(
                "/players/{}",
                percent_encoding::utf8_percent_encode(handle, percent_encoding::NON_ALPHANUMERIC)
            ))
            .is(200);
    }
    for handle in [
        "\u{301}a",
        "a\u{fe0f}",
        "a\u{200d}b",
        &format!("x{}", "\u{301}".repeat(9)),
        "",
        "<b>",
        "../up",
        ".git",
        "a b",
        "\u{3164}",
        &"a".repeat(33),
    ] {
        join(handle, PASSWORD).is(400).says("a handle is");
    }
    join("ann", "short").is(400).says("8 to 256");
}

#[test]
fn a_whole_room_joins_from_one_address() {
    let site = Site::start(echo_course(""), &[]);
    std::thread::scope(|scope| {
        let site = &site;
        (0..200).for_each(|seat| drop(scope.spawn(move || site.join(&format!("seat{seat}")))));
    });
    assert_eq!(site.database().query_row("SELECT count(*) FROM users", [], |row| row.get(0)), Ok(200));
}

#[test]
fn the_organisers_link_works_once() {
    let mut site = Site::start(echo_course(""), &[]);
    let (code, stranger) = (site.server.await_line("/join?organiser="), site.stranger());
    let claim = |code: &str| {
        stranger.send("POST /api/v1/users", json!({"handle": "eve", "password": PASSWORD, "organiser_code": code}))
    };
    claim("guess").is(403);
    assert_eq!(site.organiser().read("me")["organiser"], true);
    claim(&code).is(403);
    claim("").is(403);
    site.restart();
    assert!(!site.server.said().contains("organiser="));
}

#[test]
fn a_join_code_makes_the_contest_private() {
    let site = Site::start(echo_course("[contest]\njoin_code = '0042'"), &[]);
    let application = |code: &str| json!({"handle": "ann", "password": PASSWORD, "join_code": code});
    site.stranger().send("POST /api/v1/users", application("42")).is(403);
    site.stranger().get("/api/v1/boards/trial").is(401);
    site.stranger().get("/").is(200).never_says("Say it back").never_says("0042");
    site.stranger().join(application(" 0042")).get("/").says("Say it back");
}

#[test]
fn secrets_are_stored_hashed_and_guessing_is_slowed() {
    let site = Site::start(echo_course(""), &[]);
    let ann = site.join("ann");
    let stored = ["contest.db", "contest.db-wal"]
        .map(|name| std::fs::read(site.course.outside("data").join(name)).unwrap())
        .concat();
    let stored = String::from_utf8_lossy(&stored);
    assert!(stored.contains("$argon2id$") && !stored.contains(PASSWORD) && !stored.contains(&ann.token[3..]));
    let sign_in =
        |password: &str| site.stranger().send("POST /api/v1/sessions", json!({"handle": "Ann", "password": password}));
    let other = ann.with_token(sign_in(PASSWORD).is(201).json()["token"].as_str().unwrap());
    other.send("DELETE /api/v1/sessions", json!({})).is(200);
    other.get("/api/v1/me").is(401);
    ann.send("PUT /api/v1/me/password", json!({"password": PASSWORD, "new_password": "battery staple"})).is(200);
    ann.get("/api/v1/me").is(401);
    assert_eq!((0..100).map(|_| sign_in(PASSWORD).status).find(|status| *status != 401), Some(429));
}

#[test]
fn a_cookie_is_safe_and_is_not_enough_to_act() {
    let site = Site::start(echo_course(""), &[]);
    let application = json!({"handle": "ann", "password": PASSWORD});
    site.stranger().with("origin", "https://elsewhere.example").send("POST /api/v1/users", application.clone()).is(403);
    let joined = site.stranger().with("x-forwarded-proto", "https").send("POST /api/v1/users", application).is(201);
    let cookie = joined.header("set-cookie");
    assert!(["HttpOnly", "SameSite=Lax", "Secure"].iter().all(|flag| cookie.contains(flag)), "{cookie}");

    let browser = site.stranger().with("cookie", &format!("other=1; {}", cookie.split(';').next().unwrap()));
    let page = browser.get("/account").is(200).text();
    let proof = page.split("data-csrf=\"").nth(1).unwrap().split('"').next().unwrap();
    let offer = json!({"challenge": "trial", "language": "bash", "source": "cat"});
    for (client, status) in [
        (browser.clone(), 403),
        (browser.with("x-csrf-token", &"0".repeat(64)), 403),
        (browser.with("x-csrf-token", proof).with("sec-fetch-site", "same-site"), 403),
        (browser.with("x-csrf-token", proof).with("origin", &site.url), 202),
    ] {
        client.send("POST /api/v1/submissions", offer.clone()).is(status);
    }
    for elsewhere in
        ["//elsewhere.example", "/%5Celsewhere.example", "https://elsewhere.example", "/%09/elsewhere.example"]
    {
        site.stranger().get(&format!("/sign-in?next={elsewhere}")).says("data-then=\"/\"");
    }
}

#[test]
fn no_sign_in_with_the_old_password_outlives_a_reset() {
    let mut site = Site::start(echo_course(""), &[]);
    let organiser = site.organiser();
    for round in 0..8 {
        let credentials = json!({"handle": format!("ann{round}"), "password": "the old password"});
        site.stranger().send("POST /api/v1/users", credentials.clone()).is(201);
        let stranger = site.stranger();
        let tokens = std::thread::scope(|scope| {
            let signing_in = scope.spawn(|| {
                let attempt = |_| {
                    Some(
                        stranger.send("POST /api/v1/sessions", credentials.clone()).json()["token"]
                            .as_str()?
                            .to_owned(),
                    )
                };
                (0..1000).map_while(attempt).collect::<Vec<_>>()
            });
            organiser.send(&format!("POST /api/v1/organiser/players/ann{round}/password"), json!({})).is(200);
            signing_in.join().unwrap()
        });
        for token in tokens {
            stranger.with_token(&token).get("/api/v1/me").is(401);
        }
    }
}

#[test]
fn a_token_expires_after_90_days() {
    let site = Site::start(echo_course(""), &[]);
    let ann = site.join("ann");
    let browser = site.stranger().with("cookie", &format!("underpar_session={}", ann.token));
    let age = |hours: i64| {
        site.database().execute("UPDATE tokens SET created_at = created_at - ? * 3600000", [hours]).unwrap()
    };
    age(90 * 24 - 1);
    ann.get("/api/v1/me").is(200);
    browser.get("/account").is(200);
    age(1);
    ann.get("/api/v1/me").is(401).says("expired");
    assert_eq!(browser.get("/account").is(303).header("location"), "/sign-in?next=%2Faccount");
    site.course.write("mine.sh", "cat");
    site.course
        .run(&["submit", "trial", "mine.sh", "--server", &site.url, "--token", &ann.token])
        .exits(2)
        .says("expired");
    site.stranger().send("POST /api/v1/sessions", json!({"handle": "ann", "password": PASSWORD})).is(201);
}

#[test]
fn a_stream_of_events_ends_with_its_sign_in() {
    let site = Site::start(echo_course("[contest]\njoin_code = 'birdie'"), &[]);
    site.stranger().get("/api/v1/events").is(401);
    site.stranger().get("/api/v1/events?only=contest").is(200);
    let ann = site.stranger().join(json!({"handle": "ann", "password": PASSWORD, "join_code": "birdie"}));
    let events = ann.events();
    ann.send("DELETE /api/v1/sessions", json!({})).is(200);
    assert_eq!(events.filter(|name| name != "contest").collect::<Vec<_>>(), ["account"]);
}
