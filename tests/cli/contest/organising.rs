//! Starting a server, rulings, and rejudging.

use super::site::{Site, places};
use super::{echo_course, write_challenge, write_settings};
use crate::course::{Course, assert_verdict};
use crate::service::eventually;
use rustix::process::Signal;
use serde_json::json;

const REJUDGE: &str = "/api/v1/organiser/rejudges/trial";

#[test]
fn a_server_refuses_what_is_unsafe_or_pointless() {
    let course = echo_course("");
    course.run(&["serve", "--isolation", "none"]).exits(2).says("not served with isolation `none`");
    course.run(&["serve", "--jobs", "0"]).exits(2).says("nobody would judge");
    course.run(&["serve", "--help"]).says("[default: 127.0.0.1:8080]");
    let mut site = Site::start(course, &[]);
    let data = site.course.outside("data");
    site.course
        .run(&["serve", "--listen", "0", "--data", data.to_str().unwrap()])
        .exits(2)
        .says("another server is running");
    site.course.run(&["serve", "--listen", site.url.trim_start_matches("http://")]).exits(2).says("cannot listen");
    site.stranger().get("/healthz").says("\"ok\"");
    site.server.signal(Signal::TERM);
    assert_eq!(site.server.await_exit(), Some(0));
}

#[test]
fn shipped_challenges_get_one_warning_under_any_name() {
    let shipped = Course::empty();
    shipped.run(&["init"]).exits(0);
    let (course, text) = (echo_course(""), shipped.read("challenges/robot-paths.toml"));
    for name in ["ours", "yours"] {
        course.write(&format!("challenges/{name}.toml"), text.split("[[pitfall]]").next().unwrap());
    }
    let said = Site::start(course, &[]).server.said();
    let warnings: Vec<_> = said.lines().filter(|line| line.contains("ship with underpar")).collect();
    let names = "public: ours (and 8 of its hidden cases), yours (and 8 of its hidden cases)";
    assert!(matches!(warnings[..], [only] if only.ends_with(names)), "{said}");
}

#[test]
fn an_organiser_ends_one_players_sessions_and_tokens() {
    let mut site = Site::start(echo_course(""), &[]);
    let (ann, bob, organiser) = (site.join("ann"), site.join("bob"), site.organiser());
    let token = ann.send("POST /api/v1/me/tokens", json!({})).json()["token"].take();
    let terminal = site.stranger().with_token(token.as_str().unwrap());
    terminal.get("/api/v1/me").is(200);
    organiser.send("DELETE /api/v1/organiser/players/ann/sessions", json!({})).is(200);
    for (client, status) in [(&ann, 401), (&terminal, 401), (&bob, 200)] {
        client.get("/api/v1/me").is(status);
    }
    organiser.send("DELETE /api/v1/organiser/players/nobody/sessions", json!({})).is(404);
}

#[test]
fn a_reset_password_ends_the_old_sessions() {
    let mut site = Site::start(echo_course(""), &[]);
    let ann = site.join("ann");
    let password =
        site.organiser().send("POST /api/v1/organiser/players/ann/password", json!({})).is(200).json()["password"]
            .take();
    ann.get("/api/v1/me").is(401);
    site.stranger().send("POST /api/v1/sessions", json!({"handle": "ann", "password": password})).is(201);
}

#[test]
fn a_change_makes_results_stale_and_a_rejudge_is_previewed_first() {
    let mut site = Site::start(echo_course(""), &[]);
    let (ann, bob, organiser) = (site.join("ann"), site.join("bob"), site.organiser());
    let sloppy = ann.scores("head -1", "accepted");
    bob.scores("cat # every line", "accepted");
    let reload = || organiser.send("POST /api/v1/organiser/reload", json!({}));
    write_challenge(&site.course, "# A comment.\nstatement = 'Reworded.'\nrank = ['bytes']", "");
    reload().is(200);
    assert_eq!(ann.board("")[0]["stale"], false);
    write_challenge(&site.course, "rank = ['bytes'", "");
    reload().is(400).says("nothing was changed").says("trial.toml:");
    write_challenge(&site.course, "rank = ['bytes']", "[[case]]\ninput = \"a\\nb\"\noutput = \"a\\nb\"");
    assert_eq!(bob.result(bob.submit("cat # before the reload"))["total"], 2);
    reload().is(200);
    assert!(ann.board("").iter().all(|line| line["stale"] == true));

    organiser.send(&format!("POST {REJUDGE}/apply"), json!({})).is(409);
    organiser.send(&format!("POST {REJUDGE}"), json!({})).is(200);
    site.restart();
    let preview =
        eventually("the rejudge", || Some(organiser.get(REJUDGE).json()).filter(|preview| preview["pending"] == 0));
    assert_eq!(
        preview["verdicts"],
        json!([{"id": sloppy, "author": "ann", "before": "accepted", "after": "wrong-answer"}])
    );
    assert_eq!(
        preview["places"],
        json!([{"author": "bob", "before": 2, "after": 1}, {"author": "ann", "before": 1, "after": 2}])
    );
    let page = organiser.get("/organiser/rejudges/trial").is(200).text();
    for (who, badge) in [(">bob<", ">gains<"), (">ann<", ">loses<")] {
        assert!(page.split("<tr>").any(|row| row.contains(who) && row.contains(badge)), "{page}");
    }
    assert_eq!(places(&site.stranger().board("")), ["1 ann", "2 bob"]);

    organiser.send(&format!("POST {REJUDGE}/apply"), json!({})).is(200);
    let board = site.stranger().board("");
    assert_eq!(places(&board), ["1 bob", "2 ann"]);
    assert!(board.iter().all(|line| line["stale"] == false));
}

