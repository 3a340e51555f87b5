//! `pack`, and grading what comes back.

use crate::course::Course;
use crate::grading::{answer, grade, zip};
use std::collections::BTreeMap;
use std::io::Read;

fn unzipped(course: &Course, name: &str) -> BTreeMap<String, String> {
    let mut archive = zip::ZipArchive::new(std::fs::File::open(course.path(name)).unwrap()).unwrap();
    let files = archive.len();
    let file = |at| {
        let mut file = archive.by_index(at).unwrap();
        let mut text = String::new();
        file.read_to_string(&mut text).unwrap();
        (String::from_utf8_lossy(file.name_raw()).into_owned(), text)
    };
    (0..files).map(file).collect()
}

#[test]
fn it_holds_nothing_hidden_and_is_graded_as_it_comes_back() {
    let settings = "signature = 'twice(n: int) -> int'\nstatement = 'Double it. ![](trial/sum.svg)'\npar = 9\nreference = 'reference/a.stdin.sh'\n\
        [[case]]\nname = 'MARKER'\ninput = 7431\noutput = 14862\nhidden = true";
    let course = Course::trial(settings, &[("2", "4")]);
    course
        .write("reference/a.stdin.sh", "read n; echo $((2 * n)) # MARKER")
        .write("challenges/trial/sum.svg", "<svg/>");
    course.run(&["pack", "trial"]).exits(0).says("trial.zip");
    let mut files = unzipped(&course, "trial.zip");
    assert!(!["MARKER", "7431", "**par", "**rank"].iter().any(|secret| format!("{files:?}").contains(secret)));
    assert!(
        files["trial/README.md"].contains("Double it.") && files["trial/README.md"].contains("twice(n: int) -> int")
    );
    assert_eq!(
        ["cases/1.in", "cases/1.out", "trial/sum.svg"].map(|name| files[&format!("trial/{name}")].trim()),
        ["2", "4", "<svg/>"]
    );
    assert_eq!(files["trial/solution.py"], course.run(&["starter", "trial", "python"]).stdout);

    let send_back = |name: &str, files: &BTreeMap<String, String>| {
        answer(&course, name, zip(&files.iter().map(|(name, text)| (&**name, text.as_bytes())).collect::<Vec<_>>()));
    };
    send_back("untouched.zip", &files);
    files.values_mut().for_each(|text| *text = text.replace('\n', "\r\n"));
    files.insert("trial/solution.c".into(), "int twice(int n) { return 2 * n; }".into());
    files.entry("trial/solution.js".into()).and_modify(|code| *code += "// not this one");
    send_back("ann.zip", &files);
    let rows = grade(&course, &[]);
    assert_eq!(
        [&rows["ann"]["verdict"], &rows["ann"]["language"], &rows["untouched"]["verdict"]],
        ["accepted", "c", "no-answer"]
    );

    course.run(&["pack", "trial"]).exits(0);
    course.run(&["pack", "trial", "--languages", "c"]).exits(2).says("exists already");
    course.run(&["pack", "trial", "--languages", "c", "--out", "c.zip"]).exits(0);
    assert_eq!(
        unzipped(&course, "c.zip").keys().filter(|name| name.contains("solution")).collect::<Vec<_>>(),
        ["trial/solution.c"]
    );
}
