//! A throwaway course, and the binary run on it.

use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const BINARY: &str = env!("CARGO_BIN_EXE_underpar");

pub struct Course {
    folder: tempfile::TempDir,
}

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Course {
    pub fn empty() -> Self {
        let course = Self { folder: tempfile::tempdir().unwrap() };
        fs::create_dir_all(course.path("challenges")).unwrap();
        course
    }

    /// With one challenge, `trial`: `settings` is TOML for its top, and cases are (input, output).
    pub fn trial(settings: &str, cases: &[(&str, &str)]) -> Self {
        let quote = |text: &str| Value::from(text).to_string();
        let mut text = format!("title = \"Trial\"\n{settings}\n");
        for (input, output) in cases {
            text += &format!("[[case]]\ninput = {}\noutput = {}\n", quote(input), quote(output));
        }
        let course = Self::empty();
        course.write("challenges/trial.toml", text);
        course
    }

    /// A path in the course.
    pub fn path(&self, name: &str) -> PathBuf {
        self.outside("course").join(name)
    }

    /// A path beside the course, removed with it.
    pub fn outside(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        write(&self.path(name), content);
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Adds a submission to `trial`.
    pub fn submit(&self, name: &str, source: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("submissions/trial/{name}"), source)
    }

    /// The binary, started in the course, with a cache of its own.
    pub fn command(&self, args: &[&str]) -> Command {
        self.command_under(&[], args)
    }

    /// Like [`Course::command`], started by a program that sets the scene.
    pub fn command_under(&self, starter: &[&str], args: &[&str]) -> Command {
        let words = [starter, &[BINARY], args].concat();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(self.path("")).stdin(Stdio::null());
        command
            .env("UNDERPAR_CACHE", self.outside("cache"))
            .env_remove("UNDERPAR_ISOLATION")
            .env_remove("UNDERPAR_SEED");
        command
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(args))
    }

    /// The board of `trial`, each case run once, with `more` arguments to `judge`.
    pub fn board(&self, more: &[&str]) -> Vec<Value> {
        self.run(&[&["judge", "trial", "--runs", "1", "--format", "json"], more].concat()).results()
    }

    /// Submits each (name, source, verdict), and asserts that all get their verdicts on one board.
    #[track_caller]
    pub fn assert_verdicts(&self, entries: &[(&str, &str, &str)]) -> Vec<Value> {
        for (name, source, _) in entries {
            self.submit(name, source);
        }
        let board = self.board(&[]);
        for (name, _, verdict) in entries {
            assert_verdict(entry(&board, name), verdict);
        }
        board
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).expect("underpar prints UTF-8");
        Self {
            status: output.status.code().expect("underpar exits by itself"),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stdout or stderr holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// Asserts that neither stdout nor stderr holds `text`.
    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "{text:?} in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}\n{}\n{}", self.stdout, self.stderr))
    }

    /// The first board of a run that exited with 0.
    #[track_caller]
    pub fn results(self) -> Vec<Value> {
        self.exits(0).json()["challenges"][0]["results"].as_array().unwrap().clone()
    }
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// The result whose path ends with `name`.
#[track_caller]
pub fn entry<'a>(board: &'a [Value], name: &str) -> &'a Value {
    let is_named = |result: &&Value| Path::new(result["path"].as_str().unwrap()).ends_with(name);
    board.iter().find(is_named).unwrap_or_else(|| panic!("no {name} in {board:#?}"))
}

#[track_caller]
pub fn assert_verdict(result: &Value, verdict: &str) {
    assert_eq!(result["verdict"], verdict, "{result:#}");
}

/// One text field of each item in a list.
pub fn column<'a>(items: &'a [Value], key: &str) -> Vec<&'a str> {
    items.iter().map(|item| item[key].as_str().unwrap()).collect()
}

pub fn case_verdicts(result: &Value) -> Vec<&str> {
    column(result["cases"].as_array().unwrap(), "verdict")
}

/// As Windows saves "Unicode": little-endian, with a byte order mark.
pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