#[test]
fn a_new_toolchain_or_case_file_makes_results_stale() {
    let course = echo_course("");
    let shell = course.outside("tools/shell");
    let install = |version: &str| {
        crate::course::write(&shell, format!("#!/bin/sh\n[ \"$1\" = -V ] && echo {version} || exec /bin/sh \"$@\""));
        std::fs::set_permissions(&shell, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    };
    install("one");
    write_settings(
        &course,
        &format!("[language.bash]\nprograms = [{shell:?}]\nversion = ['-V']\nrun = ['{{toolchain}}', '{{source}}']"),
    );
    write_challenge(&course, "", "[[case]]\ninput_file = 'a.in'\noutput_file = 'a.in'");
    course.write("challenges/trial/a.in", "1\n");
    let mut site = Site::start(course, &[]);
    let ann = site.join("ann");
    let is_stale = |site: &Site, id: u64| {
        site.stranger().with_token(&ann.token).read(&format!("submissions/{id}"))["stale"] == true
    };
    let first = ann.scores("cat", "accepted");
    assert_eq!(ann.result(first)["toolchain"], "one");
    install("three");
    site.restart();
    let second = site.stranger().with_token(&ann.token).scores("cat", "accepted");
    assert!(is_stale(&site, first) && !is_stale(&site, second));
    site.course.write("challenges/trial/a.in", "2\n");
    site.restart();
    assert!(is_stale(&site, second));
}

#[test]
fn a_judge_fault_is_retried_and_counts_against_nobody() {
    let course = echo_course("");
    write_challenge(&course, "compare = { mode = 'checker', file = 'reference/check.sh' }", "");
    course.write("reference/check.sh", "echo internal-detail >&2; exit 1");
    let mut site = Site::start(course, &[]);
    let (ann, organiser) = (site.join("ann"), site.organiser());
    let id = ann.scores("cat", "judge-error");
    ann.get("/api/v1/submissions/1").says("does not count against you").never_says("internal-detail");
    assert!(ann.board("").is_empty());
    ann.get("/metrics").says("underpar_faults_total 4\n");
    organiser.get("/organiser").says("Not judged");

    site.course.write("reference/check.sh", "exit 42");
    organiser.send("POST /api/v1/organiser/reload", json!({})).is(200);
    organiser.send(&format!("POST {REJUDGE}"), json!({})).is(200);
    eventually("the rejudge", || {
        (organiser.send(&format!("POST {REJUDGE}/apply"), json!({})).status == 200).then_some(())
    });
    assert_verdict(&ann.result(id), "accepted");
}

#[test]
fn only_the_preview_that_was_seen_is_applied() {
    let mut site = Site::start(echo_course(""), &[]);
    let (ann, bob, organiser) = (site.join("ann"), site.join("bob"), site.organiser());
    ann.scores("head -1", "accepted");
    write_challenge(&site.course, "rank = ['bytes']", "[[case]]\ninput = \"a\\nb\"\noutput = \"a\\nb\"");
    organiser.send(&format!("POST {REJUDGE}"), json!({})).is(200).says("has changed on disk");
    organiser.send("POST /api/v1/organiser/reload", json!({})).is(200);
    assert_eq!(organiser.send(&format!("POST {REJUDGE}"), json!({})).json(), json!({"warnings": []}));
    let preview =
        || eventually("the rejudge", || Some(organiser.get(REJUDGE).json()).filter(|preview| preview["pending"] == 0));
    let seen = preview();
    bob.scores("cat # every line", "accepted");
    bob.settled_board();
    let now = preview();
    organiser.send(&format!("POST {REJUDGE}/apply"), seen).is(409).says("the preview has changed");
    assert_eq!(places(&bob.board("")), ["1 ann", "2 bob"]);
    organiser.send(&format!("POST {REJUDGE}/apply"), now).is(200);
    assert_eq!(places(&bob.board("")), ["1 bob", "2 ann"]);
}
