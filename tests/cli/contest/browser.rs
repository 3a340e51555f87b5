//! The site in a real Chromium.

use super::echo_course;
use super::site::{PASSWORD, Site};
use super::webdriver::{Browser, CONTROL, ENTER, ESCAPE, TAB};
use serde_json::json;

const SOURCE: &str = "[name=source]";

/// By keyboard alone.
fn join(url: &str, handle: &str) -> Browser {
    let browser = Browser::open(url);
    browser.type_in("[name=handle]", &format!("{handle}{TAB}{PASSWORD}{ENTER}"));
    browser.await_text("nav.me", handle);
    browser
}

fn at_the_editor(site: &Site) -> Browser {
    let browser = join(&format!("{}/join?next=/challenges/trial", site.url), "ann");
    browser.click("option[value=bash]");
    browser
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_second_browser_sees_the_board_change() {
    let site = Site::start(echo_course(""), &[]);
    let (player, spectator) = (at_the_editor(&site), Browser::open(&format!("{}/boards/trial", site.url)));
    spectator.await_text("#board", "No entry yet");
    spectator.evaluate("window.isSamePage = true");

    player.type_in(SOURCE, &format!("rev{CONTROL}{ENTER}"));
    player.await_text("#latest", "+ rap");
    spectator.await_text("#board", "wrong-answer");
    player.type_in(SOURCE, &format!("|rev{CONTROL}{ENTER}"));
    player.await_text("#latest", "accepted");
    spectator.await_text("#board tbody", "ann shortest");
    assert_eq!(spectator.evaluate("[isSamePage, document.querySelector('td.lead').innerText]"), json!([true, "7"]));
    assert_eq!([player.complaints(), spectator.complaints()], [json!([]), json!([])]);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn the_count_shown_is_the_count_scored() {
    let site = Site::start(echo_course(""), &[]);
    let player = at_the_editor(&site);
    player.type_in(SOURCE, &format!("cat\n{TAB}#é{ESCAPE}{TAB}"));
    assert_eq!(player.evaluate("document.activeElement.tagName"), "SUMMARY");
    player.reload();
    player.await_text("#count", "8 bytes · 7 chars");
    player.click("summary");
    player.type_in("[name=input]", &format!("birdie{CONTROL}{ENTER}"));
    player.await_text("#trial", "birdie");
    player.click("#submit");
    player.await_text("#latest", "8 bytes");

    site.course.write("mine.args.sh", b"echo $1\r\n#\xff\xe2\x82\r\n");
    player.type_in("[name=file]", site.course.path("mine.args.sh").to_str().unwrap());
    player.await_text("#count", "15 bytes · 15 chars");
    player.click("#submit");
    player.await_text("#latest", "15 bytes");
    player.await_text("#latest", "accepted");
    player.click("#upload button");
    assert_eq!(player.evaluate("document.querySelector('[name=source]').value"), "cat\n\t#é");
    assert_eq!(player.complaints(), json!([]));
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn an_organiser_rules_and_rejudges_from_the_pages() {
    let mut site = Site::start(echo_course(""), &[]);
    site.join("bob").scores("cat", "accepted");
    let organiser = join(&site.server.await_line("which works once: "), "boss");
    organiser.go(&format!("{}/organiser/rejudges/trial", site.url));
    organiser.click("#rejudge button");
    organiser.await_text("#rejudge", "Nobody's place changes");
    organiser.click("#rejudge .primary");
    organiser.await_text("#rejudge", "0 of 1 submission");
    organiser.go(&format!("{}/submissions/1", site.url));
    organiser.type_in("[name=reason]", &format!("too short{ENTER}"));
    organiser.await_text("#outcome", "disqualified: too short");
    organiser.await_text("#ruling", "Reinstate");
    assert_eq!(organiser.complaints(), json!([]));
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_corrected_statement_reaches_an_open_page_and_keeps_the_draft() {
    let mut site = Site::start(echo_course(""), &[]);
    let player = at_the_editor(&site);
    player.type_in(SOURCE, "cat");
    super::write_challenge(&site.course, "statement = 'Every line, that is.'", "");
    site.organiser().send("POST /api/v1/organiser/reload", json!({})).is(200);
    player.await_text(".statement", "Every line");
    player.await_text("#count", "3 bytes");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn starter_code_follows_the_language_until_it_is_edited() {
    let site = Site::start(crate::course::Course::trial("signature = 'twice(n: int) -> int'", &[("2", "4")]), &[]);
    let player = at_the_editor(&site);
    let source = || player.evaluate("document.querySelector('[name=source]').value");
    assert_eq!(source(), "");
    player.click("option[value=rust]");
    assert_eq!(source(), site.course.run(&["starter", "trial", "rust"]).stdout);
    player.type_in(SOURCE, "// mine");
    player.click("option[value=c]");
    assert!(source().as_str().unwrap().contains("// mine"));
    assert_eq!(player.complaints(), json!([]));
}
