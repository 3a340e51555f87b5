//! `test --watch`.

use crate::course::Course;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

struct Watcher(Child, mpsc::Receiver<String>);

impl Watcher {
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
    let mut child = course
        .command(&["test", "trial", "mine.sh", "--watch", "--runs", "1"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let ((sender, lines), stdout) = (mpsc::channel(), child.stdout.take().unwrap());
    std::thread::spawn(move || {
        BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let watcher = Watcher(child, lines);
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
