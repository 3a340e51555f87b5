//! `--nats-creds`, against a NATS that trusts an operator. The claims are those of NATS's JWTs, version 2.

use super::nats::{Nats, Worker};
use crate::contest::{echo_course, site::Site};
use crate::course::{Course, assert_verdict};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use nkeys::KeyPair;
use serde_json::{Value, json};

fn jwt(issuer: &KeyPair, subject: &KeyPair, kind: &str, mut claims: Value) -> String {
    claims["type"] = kind.into();
    claims["version"] = 2.into();
    let body = json!({"iss": issuer.public_key(), "sub": subject.public_key(), "iat": 1, "name": kind, "nats": claims});
    let signed = [json!({"typ": "JWT", "alg": "ed25519-nkey"}), body]
        .map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string()))
        .join(".");
    format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(issuer.sign(signed.as_bytes()).unwrap()))
}

/// A new user's file, and the secret in it.
fn credentials(account: &KeyPair) -> (String, String) {
    let user = KeyPair::new_user();
    let seed = user.seed().unwrap();
    let token = jwt(account, &user, "user", json!({"subs": -1, "data": -1, "payload": -1}));
    let part = |name: &str, content: &str| format!("-----BEGIN {name}-----\n{content}\n------END {name}------\n\n");
    (part("NATS USER JWT", &token) + &part("USER NKEY SEED", &seed), seed)
}

#[test]
#[ignore = "needs nats-server"]
fn a_credentials_file_lets_a_judge_a_contest_and_a_worker_in() {
    let operator = KeyPair::new_operator();
    let [system, account, unknown] = [(); 3].map(|()| KeyPair::new_account());
    let limits =
        json!({"subs": -1, "data": -1, "payload": -1, "conn": -1, "imports": -1, "exports": -1, "wildcards": true});
    let mut with_jetstream = limits.clone();
    ["mem_storage", "disk_storage", "streams", "consumer"].iter().for_each(|limit| with_jetstream[limit] = (-1).into());
    let known = [(&system, limits), (&account, with_jetstream)].map(|(key, limits)| {
        format!("{}: {:?}\n", key.public_key(), jwt(&operator, key, "account", json!({"limits": limits})))
    });
    let nats = Nats::start(&format!(
        "operator: {:?}\nsystem_account: {}\nresolver: MEMORY\nresolver_preload {{\n{}}}",
        jwt(&operator, &operator, "operator", json!({})),
        system.public_key(),
        known.concat(),
    ));
    let course = echo_course("");
    let (own, seed) = credentials(&account);
    let [own, windows, foreign, junk] = [
        ("own", own.clone()),
        ("windows", own.replace('\n', "\r\n")),
        ("foreign", credentials(&unknown).0),
        ("junk", seed.clone()),
    ]
    .map(|(name, text)| {
        std::fs::write(course.outside(name), text).unwrap();
        course.outside(name).to_str().unwrap().to_owned()
    });
    let url = nats.url();
    let worker = Worker::start(Course::empty(), &["--nats", &url, "--nats-creds", &own]);
    course.submit("ann.sh", format!("cat; cat {own} 2>/dev/null; true"));
    let judge =
        |more: &[&str]| course.run(&[&["judge", "--format", "json", "--nats", &url], more].concat()).never_says(&seed);
    assert_verdict(&judge(&["--nats-creds", &windows]).results()[0], "accepted");
    judge(&[]).exits(3).says("authorization");
    judge(&["--nats-creds", &foreign]).exits(3).says("authorization");
    judge(&["--nats-creds", &junk]).says("is not a NATS credentials file");
    let site = Site::start(course, &["--jobs", "0", "--nats", &url, "--nats-creds", &own]);
    site.join("bob").scores("cat", "accepted");
    assert!(!worker.process.said().contains(&seed) && !site.server.said().contains(&seed));
}
