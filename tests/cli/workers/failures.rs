//! Workers, NATS and the server die, and nothing is lost or counted twice.

use super::nats::{Nats, Tap};
use super::{await_workers, site_on};
use crate::contest::site::{Client, Site};
use crate::course::assert_verdict;
use rustix::process::Signal;

const CALLS: &str = "underpar.desk.*.call";

/// Only the first case is slow.
fn slow(seconds: u32) -> String {
    format!("read x; [ $x = par ] && sleep {seconds}; echo $x")
}

/// A result is a scorecard in JSON, and a start is not.
fn await_start(calls: &mut Tap) {
    while calls.hear().payload.contains(&b'{') {}
}

#[track_caller]
fn assert_each_counted_once(site: &Site, player: &Client, ids: &[u64]) {
    ids.iter().for_each(|id| assert_verdict(&player.result(*id), "accepted"));
    let counts =
        site.database()
            .query_row("SELECT (SELECT count(*) FROM results), (SELECT count(*) FROM queue)", [], |row| row.try_into());
    assert_eq!(counts, Ok((ids.len() as u32, 0)));
}

#[test]
#[ignore = "needs nats-server"]
fn a_dead_workers_job_is_taken_up() {
    let nats = Nats::start("");
    let (site, mut first, mut calls) = (site_on(&nats, "", ""), nats.worker("first", &[]), nats.tap(CALLS));
    let ann = site.join("ann");
    let id = ann.submit(&slow(4));
    await_start(&mut calls);
    first.process.kill();
    let _second = nats.worker("second", &[]);
    assert_each_counted_once(&site, &ann, &[id]);
    ann.get("/metrics").says("underpar_faults_total 0\n").says("underpar_submissions_judged_total 1\n");
}

