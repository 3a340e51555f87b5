//! Which workers get which of a contest's jobs, and how they get in.

use super::nats::{Nats, Worker};
use super::site_on;
use crate::contest::site::places;
use crate::course::{Course, Outcome, assert_verdict};
use crate::service::eventually;
use serde_json::json;
use std::process::Command;

#[test]
#[ignore = "needs nats-server"]
fn with_no_worker_for_its_language_a_job_waits_visibly() {
    let nats = Nats::start("");
    let mut site = site_on(&nats, "", "[language.rare]\nextensions = ['rare']\nrun = ['rare-shell', '{source}']");
    let (ann, organiser, _plain) = (site.join("ann"), site.organiser(), nats.worker("plain", &[]));
    let id = ann.offer(json!({"challenge": "trial", "language": "rare", "source": "cat"}));
    ann.scores("cat", "accepted");
    assert_eq!(ann.read("submissions/1")["waits_for"], "a worker that has rare");
    ann.send("POST /api/v1/trials", json!({"challenge": "trial", "language": "rare", "source": "cat"}))
        .is(409)
        .says("has rare");
    organiser.get("/organiser").says("waits for a worker that has rare").says("plain");
    ann.get("/metrics")
        .says("underpar_queue_depth 1\n")
        .says("underpar_workers 1\n")
        .says("underpar_nats_connected 1\n");

    let home = Course::empty();
    std::os::unix::fs::symlink("/bin/sh", home.outside("rare-shell")).unwrap();
    let path = format!("{}:/usr/bin:/bin", home.outside("").display());
    let _able = crate::service::Service::start(home.command(&["worker", "--nats", &nats.url()]).env("PATH", path));
    assert_verdict(&ann.result(id), "accepted");
}

#[test]
#[ignore = "needs nats-server"]
fn times_from_another_class_are_not_ranked_until_they_are_taken_again() {
    let nats = Nats::start("");
    let site = site_on(&nats, "rank = ['wall']", "[contest]\ntiming_class = 'official'");
    let (ann, bob, _spare) = (site.join("ann"), site.join("bob"), nats.worker("spare", &["--class", "spare"]));
    let slow = ann.scores("sleep 1; cat", "accepted");
    bob.scores("cat", "accepted");
    let board = ann.board("");
    assert_eq!(places(&board), ["1 ann", "1 bob"]);
    assert_eq!(ann.read("standings")["standings"][0]["provisional"], true);
    ann.get("/standings").says(">provisional<");
    assert!(board.iter().all(|line| line["untimed"] == true && line["provisional"] == true));
    let spinner = bob.submit("while :; do :; done");
    bob.await_entry(spinner, |entry| entry["waits_for"] == "a worker of the class official that has bash");
    let _official = nats.worker("official", &["--class", "official"]);
    assert_eq!(places(&ann.settled_board()), ["1 bob", "2 ann"]);
    ann.get("/standings").never_says("provisional");
    assert!(ann.result(slow)["class"] == "official" && bob.result(spinner)["class"] == "official");
}

#[test]
#[ignore = "needs nats-server"]
fn another_protocol_and_no_isolation_are_refused_by_name() {
    let nats = Nats::start("");
    let mut site = site_on(&nats, "", "");
    let (organiser, mut bare, mut roll) =
        (site.organiser(), nats.worker("bare", &["--isolation", "none"]), nats.tap("underpar.roll-call"));
    site.server.await_line("refused the worker bare: its isolation is `none`");
    let presence =
        json!({"protocol": 1, "id": "x", "name": "older", "slots": 4, "languages": ["bash"], "unknown": true});
    eventually("the refusal", || {
        let call = roll.hear();
        roll.say(&call.reply_to, "", presence.to_string().as_bytes());
        organiser.get("/organiser").text().contains("refused: the worker speaks protocol 1").then_some(())
    });
    site.server.await_line("refused the worker older");
    let id = organiser.submit("cat");
    assert_eq!(organiser.read(&format!("submissions/{id}"))["waits_for"], "a worker that has bash");
    roll.say("underpar.roll-call", "nowhere", br#"{"protocol": 1}"#);
    bare.process.await_line("its jobs come in protocol 1; install the same underpar");
}

#[test]
#[ignore = "needs nats-server and openssl"]
fn passwords_and_tls_work_and_stay_out_of_messages() {
    let course = Course::trial("", &[("1", "1")]);
    let file = |name: &str| course.outside(name).to_str().unwrap().to_owned();
    let make = |name: &str, more: &[&str]| {
        let fixed = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2".split(' ');
        let named = [
            "-subj",
            &format!("/CN={name}"),
            "-keyout",
            &file(&format!("{name}.key")),
            "-out",
            &file(&format!("{name}.pem")),
        ];
        Outcome::of(Command::new("openssl").args(fixed).args(named).args(more)).exits(0);
    };
    let (authority, certificate, key) = (file("ca.pem"), file("leaf.pem"), file("leaf.key"));
    make("ca", &[]);
    let host = crate::service::own_loopback();
    make(
        "leaf",
        &[
            "-CA",
            &authority,
            "-CAkey",
            &file("ca.key"),
            "-addext",
            &format!("subjectAltName=IP:{host}"),
            "-addext",
            "basicConstraints=CA:FALSE",
        ],
    );
    let tls = format!("tls {{ cert_file: {certificate:?}, key_file: {key:?}, ca_file: {authority:?}, verify: true }}");
    let nats = Nats::start_at(&host, &format!("{tls}\nauthorization {{ user: judge, password: \"s3cret/word\" }}"));
    let trust = ["--nats-ca", &authority, "--nats-cert", &certificate, "--nats-key", &key];
    let url = |secret: &str| format!("tls://judge:{secret}@{}", nats.address);

    let worker = Worker::start(Course::empty(), &[&["--nats", &url("s3cret%2Fword")], &trust[..]].concat());
    let judge = |url: &str, trust: &[&str]| {
        let mut command =
            course.submit("a.sh", "cat").command(&[&["judge", "--format", "json", "--nats", url], trust].concat());
        Outcome::of(command.env("UNDERPAR_NATS_USER", "judge").env("UNDERPAR_NATS_PASSWORD", "s3cret/word"))
            .never_says("s3cret")
    };
    assert_verdict(&judge(&nats.url(), &trust).results()[0], "accepted");
    judge(&url("s3cret-wrong"), &trust).exits(3).says("authorization");
    judge(&url("s3cret%2Fword"), &[]).exits(3).says("cannot connect to NATS");
    judge(&url("s3cret/word"), &trust).says("--nats takes an address");
    assert!(!worker.process.said().contains("s3cret"));
}
