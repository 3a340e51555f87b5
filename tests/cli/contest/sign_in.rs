//! Signing in through an OpenID Connect provider.

use super::browser::join;
use super::routes::everything_readable;
use super::site::{PASSWORD, Site};
use super::webdriver::{Browser, ENTER, TAB};
use super::{echo_course, write_settings};
use crate::course::Outcome;
use crate::service::{Service, own_loopback};
use serde_json::json;
use std::process::Command;

const WITH_SECRET: [&str; 2] = ["env", "UNDERPAR_OIDC_SECRET=open sesame"];
const ONLY_OURS: &str = "domains = ['example.com']\norganisers = ['Boss@example.com']";

fn settings(issuer: &str, more: &str) -> String {
    format!(
        "[contest]\ntitle = 'Secret Open'\nend = 2999-01-01\n[contest.sign_in]\nissuer = '{issuer}'\nclient_id = 'underpar'\n{more}"
    )
}

/// Nothing listens at the issuer's address yet.
fn start(more: &str) -> (Site, String) {
    let issuer = format!("http://{}:4817", own_loopback());
    (Site::start_under(&WITH_SECRET, echo_course(&settings(&issuer, more)), &[]), issuer)
}

fn start_provider(site: &Site, issuer: &str) -> Service {
    let account = |address: &str, is_verified: bool| json!({"email": address, "email_verified": is_verified});
    let accounts = json!({
        "1": account("ann@example.com", true), "2": account("ann@example.com", true), "3": account("boss@example.com", true),
        "4": account("eve@example.com", false), "5": account("eve@example.com.example.org", true),
    });
    let folder = site.course.outside("provider");
    crate::course::write(&folder.join("accounts.json"), accounts.to_string());
    crate::course::write(&folder.join("provider.cjs"), include_str!("provider.cjs"));
    let install =
        ["install", "--prefix", ".", "--prefer-offline", "--ignore-scripts", "--no-audit", "oidc-provider@8.8.1"];
    Outcome::of(Command::new("npm").args(install).current_dir(&folder)).exits(0);
    let mut provider = Service::start(
        Command::new("node").args(["provider.cjs", issuer, &site.url, "accounts.json"]).current_dir(&folder),
    );
    provider.await_line("listening");
    provider
}

fn agree(browser: &Browser, subject: &str) {
    browser.await_text("h1", "Sign-in");
    browser.type_in("[name=login]", &format!("{subject}{TAB}any{ENTER}"));
    browser.await_text("h1", "Authorize");
    browser.click("button");
}

/// As in a browser that has never been here.
fn sign_in(browser: &Browser, page: &str, subject: &str) {
    browser.devtools("Network.clearBrowserCookies", json!({}));
    browser.go(page);
    browser.click("#provider");
    agree(browser, subject);
}

#[test]
#[ignore = "needs Chromium, chromedriver, Node and npm's registry"]
fn an_account_belongs_to_a_subject_and_not_to_a_name() {
    let (site, issuer) = start("");
    let _provider = start_provider(&site, &issuer);
    let (browser, page) = (join(&format!("{}/join", site.url), "ann"), format!("{}/sign-in", site.url));
    browser.go(&format!("{}/account", site.url));
    browser.click("#identity button");
    agree(&browser, "1");
    browser.await_text("#identity", "It is linked, as ann@example.com");
    browser.photograph("account");
    for (subject, handle) in [("2", "ann-2"), ("1", "ann"), ("2", "ann-2")] {
        sign_in(&browser, &page, subject);
        browser.await_true(&format!("document.body.dataset.handle == '{handle}'"));
    }
    site.stranger().send("POST /api/v1/sessions", json!({"handle": "ann-2", "password": "!"})).is(401);
    assert_eq!(browser.complaints().as_array().unwrap().iter().filter(|own| own["source"] != "network").count(), 0);

    // A sign-in that someone else began cannot be finished in this browser.
    let begun = site.stranger().get("/sign-in/provider").is(303);
    let url = begun.header("location");
    assert!(["code_challenge_method=S256", "nonce=", "state="].iter().all(|part| url.contains(part)), "{url}");
    browser.devtools("Network.clearBrowserCookies", json!({}));
    browser.go(url);
    agree(&browser, "1");
    browser.await_text("main", "begun in another browser");
}

#[test]
#[ignore = "needs Chromium, chromedriver, Node and npm's registry"]
fn with_domains_only_their_verified_addresses_get_in() {
    let (site, issuer) = start(ONLY_OURS);
    let mut provider = start_provider(&site, &issuer);
    let page = format!("{}/challenges/trial", site.url);
    let browser = Browser::open(&page);
    browser.photograph("sign-in");
    for (subject, reason) in [("4", "has verified none"), ("5", "not open to eve@example.com.example.org")] {
        sign_in(&browser, &page, subject);
        browser.await_text("main", reason);
    }
    let boss = Browser::open(&page);
    sign_in(&boss, &page, "3");
    boss.await_text("header", "Organise");
    sign_in(&browser, &page, "1");
    browser.await_text("h1", "Say it back");
    assert!(!browser.text("header").unwrap().contains("Organise"));

    provider.kill();
    browser.go(&format!("{}/sign-in/provider", site.url));
    browser.await_text("main", "cannot be reached");
    browser.go(&format!("{}/account", site.url));
    browser.click("[data-show=token] button");
    browser.await_text("[data-show=token] output", "up_");
    let token = browser.text("[data-show=token] output").unwrap();
    let terminal = site.stranger().with_token(token.trim());
    terminal.scores("cat", "accepted");

    boss.go(&format!("{}/organiser/players", site.url));
    boss.click("#players [data-api$='/sessions'] button");
    boss.await_text("#notices", "ann is signed out everywhere");
    boss.photograph("players-by-provider");
    terminal.get("/api/v1/me").is(401);
}

#[test]
fn with_domains_nothing_shows_to_anyone_else() {
    let (mut site, issuer) = start("");
    let (early, organiser) = (site.join("early"), site.organiser());
    site.join("ann").scores("cat", "accepted");
    write_settings(&site.course, &settings(&issuer, ONLY_OURS));
    organiser.send("POST /api/v1/organiser/reload", json!({})).is(200);
    for (route, page) in everything_readable(&[&site.stranger(), &early]) {
        assert!(
            !["Secret Open", "Say it back", "2999", ">ann<", "\"ann\""].iter().any(|secret| page.contains(secret)),
            "{route}: {page}"
        );
    }
    early.send("POST /api/v1/submissions", super::routes::any_body()).is(403).says("link your company account");
    site.stranger().send("POST /api/v1/users", json!({"handle": "eve", "password": PASSWORD})).is(403);
    organiser.get("/").is(200).says("Say it back");
    site.stranger().get("/sign-in/provider").is(503).says("cannot be reached");
    site.stranger().get("/sign-in/callback?state=1&code=2").is(403);
}

#[test]
fn mistakes_in_its_settings_are_refused() {
    for (issuer, more, reason) in [
        ("https://example.com", "", "UNDERPAR_OIDC_SECRET"),
        ("http://example.com", "", "starts with https://"),
        ("https://example.com", "domains = ['*.example.com']", "is no domain"),
        ("https://example.com", "organisers = ['boss']", "e-mail addresses"),
    ] {
        echo_course(&settings(issuer, more)).run(&["serve", "--listen", "127.0.0.1:0"]).exits(2).says(reason);
    }
}
