//! `test --watch`.

use crate::course::Course;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

struct Watcher(Child, mpsc::Receiver<String>);

impl Watcher {
    fn start(course: &Course) -> Self {
        let mut command = course.command(&["test", "trial", "mine.sh", "--watch", "--runs", "1"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self(child, lines)
    }

    #[track_caller]
    fn wait_for(&self, words: &str) {
        while !self
            .1
            .recv_timeout(Duration::from_secs(60))
            .unwrap_or_else(|_| panic!("it never said {words:?}"))
            .contains(words)
        {}
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn each_save_is_judged_and_the_shortest_pass_is_kept() {
    let course = Course::trial("", &[("", "ok")]);
    course.submit("wrong.sh", "x").submit("rival.sh", "echo  ok").write("mine.sh", "printf  ok");
    let watcher = Watcher::start(&course);
    watcher.wait_for("10 bytes, 2 bytes over the best entry (submissions/trial/rival.sh, 8)");
    course.write("draft", "echo ok");
    std::fs::rename(course.path("draft"), course.path("mine.sh")).unwrap();
    watcher.wait_for("7 bytes (-3 since the last save), 1 byte under");
    course.write("mine.sh", "echo");
    watcher.wait_for("wrong-answer");
    course.write("mine.sh", "echo   ok");
    watcher.wait_for(".underpar/trial/7/mine.sh");
    assert_eq!(std::fs::read(course.path(".underpar/trial/7/mine.sh")).unwrap(), b"echo ok");
    assert_eq!(std::fs::read_dir(course.path(".underpar/trial")).unwrap().count(), 2);
}

#[test]
fn a_save_of_the_checker_or_of_a_file_beside_it_is_followed() {
    let course = Course::trial("compare = { mode = 'checker', file = 'reference/check.sh' }", &[("", "ok")]);
    course.write("reference/check.sh", "exit 42").write("reference/status", "43").write("mine.sh", "echo");
    let watcher = Watcher::start(&course);
    watcher.wait_for("accepted: 1/1");
    course.write("reference/check.sh", "exit $(<${0%/*}/status)");
    watcher.wait_for("wrong-answer: 0/1");
    course.write("reference/status", "42\n");
    watcher.wait_for("accepted: 1/1");
}