#[test]
#[ignore = "needs nats-server"]
fn a_long_job_keeps_its_lease_and_is_finished_on_sigterm() {
    let nats = Nats::start("");
    let (site, mut first, mut calls) = (site_on(&nats, "", ""), nats.worker("first", &[]), nats.tap(CALLS));
    let ann = site.join("ann");
    let id = ann.submit(&slow(22));
    await_start(&mut calls);
    let _second = nats.worker("second", &[]);
    first.process.signal(Signal::TERM);
    let next = String::from_utf8_lossy(&calls.hear().payload).into_owned();
    assert!(next.contains("first") && !next.contains("second"), "nobody else started it: {next}");
    assert_eq!(first.process.await_exit(), Some(0));
    assert_each_counted_once(&site, &ann, &[id]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_job_that_keeps_killing_workers_is_given_up() {
    let nats = Nats::start("");
    let (mut site, mut calls) = (site_on(&nats, "", ""), nats.tap(CALLS));
    let ann = site.join("ann");
    let id = ann.submit(&slow(100));
    for _ in 0..3 {
        let _victim = nats.worker("victim", &[]);
        await_start(&mut calls);
    }
    let _survivor = nats.worker("survivor", &[]);
    assert_verdict(&ann.result(id), "judge-error");
    let organiser = site.organiser();
    organiser.get("/organiser").says("Not judged");
    organiser.get("/submissions/1").says("3 workers took this job");
    ann.scores("cat", "accepted");
}

#[test]
#[ignore = "needs nats-server"]
fn nats_restarts_with_its_store_and_without() {
    let mut nats = Nats::start("");
    let (site, _worker) = (site_on(&nats, "", ""), nats.worker("one", &["--jobs", "1"]));
    let (ann, mut ids) = (site.join("ann"), Vec::new());
    for loses_its_store in [false, true] {
        let mut calls = nats.tap(CALLS);
        ids.extend([ann.submit(&slow(2)), ann.submit("cat")]);
        await_start(&mut calls);
        nats.server.kill();
        ids.push(ann.submit("cat # while it is down"));
        crate::service::eventually("the outage to show", || {
            ann.get("/healthz").text().contains("degraded").then_some(())
        });
        nats.restart(loses_its_store);
        assert_each_counted_once(&site, &ann, &ids);
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_job_that_waits_in_a_lost_store_is_sent_again() {
    let mut nats = Nats::start("");
    let (site, worker) = (site_on(&nats, "", ""), nats.worker("one", &[]));
    let (ann, mut new_jobs) = (site.join("ann"), nats.tap("underpar.4.new-jobs"));
    await_workers(&ann, 1);
    worker.process.signal(Signal::STOP);
    let id = ann.submit("cat");
    new_jobs.hear();
    nats.restart(true);
    worker.process.signal(Signal::CONT);
    assert_each_counted_once(&site, &ann, &[id]);
}

#[test]
#[ignore = "needs nats-server"]
fn the_server_restarts_with_jobs_out() {
    let mut nats = Nats::start("");
    let (mut site, _worker, mut calls) = (site_on(&nats, "", ""), nats.worker("one", &[]), nats.tap(CALLS));
    let ann = site.join("ann");
    let ids = [&*slow(2), "cat", "cat #"].map(|source| ann.submit(source));
    await_start(&mut calls);
    site.restart();
    assert_each_counted_once(&site, &ann.with_token(&ann.token), &ids);

    nats.server.kill();
    site.restart();
    let ann = ann.with_token(&ann.token);
    let during_the_outage = ann.submit("cat ##");
    nats.restart(true);
    assert_each_counted_once(&site, &ann, &[&ids[..], &[during_the_outage]].concat());
}

#[test]
#[ignore = "needs nats-server"]
fn a_result_that_comes_twice_counts_once() {
    let nats = Nats::start("");
    let (site, _worker, mut calls) = (site_on(&nats, "", ""), nats.worker("one", &[]), nats.tap(CALLS));
    let ann = site.join("ann");
    let id = ann.scores("cat", "accepted");
    let toolchain_at = |payload: &[u8]| payload.windows(5).position(|part| part == b"Bash ");
    let result = std::iter::repeat_with(|| calls.hear()).find(|call| toolchain_at(&call.payload).is_some()).unwrap();
    // The copy differs, so that it would show if it were taken.
    let mut copy = result.payload.clone();
    copy[toolchain_at(&result.payload).unwrap()] = b'D';
    let mut replies = nats.tap("second.reply");
    replies.say(&result.subject, "second.reply", &copy);
    assert_eq!(replies.hear().payload, [0], "it is not wanted");
    assert_each_counted_once(&site, &ann, &[id]);
    assert!(ann.result(id)["toolchain"].as_str().unwrap().starts_with("Bash "));
}

#[test]
#[ignore = "needs nats-server"]
fn the_server_judges_by_itself_while_nats_is_away() {
    let mut nats = Nats::start("");
    let course = crate::contest::echo_course("");
    crate::contest::write_challenge(&course, "limits.wall = '200s'", "");
    let (site, _worker, mut calls) =
        (Site::start(course, &["--nats", &nats.url(), "--jobs", "1"]), nats.worker("one", &[]), nats.tap(CALLS));
    let (ann, bob) = (site.join("ann"), site.join("bob"));
    await_workers(&ann, 1);
    let held = ann.submit(&slow(2));
    await_start(&mut calls);
    nats.server.kill();
    assert_each_counted_once(&site, &ann, &[held]);
    bob.scores("cat", "accepted");
}

#[test]
#[ignore = "needs nats-server"]
fn a_broken_worker_does_not_turn_the_queue_into_faults() {
    let nats = Nats::start("");
    let (site, mut broken) = (site_on(&nats, "", ""), nats.worker("broken", &[]));
    std::fs::write(broken.home.outside("cache/challenges"), "in the way").unwrap();
    let ann = site.join("ann");
    let ids = [0; 6].map(|_| ann.submit("cat"));
    broken.process.await_line("taking no jobs for a while");
    let _sound = nats.worker("sound", &["--jobs", "1"]);
    assert_each_counted_once(&site, &ann, &ids);
}
