//! Who is ahead on a live board.

use super::site::{Site, places};
use super::{echo_course, write_challenge};
use crate::course::{Course, assert_verdict};
use crate::service::eventually;
use serde_json::json;

#[test]
fn the_best_entry_counts_and_a_tie_keeps_its_order() {
    let course = echo_course("");
    course.submit("sample.sh", "cat");
    let site = Site::start(course, &[]);
    let [zoe, ann, bob, cy] = ["zoe", "ann", "bob", "cy"].map(|handle| site.join(handle));
    zoe.scores("cat  ", "accepted");
    let first = zoe.scores("cat ", "accepted");
    ann.scores("cat;", "accepted");
    bob.scores("cat ; :", "accepted");
    cy.scores(":", "wrong-answer");
    for again in ["cat ", " cat", "cat    "] {
        zoe.scores(again, "accepted");
    }
    zoe.scores(":", "wrong-answer");
    let board = site.stranger().settled_board();
    assert_eq!(places(&board), ["1 zoe", "1 ann", "3 bob", "4 cy"]);
    assert_eq!((&board[0]["id"], &board[0]["bytes"]), (&json!(first), &json!(4)));
    assert!(board[0]["confirmed"].as_u64() > Some(0));

    let standings = site.stranger().read("standings")["standings"].take();
    let row = |at: usize| {
        [&standings[at]["author"], &standings[at]["points"], &standings[at]["gold"], &standings[at]["bronze"]]
            .map(ToString::to_string)
            .join(" ")
    };
    assert_eq!([row(0), row(1), row(2)], ["\"ann\" 1000 1 0", "\"zoe\" 1000 1 0", "\"bob\" 571 0 1"]);
}

#[test]
fn there_is_a_board_for_each_language_and_each_key() {
    let site = Site::start(echo_course(""), &[]);
    let (ann, bob) = (site.join("ann"), site.join("bob"));
    ann.scores("cat #ééé", "accepted");
    let short = ann.scores("cat #abcde", "accepted");
    bob.scores("cat #abcd", "accepted");
    assert_verdict(
        &ann.result(ann.offer(json!({"challenge": "trial", "language": "script", "source": "#!/bin/sh\ncat"}))),
        "accepted",
    );
    assert_eq!(places(&ann.board("")), ["1 bob", "2 ann"]);
    assert_eq!(ann.board("")[1]["id"], short);
    assert_eq!(places(&ann.board("?by=chars")), ["1 ann", "2 bob"]);
    assert_eq!(places(&ann.board("?language=script")), ["1 ann"]);
    ann.get("/api/v1/boards/trial?by=luck").is(400);
    ann.get("/boards/trial").says("<svg").says("Size against speed");
}

#[test]
fn entries_are_timed_before_time_decides() {
    let course = echo_course("");
    write_challenge(&course, "rank = ['wall']\nlimits.wall = '30s'", "");
    let site = Site::start(course, &[]);
    let (ann, bob) = (site.join("ann"), site.join("bob"));
    let slow = ann.scores("sleep 1.5; cat", "accepted");
    assert_eq!(ann.read(&format!("submissions/{slow}"))["provisional"], true);
    let fast = bob.scores("cat # longer, and much faster", "accepted");
    assert_eq!(places(&ann.settled_board()), ["1 bob", "2 ann"]);
    assert!(ann.result(slow)["samples"].is_array() && bob.result(fast)["samples"].is_array());
}

#[test]
fn a_close_rival_is_timed_again_beside_a_newcomer() {
    let course = echo_course("");
    write_challenge(&course, "rank = ['wall']\nlimits.wall = '30s'", "");
    let site = Site::start(course, &[]);
    let (ann, bob) = (site.join("ann"), site.join("bob"));
    let earlier = ann.scores("sleep 1; cat", "accepted");
    ann.settled_board();
    let before = ann.result(earlier)["samples"].take();
    bob.scores("sleep 1; cat", "accepted");
    let after = ann.await_entry(earlier, |entry| entry["result"]["samples"] != before);
    assert_eq!(after["result"]["samples"].as_array().unwrap().len(), before.as_array().unwrap().len());
}

