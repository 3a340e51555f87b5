//! Just enough WebDriver to use a page in Chromium.

use super::site::Client;
use crate::service::{Service, eventually};
use serde_json::{Value, json};
use std::process::Command;

/// Keys, as WebDriver numbers them. Control stays down until the end of what is typed.
pub const TAB: char = '\u{e004}';
pub const ENTER: char = '\u{e007}';
pub const CONTROL: char = '\u{e009}';
pub const ESCAPE: char = '\u{e00c}';

pub struct Browser {
    client: Client,
    session: String,
    _driver: Service,
}

impl Browser {
    pub fn open(url: &str) -> Self {
        let mut driver = Service::start(Command::new("chromedriver").arg("--port=0"));
        let client = Client::of(&format!(
            "http://127.0.0.1:{}",
            driver.await_line("successfully on port ").trim_end_matches('.')
        ));
        let quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
        // Chromium will not start as root with its sandbox.
        let args: Vec<&str> =
            quiet.split(' ').chain(rustix::process::geteuid().is_root().then_some("--no-sandbox")).collect();
        let wanted = json!({"goog:chromeOptions": {"args": args}, "goog:loggingPrefs": {"browser": "SEVERE"}});
        let made = client.send("POST /session", json!({"capabilities": {"alwaysMatch": wanted}})).is(200).json();
        let browser = Self { client, session: made["value"]["sessionId"].as_str().unwrap().into(), _driver: driver };
        browser.go(url);
        browser
    }

    #[track_caller]
    fn command(&self, path: &str, body: Value) -> Value {
        self.client.send(&format!("POST /session/{}/{path}", self.session), body).is(200).json()["value"].take()
    }

    pub fn go(&self, url: &str) {
        self.command("url", json!({"url": url}));
    }

    pub fn reload(&self) {
        self.command("refresh", json!({}));
    }

    #[track_caller]
    fn act_on(&self, selector: &str, action: &str, body: Value) {
        let found = self.command("element", json!({"using": "css selector", "value": selector}));
        self.command(
            &format!("element/{}/{action}", found.as_object().unwrap().values().next().unwrap().as_str().unwrap()),
            body,
        );
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.act_on(selector, "click", json!({}));
    }

    #[track_caller]
    pub fn type_in(&self, selector: &str, keys: &str) {
        self.act_on(selector, "value", json!({"text": keys}));
    }

    /// Null while a page is on its way.
    pub fn evaluate(&self, expression: &str) -> Value {
        let reply = self.client.send(
            &format!("POST /session/{}/execute/sync", self.session),
            json!({"script": format!("return {expression}"), "args": []}),
        );
        if reply.status == 200 { reply.json()["value"].take() } else { Value::Null }
    }

    #[track_caller]
    pub fn await_text(&self, selector: &str, text: &str) {
        let expression =
            format!("document.readyState == 'complete' && document.querySelector({selector:?})?.innerText");
        eventually(&format!("{text:?} in {selector}"), || {
            self.evaluate(&expression).as_str()?.contains(text).then_some(())
        });
    }

    /// Errors of scripts, and breaches of the content security policy.
    pub fn complaints(&self) -> Value {
        self.command("se/log", json!({"type": "browser"}))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.client.try_to_send(&format!("DELETE /session/{}", self.session), Value::Null);
    }
}
