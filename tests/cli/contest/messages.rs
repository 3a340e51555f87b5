//! Announcements, questions and answers.

use super::site::{Client, Site};
use super::{echo_course, write_challenge};
use serde_json::json;

fn ask(player: &Client, text: &str) -> u64 {
    player.send("POST /api/v1/questions", json!({"challenge": "trial", "text": text})).is(201).json()["id"]
        .as_u64()
        .unwrap()
}

#[test]
fn an_answer_is_private_or_public_and_the_asker_stays_unnamed() {
    let mut site = Site::start(echo_course(""), &[]);
    let (ann, bob, organiser) = (site.join("ann"), site.join("bob"), site.organiser());
    let mut bobs_events = bob.events();
    let id = ask(&ann, "Is <b>tac</b> allowed?");
    let answer = |public: bool| {
        organiser
            .send(&format!("PUT /api/v1/organiser/questions/{id}/answer"), json!({"text": "Yes.", "public": public}))
            .is(200)
    };
    assert_eq!(organiser.read("messages")["questions"][0]["author"], "ann");
    answer(false);
    ann.get("/standings").says("Private answer").says("&lt;b&gt;tac");
    for path in ["/api/v1/messages", "/messages", "/challenges/trial", "/"] {
        bob.get(path).is(200).never_says("tac");
        site.stranger().get(path).is(200).never_says("tac");
    }
    bob.submit("cat");
    assert_eq!(bobs_events.find(|name| name != "contest").unwrap(), "submission");

    answer(true);
    assert!(bobs_events.any(|name| name == "messages"));
    site.restart();
    let question = site.stranger().read("messages")["questions"][0].take();
    assert_eq!([&question["answer"], &question["author"]], [&json!("Yes."), &json!(null)]);
    site.stranger().get("/challenges/trial").says("&lt;b&gt;tac").never_says("asked by");
}

#[test]
fn an_announcement_shows_until_it_is_read_and_can_be_removed() {
    let mut site = Site::start(echo_course(""), &[]);
    let (ann, organiser) = (site.join("ann"), site.organiser());
    let announce = |text: &str| organiser.send("POST /api/v1/organiser/announcements", json!({"text": text}));
    announce(" ").is(400);
    announce(&"x".repeat(2001)).is(400).says("1 to 2000");
    announce("Pizza is here.").is(201);
    ann.get("/boards/trial").says("Pizza is here.");
    ann.send("PUT /api/v1/me/read", json!({"until": "2999-01-01T00:00:00Z"})).is(200);
    announce("It has gone.").is(201);
    ann.get("/boards/trial").says("It has gone.").never_says("Pizza");
    site.stranger().get("/").says("It has gone.");
    organiser.send("PUT /api/v1/organiser/questions/2/answer", json!({"text": "No."})).is(404);
    organiser.send("DELETE /api/v1/organiser/messages/2", json!({})).is(200);
    ann.get("/messages").says("Pizza is here.").never_says("It has gone.");
}

#[test]
fn a_message_is_as_hidden_as_its_challenge_and_questions_are_limited() {
    let course = echo_course("");
    write_challenge(&course, "start = 2999-01-01", "");
    let mut site = Site::start(course, &[]);
    let (ann, organiser) = (site.join("ann"), site.organiser());
    organiser
        .send("POST /api/v1/organiser/announcements", json!({"challenge": "trial", "text": "Mind the bunker."}))
        .is(201);
    ann.get("/api/v1/messages").never_says("bunker");
    ann.get("/").never_says("bunker");
    ann.send("POST /api/v1/questions", json!({"challenge": "trial", "text": "What is it?"})).is(404);
    ann.send("PUT /api/v1/me/read", json!({"until": jiff::Timestamp::now()})).is(200);
    std::fs::rename(site.course.path("challenges/trial.toml"), site.course.path("challenges/later.toml")).unwrap();
    organiser.send("POST /api/v1/organiser/reload", json!({})).is(200);
    ann.get("/api/v1/messages").never_says("bunker");
    write_challenge(&site.course, &format!("start = {}", jiff::Timestamp::now()), "");
    organiser.send("POST /api/v1/organiser/reload", json!({})).is(200);
    ann.get("/standings").says("bunker");
    let statuses: Vec<_> =
        (0..11).map(|_| ann.send("POST /api/v1/questions", json!({"text": "When?"})).status).collect();
    assert_eq!(statuses, [&[201; 10][..], &[409]].concat());
}
