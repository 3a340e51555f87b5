//! Each kind on the contest site, judged there and by a worker.

use super::{BISECTS, ENCODES, guessing, ladder, optimising, spins_past, two_passes};
use crate::contest::site::{Site, places};
use crate::contest::write_settings;
use crate::course::{Course, assert_verdict};
use serde_json::json;

fn play_each_kind(args: &[&str]) {
    let start = |course: Course| {
        write_settings(&course, "");
        Site::start(course, args)
    };

    let site = start(guessing(""));
    let ann = site.join("ann");
    ann.scores(BISECTS, "accepted");
    let wrong = ann.result(ann.scores("echo 50; read reply; echo oops", "wrong-answer"));
    assert_eq!(wrong["cases"][0]["evidence"]["transcript"], "> 50\n< lower\n> oops");
    assert!(!wrong.to_string().contains("higher"), "{wrong:#}");
    drop(site);

    let site = start(two_passes());
    let ann = site.join("ann");
    ann.scores(ENCODES, "accepted");
    ann.scores("echo 1", "wrong-answer");
    drop(site);

    let site = start(optimising("min"));
    site.join("loose").scores("echo 40", "accepted");
    let ann = site.join("ann");
    ann.scores("echo 50", "accepted");
    ann.scores("read n; echo $n # longer, and better", "accepted");
    let board = ann.settled_board();
    assert_eq!(places(&board), ["1 ann", "2 loose"]);
    assert_eq!([&board[0]["value"], &board[1]["value"]], [40.0, 80.0]);
    assert_eq!(ann.read("standings")["standings"][1]["points"], 500);
    drop(site);

    let mut site = start(ladder());
    site.join("bob").scores(&spins_past(10), "accepted");
    site.join("ann").scores(&spins_past(30), "accepted");
    site.stranger().settled_board();
    site.restart();
    let board = site.stranger().settled_board();
    assert_eq!(places(&board), ["1 ann", "2 bob"]);
    assert_eq!([&board[0]["reach"], &board[1]["reach"]], [30, 10]);
    drop(site);

    let site = start(Course::trial("compare = 'quine'", &[]));
    let ann = site.join("ann");
    ann.scores(r#"s='s=\47%s\47;printf "$s" "$s"';printf "$s" "$s""#, "accepted");
    ann.scores("cat $0;:", "wrong-answer");
    drop(site);

    let site = start(Course::trial("output_only = true", &[("3141", "9")]));
    let ann = site.join("ann");
    ann.get("/api/v1/challenges/trial/inputs").is(200);
    assert_verdict(
        &ann.result(ann.offer(json!({"challenge": "trial", "file_name": "answer.txt", "source": "9"}))),
        "accepted",
    );
    site.course
        .write("mine/1.out", "9")
        .run(&["submit", "trial", "mine", "--server", &site.url, "--token", &ann.token])
        .exits(0);
    assert_verdict(
        &ann.result(ann.offer(json!({"challenge": "trial", "language": "text", "source": "8"}))),
        "wrong-answer",
    );
}

#[test]
fn each_kind_is_played_in_a_contest() {
    play_each_kind(&[]);
}

#[cfg(feature = "remote")]
#[test]
#[ignore = "needs nats-server"]
fn each_kind_is_judged_by_a_worker() {
    let nats = crate::workers::nats::Nats::start("");
    let _worker = nats.worker("one", &[]);
    play_each_kind(&["--nats", &nats.url(), "--jobs", "0"]);
}

#[test]
fn a_race_is_won_by_the_first_right_answer() {
    let course = Course::trial("rank = ['submitted']", &[("1", "1")]);
    write_settings(&course, "");
    let site = Site::start(course, &[]);
    let [ann, bob] = ["ann", "bob"].map(|handle| site.join(handle));
    ann.scores("echo", "wrong-answer");
    bob.scores("read n; echo $n", "accepted");
    ann.scores("cat", "accepted");
    bob.scores("cat", "accepted");
    assert_eq!(places(&ann.settled_board()), ["1 bob", "2 ann"]);
}