#[test]
fn a_lucky_record_falls_and_the_export_replays_everything() {
    let mut site = Site::start(coin_course("[contest]\njoin_code = 'sesame'"), &[]);
    let organiser = site.organiser();
    let ann = site.stranger().join(json!({"handle": "Änn", "password": super::site::PASSWORD, "join_code": "sesame"}));
    let honest = ann.scores("cat # honest", "accepted");
    // One of the two is right on the contest's own case, and wrong on a later pass.
    let guesses = ["echo 0", "echo 1"].map(|guess| ann.submit(guess));
    let fallen = guesses.map(|id| ann.await_entry(id, |entry| entry["result"]["verdict"] == "wrong-answer"));
    assert_eq!(fallen.iter().filter(|entry| entry["flaky"] == true).count(), 1);
    assert_eq!(ann.settled_board()[0]["id"], honest);
    let lucky = fallen.iter().position(|entry| entry["flaky"] == true).unwrap();
    let again = ann.scores(&format!("echo {lucky}"), "accepted");
    assert_eq!(ann.board("")[0]["id"], honest, "the same guess does not get back on the board");
    organiser.send("POST /api/v1/organiser/rejudges/trial", json!({"everything": true})).is(200);
    let preview = eventually("the rejudge", || {
        Some(organiser.read("organiser/rejudges/trial")).filter(|preview| preview["pending"] == 0)
    });
    assert_eq!(
        (&preview["ready"], &preview["verdicts"]),
        (&json!(again), &json!([])),
        "nor does a rejudge put it back"
    );
    let ruled =
        ann.offer(json!({"challenge": "trial", "language": "script", "style": "args", "source": "#!/bin/sh\necho $1"}));
    ann.result(ruled);
    organiser
        .send(&format!("PUT /api/v1/organiser/submissions/{ruled}/disqualification"), json!({"reason": "late"}))
        .is(200);

    let (data, out) = (site.course.outside("data"), site.course.outside("export"));
    let export = ["export", out.to_str().unwrap(), "--data", data.to_str().unwrap()];
    site.course.run(&export).exits(0).says("exported 5 submissions");
    site.course.run(&export).exits(2).says("exists already");
    assert!(!std::fs::read_to_string(out.join("underpar.toml")).unwrap().contains("sesame"));
    let mut replayed = site.course.run(&["-C", out.to_str().unwrap(), "judge", "--format", "json"]).results();
    replayed.sort_by_key(|result| result["path"].to_string());
    assert_eq!(replayed.len(), 5);
    for (id, again) in (1..).zip(&replayed) {
        let then = ann.result(id);
        ["path", "author", "language", "style", "verdict", "bytes"]
            .iter()
            .for_each(|key| assert_eq!(again[key], then[key]));
    }
    assert_eq!(replayed[4]["disqualified"], "late");
}

#[test]
fn a_guess_that_leads_nothing_is_confirmed_too() {
    let site = Site::start(coin_course(""), &[]);
    let (ann, bob) = (site.join("ann"), site.join("bob"));
    ann.scores("cat", "accepted");
    for id in [0, 1].map(|guess| bob.submit(&format!("sleep 0.05; echo {guess}"))) {
        bob.await_entry(id, |entry| entry["result"]["verdict"] == "wrong-answer");
    }
    assert_eq!(bob.read("standings")["standings"][1]["points"], 0);
}

/// Its one case asks for a random 0 or 1 back.
fn coin_course(settings: &str) -> Course {
    let random = "[[random]]\ncount = 1\ninput = '{n}'\nranges = { n = [0, 1] }";
    let course =
        Course::trial(&format!("rank = ['bytes']\nreference = {{ file = 'reference/echo.sh' }}\n{random}"), &[]);
    course.write("reference/echo.sh", "cat").write("underpar.toml", format!("confirm_budget = '600s'\n{settings}"));
    course
}
