//! A contest takes the same steps as `judge`, and no player waits for another's.

use super::site::{Client, Site, places};
use super::{echo_course, write_challenge, write_settings};
use crate::course::{Course, assert_verdict, write};
use crate::service::eventually;
use serde_json::json;

const REJUDGE: &str = "/api/v1/organiser/rejudges/trial";

fn is_running(organiser: &Client, kind: &str) -> bool {
    let queue = organiser.read("organiser/queue");
    queue["tasks"].as_array().unwrap().iter().any(|task| task["kind"] == kind && task["running"] == true)
}

#[cfg(target_os = "linux")]
#[test]
fn a_sleeper_is_run_again_beside_other_players_and_not_before_them() {
    // On one core its children wait for each other, so it looks starved.
    let mut one_core = rustix::thread::CpuSet::new();
    one_core.set(rustix::thread::sched_getcpu());
    rustix::thread::sched_setaffinity(None, &one_core).unwrap();
    let course = Course::trial("[limits]\ntime = '5s'\nwall = '12s'", &[("par", "par")]);
    write_settings(&course, "");
    let mut site = Site::start(course, &["--jobs", "2"]);
    let (ann, bob, organiser) = (site.join("ann"), site.join("bob"), site.organiser());
    let sleeper = ann.scores(
        "for i in 1 2 3 4 5 6; do (for ((n = 0; n < 50000; n++)); do :; done) & done; wait; sleep 99",
        "time-limit",
    );
    eventually("its second run", || is_running(&organiser, "recheck").then_some(()));
    let another = ann.submit("cat");
    bob.scores("cat", "accepted");
    assert!(is_running(&organiser, "recheck"));
    assert_eq!(ann.read(&format!("submissions/{sleeper}"))["provisional"], true);
    assert_eq!(ann.read(&format!("submissions/{another}"))["status"], "queued", "ann would hold both slots");
    assert_verdict(&ann.await_entry(sleeper, |entry| entry["provisional"] == false)["result"], "time-limit");
}

#[test]
fn a_pitfalls_hint_comes_with_a_verdict_and_with_a_trial() {
    let course = echo_course("");
    write_challenge(&course, "", "[[pitfall]]\nfile = 'reference/shout.sh'\nhint = 'No need to shout.'");
    course.write("reference/shout.sh", "tr a-z A-Z");
    let site = Site::start(course, &[]);
    let ann = site.join("ann");
    let source = "read x; echo ${x^^}";
    let id = ann.scores(source, "wrong-answer");
    assert_eq!(ann.result(id)["diagnosis"], json!({"kind": "pitfall", "hint": "No need to shout."}));
    ann.get(&format!("/submissions/{id}")).says("No need to shout.");
    ann.send("POST /api/v1/trials", json!({"challenge": "trial", "language": "bash", "source": source}))
        .says("No need to shout.");
    assert!(ann.result(ann.scores("echo no", "wrong-answer"))["diagnosis"].is_null());
}

#[test]
fn a_failing_entry_shows_the_figures_of_its_visible_cases_on_a_board() {
    let site = Site::start(echo_course(""), &[]);
    let ann = site.join("ann");
    let result = ann.result(ann.scores("echo no", "wrong-answer"));
    for figure in ["cpu_ms", "wall_ms", "memory_kib"] {
        assert!(result[figure].as_f64().unwrap() > 0.0);
        assert_eq!(ann.board("")[0][figure], result["cases"][0][figure]);
        assert_eq!(ann.read("submissions")["submissions"][0]["result"][figure], result[figure]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_timing_run_that_fails_beside_another_program_demotes_nobody() {
    use crate::survivors::{await_sleepers, unique_nap};
    let course = echo_course("");
    let flags = course.outside("flags");
    write(&flags.join("keep"), "");
    course.write(
        "underpar.toml",
        format!("confirm_budget = '1ms'\ntiming_budget = '99s'\n[language.bash]\npaths = [{flags:?}]"),
    );
    write_challenge(&course, "rank = ['time']", "[limits]\ntime = '60s'\nwall = '200s'");
    let mut site = Site::start(course, &["--jobs", "2"]);
    let (ann, bob, organiser) = (site.join("ann"), site.join("bob"), site.organiser());
    let hold = flags.join("hold");
    let nap = unique_nap(7);
    let held = format!("{{ sleep {nap} & while [ -e {hold:?} ]; do sleep .05; done; exit 1; }}");
    let id = ann.scores(&format!("sleep 1; [ -e {hold:?} ] && {held}; cat"), "accepted");
    eventually("timing", || is_running(&organiser, "time").then_some(()));
    write(&hold, "");
    await_sleepers(&nap, 1);
    bob.scores("echo no", "wrong-answer");
    std::fs::remove_file(&hold).unwrap();
    assert_verdict(&ann.await_entry(id, |entry| entry["provisional"] == false)["result"], "accepted");
}

#[test]
fn a_rejudge_confirms_before_it_is_previewed_so_applying_it_brings_no_surprise() {
    let course = echo_course("");
    course.write("underpar.toml", "confirm_budget = '60s'\ntiming_budget = '30ms'");
    let mut site = Site::start(course, &[]);
    let (ann, bob, organiser) = (site.join("ann"), site.join("bob"), site.organiser());
    bob.scores("cat # every line of the input, whatever it is, and however long", "accepted");
    // The random case of the first pass shows in the organiser's view of a failure.
    site.course.write("reference/echo.sh", "cat");
    let random = "[[random]]\ncount = 1\ninput = '{n}'\nranges = { n = [1, 999999999] }";
    let reload = |top: &str, bottom: &str| {
        write_challenge(
            &site.course,
            &format!("rank = ['bytes']\nreference = {{ file = 'reference/echo.sh' }}\n{top}"),
            bottom,
        );
        organiser.send("POST /api/v1/organiser/reload", json!({})).is(200);
    };
    reload("", random);
    let probe = organiser.result(organiser.submit("echo no"));
    let first_input = probe["cases"][2]["evidence"]["input"].as_str().unwrap().trim();
    reload("", "[[case]]\ninput = 'x'\noutput = 'x'");
    let lucky = ann.scores(&format!("grep -E 'a|{first_input}';:"), "wrong-answer");
    reload("", random);

    organiser.send(&format!("POST {REJUDGE}"), json!({})).is(200);
    let preview =
        eventually("the rejudge", || Some(organiser.get(REJUDGE).json()).filter(|preview| preview["pending"] == 0));
    assert_eq!((&preview["verdicts"], &preview["places"]), (&json!([]), &json!([])));
    assert_eq!(ann.read(&format!("submissions/{lucky}"))["flaky"], false, "nothing changes before it is applied");
    organiser.send(&format!("POST {REJUDGE}/apply"), json!({})).is(200);
    let board = ann.board("");
    assert_eq!(places(&board), ["1 bob", "2 ann"]);
    assert!(board.iter().all(|line| line["provisional"] == false));
    assert_eq!(ann.read(&format!("submissions/{lucky}"))["flaky"], true);
}
