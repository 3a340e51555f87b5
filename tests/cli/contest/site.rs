//! A running contest, and its API as a client sees it.

use crate::course::Course;
use crate::service::{Service, eventually, own_loopback};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::time::Duration;

pub const PASSWORD: &str = "correct horse";

pub struct Site {
    pub server: Service,
    pub course: Course,
    pub url: String,
    args: Vec<String>,
}

#[derive(Clone)]
pub struct Client {
    agent: ureq::Agent,
    url: String,
    pub token: String,
    headers: Vec<(String, String)>,
}

pub struct Reply {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub body: Vec<u8>,
}

impl Site {
    pub fn start(course: Course, args: &[&str]) -> Self {
        Self::start_under(&[], course, args)
    }

    pub fn start_under(starter: &[&str], course: Course, args: &[&str]) -> Self {
        let (server, url) = Self::serve(starter, &course, &format!("{}:0", own_loopback()), args);
        Self { server, course, url, args: args.iter().map(ToString::to_string).collect() }
    }

    pub fn serve(starter: &[&str], course: &Course, address: &str, args: &[&str]) -> (Service, String) {
        let data = course.outside("data");
        let args = [&["serve", "--listen", address, "--data", data.to_str().unwrap()], args].concat();
        let mut server = Service::start(&mut course.command_under(starter, &args));
        let url = server.await_line("listening on ");
        (server, url)
    }

    /// After a kill -9, at the same address.
    pub fn restart(&mut self) {
        self.server.kill();
        let args: Vec<&str> = self.args.iter().map(String::as_str).collect();
        self.server = Self::serve(&[], &self.course, self.url.trim_start_matches("http://"), &args).0;
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.course.outside("data").join("contest.db")).unwrap()
    }

    pub fn stranger(&self) -> Client {
        Client::of(&self.url)
    }

    pub fn join(&self, handle: &str) -> Client {
        self.stranger().join(json!({"handle": handle, "password": PASSWORD}))
    }

    pub fn organiser(&mut self) -> Client {
        let code = self.server.await_line("/join?organiser=");
        self.stranger().join(json!({"handle": "organiser", "password": PASSWORD, "organiser_code": code}))
    }
}

impl Client {
    pub fn of(url: &str) -> Self {
        let config = ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        let agent = config.timeout_global(Some(Duration::from_secs(240))).build().into();
        Self { agent, url: url.into(), token: String::new(), headers: Vec::new() }
    }

    #[track_caller]
    pub fn join(&self, application: Value) -> Self {
        self.with_token(self.send("POST /api/v1/users", application).is(201).json()["token"].as_str().unwrap())
    }

    pub fn with_token(&self, token: &str) -> Self {
        Self { token: token.into(), ..Self::of(&self.url).with("authorization", &format!("Bearer {token}")) }
    }

    pub fn with(&self, header: &str, value: &str) -> Self {
        Self { headers: [&self.headers[..], &[(header.into(), value.into())]].concat(), ..self.clone() }
    }

    /// `request` is a method and a path.
    fn open(&self, request: &str, body: &Value) -> Result<ureq::http::Response<ureq::Body>, ureq::Error> {
        let (method, path) = request.split_once(' ').unwrap();
        let builder = ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.url));
        let builder = self.headers.iter().fold(builder, |builder, (name, value)| builder.header(name, value));
        if ["GET", "DELETE"].contains(&method) {
            self.agent.run(builder.body(())?)
        } else {
            self.agent.run(builder.body(body.to_string())?)
        }
    }

    pub fn try_to_send(&self, request: &str, body: Value) -> Result<Reply, ureq::Error> {
        let (parts, mut body) = self.open(request, &body)?.into_parts();
        let is_endless = parts.headers.get("content-type").is_some_and(|kind| kind == "text/event-stream");
        let body = if is_endless { Vec::new() } else { body.with_config().limit(1 << 30).read_to_vec()? };
        Ok(Reply { status: parts.status.as_u16(), headers: parts.headers, body })
    }

    #[track_caller]
    pub fn send(&self, request: &str, body: Value) -> Reply {
        self.try_to_send(request, body).unwrap()
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Reply {
        self.send(&format!("GET {path}"), Value::Null)
    }

    /// The JSON at a path of the API.
    #[track_caller]
    pub fn read(&self, path: &str) -> Value {
        self.get(&format!("/api/v1/{path}")).is(200).json()
    }

    /// To `trial`, in Bash.
    #[track_caller]
    pub fn submit(&self, source: &str) -> u64 {
        self.offer(json!({"challenge": "trial", "language": "bash", "source": source}))
    }

    #[track_caller]
    pub fn offer(&self, offer: Value) -> u64 {
        self.send("POST /api/v1/submissions", offer).is(202).json()["id"].as_u64().unwrap()
    }

    #[track_caller]
    pub fn await_entry(&self, id: u64, is_ready: impl Fn(&Value) -> bool) -> Value {
        eventually("a submission", || Some(self.read(&format!("submissions/{id}"))).filter(&is_ready))
    }

    #[track_caller]
    pub fn result(&self, id: u64) -> Value {
        self.await_entry(id, |entry| entry["status"] == "done")["result"].take()
    }

    /// Submits, waits, and asserts the verdict.
    #[track_caller]
    pub fn scores(&self, source: &str, verdict: &str) -> u64 {
        let id = self.submit(source);
        crate::course::assert_verdict(&self.result(id), verdict);
        id
    }

    /// The board of `trial` that the query picks.
    #[track_caller]
    pub fn board(&self, query: &str) -> Vec<Value> {
        self.read(&format!("boards/trial{query}"))["results"].as_array().unwrap().clone()
    }

    /// The board of `trial`, once nothing on it is provisional.
    #[track_caller]
    pub fn settled_board(&self) -> Vec<Value> {
        eventually("the board to settle", || {
            Some(self.board("")).filter(|board| board.iter().all(|line| line["provisional"] == false))
        })
    }

    /// The names of the events, after the one that opens every stream.
    pub fn events(&self) -> impl Iterator<Item = String> + use<> {
        let lines =
            BufReader::new(self.open("GET /api/v1/events", &Value::Null).unwrap().into_body().into_reader()).lines();
        let mut names = lines.map_while(Result::ok).filter_map(|line| Some(line.strip_prefix("event: ")?.to_owned()));
        assert_eq!(names.next().unwrap(), "contest");
        names
    }
}

impl Reply {
    #[track_caller]
    pub fn is(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.text().contains(text), "no {text:?} in {}", self.text());
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.text().contains(text), "{text:?} in {}", self.text());
        self
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).unwrap_or_else(|| panic!("no {name}")).to_str().unwrap()
    }
}

/// Each line's rank and author, as in `1 ann`.
pub fn places(board: &[Value]) -> Vec<String> {
    board.iter().map(|line| format!("{} {}", line["rank"], line["author"].as_str().unwrap())).collect()
}
