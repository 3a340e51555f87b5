//! Disqualifying a program or a player.

use super::site::{Client, Reply, Site, places};
use super::{echo_course, write_challenge};
use serde_json::json;

fn rule(organiser: &Client, method: &str, subject: &str, reason: &str) -> Reply {
    organiser.send(&format!("{method} /api/v1/organiser/{subject}/disqualification"), json!({"reason": reason}))
}

#[test]
fn a_ruling_shows_its_reason_and_can_be_taken_back() {
    let mut site = Site::start(echo_course(""), &[]);
    let (ann, bob, organiser) = (site.join("ann"), site.join("bob"), site.organiser());
    ann.scores("cat", "accepted");
    ann.scores("cat # longer", "accepted");
    bob.scores("cat #", "accepted");
    let rule = |method: &str, subject: &str, reason: &str| rule(&organiser, method, subject, reason);
    rule("PUT", "submissions/1", " ").is(400);
    rule("PUT", "submissions/1", "a lookup table").is(200);
    ann.scores("cat", "accepted");
    let board = bob.board("");
    assert_eq!(
        (places(&board), &board[2]["disqualified"]),
        (["1 bob", "2 ann", "null ann"].map(String::from).into(), &json!("a lookup table"))
    );
    rule("DELETE", "submissions/1", "").is(200);
    assert_eq!(places(&bob.board("")), ["1 ann", "2 bob"]);

    rule("PUT", "players/ann", "two accounts").is(200);
    assert_eq!(places(&bob.board("")), ["1 bob", "null ann"]);
    ann.send("POST /api/v1/submissions", super::routes::any_body()).is(403).says("two accounts");
}

#[test]
fn a_ruling_is_on_the_players_program_whenever_it_is_sent() {
    let mut site = Site::start(echo_course(""), &[]);
    let (ann, bob, organiser) = (site.join("ann"), site.join("bob"), site.organiser());
    bob.scores("cat", "accepted");
    ann.scores("cat", "accepted");
    ann.scores("cat", "accepted");
    rule(&organiser, "PUT", "submissions/3", "copied from bob").is(200);
    assert_eq!(places(&bob.board("")), ["1 bob", "null ann"]);
    organiser.get("/submissions/2").says("Reinstate").says("The same program from other players");

    write_challenge(&site.course, "rank = ['bytes']", "[[case]]\ninput = 'more'\noutput = 'more'");
    organiser.send("POST /api/v1/organiser/reload", json!({})).is(200);
    ann.result(ann.offer(json!({"challenge": "trial", "language": "bash", "style": "args", "source": "cat"})));
    let again = ann.scores("cat", "accepted");
    for id in [again - 1, again] {
        assert_eq!(ann.read(&format!("submissions/{id}"))["disqualified"], "copied from bob");
    }
    assert_eq!(places(&bob.board("")), ["1 bob", "null ann"]);
    rule(&organiser, "DELETE", "submissions/2", "").is(200);
    assert!(
        ann.read("submissions")["submissions"].as_array().unwrap().iter().all(|entry| entry["disqualified"].is_null())
    );
}

#[test]
fn an_entry_of_a_disqualified_player_says_where_the_ruling_is() {
    let mut site = Site::start(echo_course(""), &[]);
    let (ann, organiser) = (site.join("ann"), site.organiser());
    ann.scores("cat", "accepted");
    rule(&organiser, "PUT", "players/ann", "two accounts").is(200);
    rule(&organiser, "DELETE", "submissions/1", "").is(409).says("the ruling is on the player ann");
    organiser.get("/submissions/1").says("The ruling is on the player").never_says("<button>Reinstate");
}

#[test]
fn the_overviews_counts_outlast_a_restart_and_leave_out_what_is_disqualified() {
    let mut site = Site::start(echo_course(""), &[]);
    let organiser = site.organiser();
    for handle in ["ann", "bob", "cy"] {
        site.join(handle).scores("cat", "accepted");
    }
    rule(&organiser, "PUT", "players/ann", "two accounts").is(200);
    rule(&organiser, "PUT", "submissions/2", "a lookup table").is(200);
    site.restart();
    let page = organiser.with_token(&organiser.token).get("/organiser");
    page.says("Players</dt><dd>2<").says("Entries</dt><dd>1<").says("<td class=\"number\">1<");
}
