//! `grade`: taking answers in, and what it writes.

use crate::course::{Course, write};
use std::collections::HashMap;
use std::fs;
use std::io::Write;

pub const RIGHT: &str = "read n; echo $((2 * n))";

pub type Row = HashMap<String, String>;

pub fn doubling() -> Course {
    Course::trial("", &[("1", "2"), ("2", "4"), ("3", "6")])
}

pub fn answer(course: &Course, name: &str, content: impl AsRef<[u8]>) {
    write(&course.outside("answers").join(name), content);
}

/// The rows of grades.csv, by candidate.
pub fn grade(course: &Course, more: &[&str]) -> HashMap<String, Row> {
    course.run(&[&["grade", "trial", "../answers", "--out", "../out"], more].concat()).exits(0);
    assert!(page(course, "grades.csv").starts_with('\u{feff}'));
    let rows = csv::Reader::from_path(course.outside("out/grades.csv")).unwrap().into_deserialize::<Row>();
    rows.map(Result::unwrap).map(|row| (row["candidate"].clone(), row)).collect()
}

pub fn page(course: &Course, name: &str) -> String {
    fs::read_to_string(course.outside("out").join(name)).unwrap()
}

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn answers_are_taken_as_they_arrive() {
    let course = doubling();
    answer(&course, "Zoë Ångström.sh", RIGHT);
    answer(
        &course,
        "folder/src/app.c",
        "#include <stdio.h>\n#include \"twice.h\"\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }",
    );
    answer(&course, "folder/src/twice.h", "int twice(int);");
    answer(&course, "folder/src/twice.c", "int twice(int n) { return 2 * n; }");
    answer(&course, "folder/tests/check.c", "int main(void) {}");
    answer(
        &course,
        "zipped.ZIP",
        zip(&[("a b/x.sh", RIGHT.as_bytes()), ("__MACOSX/a b/._x.sh", b"?"), ("README.md", b"hi")]),
    );
    let (mut tar, mut header) =
        (tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default())), tar::Header::new_gnu());
    header.set_size(RIGHT.len() as u64);
    tar.append_data(&mut header, "./x.sh", RIGHT.as_bytes()).unwrap();
    answer(&course, "tarred.tar.gz", tar.into_inner().unwrap().finish().unwrap());
    answer(
        &course,
        "included/main.c",
        "#include \"util.c\"\nint main(n) { scanf(\"%d\", &n); printf(\"%d\", twice(n)); }",
    );
    answer(&course, "included/util.c", "int twice(int n) { return 2 * n; }");
    answer(&course, "sourced/cli.sh", "source ${0%/*}/main.sh; twice");
    answer(&course, "sourced/main.sh", format!("twice() {{ {RIGHT}; }}"));
    answer(&course, "sourced/benchmark.sh", "source cli.sh");
    answer(&course, "unclear/one.sh", RIGHT);
    answer(&course, "unclear/two.sh", RIGHT);
    answer(&course, "slip.zip", zip(&[("../x.sh", RIGHT.as_bytes())]));
    answer(&course, "bomb.zip", zip(&[("x.sh", &vec![0; 65 << 20])]));
    answer(&course, "torn.zip", "PK?");
    answer(&course, "essay.pdf", "%PDF");
    answer(&course, ".DS_Store", "");
    std::os::unix::fs::symlink(course.path("challenges/trial.toml"), course.outside("answers/link.sh")).unwrap();
    let rows = grade(&course, &[]);
    assert_eq!(rows.len(), 12);
    for name in ["Zoë Ångström", "folder", "zipped", "tarred", "included", "sourced"] {
        assert_eq!([&rows[name]["verdict"], &rows[name]["score"]], ["accepted", "100"], "{:?}", rows[name]);
    }
    for (name, words) in [
        ("unclear", "ambiguous"),
        ("slip", "unsafe name"),
        ("bomb", "past the limit"),
        ("torn", "cannot be read"),
        ("essay", "no file in a known"),
        ("link", "never followed"),
    ] {
        assert!(rows[name]["note"].contains(words) && rows[name]["score"].is_empty(), "{:?}", rows[name]);
    }
}

/// `ungraded` has words of the reason why each has no score.
#[track_caller]
fn assert_graded(course: &Course, accepted: &[&str], ungraded: &[(&str, &str)]) {
    let rows = grade(course, &[]);
    assert_eq!(rows.len(), accepted.len() + ungraded.len());
    for name in accepted {
        assert_eq!(rows[*name]["verdict"], "accepted", "{:?}", rows[*name]);
    }
    for (name, words) in ungraded {
        assert!(rows[*name]["note"].contains(words) && rows[*name]["score"].is_empty(), "{:?}", rows[*name]);
    }
}

fn with_answers(files: &[(&str, &str)]) -> Course {
    let course = doubling();
    files.iter().for_each(|(name, content)| answer(&course, name, content));
    course
}

#[test]
fn a_usual_name_does_not_win_against_other_signs() {
    let course = with_answers(&[
        ("blank/main.sh", "# to do\n"),
        ("blank/twice.sh", RIGHT),
        ("documented/docs/index.js", "var a"),
        ("documented/twice.sh", RIGHT),
        ("tested/TwiceTests.sh", RIGHT),
        ("tested/tests/unit/main.sh", "true"),
        ("tested/contest.sh", RIGHT),
        ("template/main.sh", "echo hello"),
        ("template/twice.sh", RIGHT),
        ("deeper/first-try/main.sh", "read n; echo $n"),
        ("deeper/twice.sh", RIGHT),
    ]);
    assert_graded(&course, &["blank", "documented", "tested"], &[("template", "ambiguous"), ("deeper", "ambiguous")]);
}

#[test]
fn a_project_keeps_its_tree() {
    let main = "#include \"twice.h\"\nint main(n) { scanf(\"%d\", &n); printf(\"%d\", twice(n)); }";
    let course = with_answers(&[
        ("up/bin/main.sh", "source ${0%/*}/../lib/twice.sh"),
        ("up/lib/twice.sh", RIGHT),
        ("back/src/main.sh", "source ${0%/*}/../src/twice.sh"),
        ("back/src/twice.sh", RIGHT),
        ("wrapped/cv.pdf", ""),
        ("wrapped/project/src/main.c", main),
        ("wrapped/project/lib/twice.c", "int twice(int n) { return 2 * n; }"),
        ("wrapped/project/include/twice.h", "int twice(int);"),
    ]);
    assert_graded(&course, &["up", "back", "wrapped"], &[]);
}

#[test]
#[ignore = "needs python3"]
fn python_modules_are_told_from_programs_and_found() {
    let library = "def twice(n): return 2 * n\nif __name__ == '__main__':\n    assert twice(1) == 2";
    let program = "def twice(n): return 2 * n\nif __name__ == '__main__':\n    print(twice(int(input())))";
    let using = |module: &str| format!("from {module} import twice\nprint(twice(int(input())))");
    let course = with_answers(&[
        ("cli/cli.py", &using("solution")),
        ("cli/solution.py", library),
        ("main/main.py", &using("solution")),
        ("main/solution.py", program),
        ("demo/demo.py", "from double import twice\nprint(twice(21))"),
        ("demo/double.py", program),
        ("two/cli.py", &using("solution")),
        ("two/solution.py", program),
        ("package/src/main.py", &using("src.double")),
        ("package/src/double.py", library),
        ("sibling/project/bin/main.py", &using("lib.double")),
        ("sibling/project/lib/double.py", library),
        ("relative/app/main.py", &using(".double")),
        ("relative/app/double.py", library),
    ]);
    assert_graded(&course, &["cli", "main", "demo", "package", "sibling", "relative"], &[("two", "ambiguous")]);
}

#[test]
fn what_lies_around_an_answer_neither_hides_nor_replaces_it() {
    let course = with_answers(&[
        ("environment/twice.sh", RIGHT),
        ("environment/env/pyvenv.cfg", ""),
        ("environment/env/bin/pip", "#!/bin/sh"),
        ("covered/twice.sh", RIGHT),
        ("covered/htmlcov/report.js", "var a"),
        ("target/twice.sh", RIGHT),
        ("copied/twice.sh", RIGHT),
        ("differing/twice.sh", RIGHT),
        ("spare/twice.sh", RIGHT),
        ("spare/old.zip", "PK?"),
        ("lost/run.sh", "unzip work.zip"),
        ("lost/work.zip", "PK?"),
        ("torn/work.zip", "PK?"),
    ]);
    let right = RIGHT.as_bytes();
    answer(&course, "copied/twice.zip", zip(&[("work/twice.sh", right)]));
    answer(&course, "differing/v1.zip", zip(&[("main.sh", b"read n; echo $n")]));
    answer(&course, "packed/work.zip", zip(&[("a.sh", right), ("e/pyvenv.cfg", b""), ("e/bin/pip", b"#!/bin/sh")]));
    answer(&course, "venv.zip", zip(&[("venv/twice.sh", right)]));
    assert_graded(
        &course,
        &["environment", "covered", "target", "copied", "spare", "packed", "venv"],
        &[("differing", "v1.zip/main.sh or twice.sh"), ("lost", "work.zip"), ("torn", "work.zip: the archive")],
    );
    course.run(&["grade", "trial", "../answers", "--out", "../out"]).says("spare/old.zip: the archive cannot be read");
}

#[test]
fn groups_give_partial_credit() {
    let case = |input, group| format!("[[case]]\ninput = {input}\noutput = {input}\ngroup = '{group}'\n");
    let groups =
        "[[group]]\nname = 'whole'\npoints = 20\n[[group]]\nname = 'shared'\npoints = 10\nscoring = 'proportional'\n";
    let course = Course::trial(
        &[groups.into(), case(1, "whole"), case(2, "whole"), case(2, "shared"), case(3, "shared"), case(4, "shared")]
            .concat(),
        &[],
    );
    answer(&course, "a.sh", "tr 2 x");
    let row = &grade(&course, &[])["a"];
    assert_eq!(
        [&row["score"], &row["max_score"], &row["group: whole"], &row["group: shared"]],
        ["6.66", "30", "0", "6.66"]
    );
    Course::trial(&[groups.into(), case(1, "whole"), case(1, "sharde")].concat(), &[])
        .run(&["list"])
        .exits(2)
        .says("did you mean `shared`");
}

#[test]
fn the_copy_to_send_holds_nothing_hidden_and_nobody_else() {
    let hidden = "[[case]]\nname = 'MARKER name'\ninput = 'MARKER in'\noutput = 'MARKER out'\nhidden = true";
    let course = Course::trial(hidden, &[("open", "door")]);
    answer(&course, "echoer.sh", "tee /dev/stderr");
    answer(&course, "crasher.sh", "tee /dev/stderr; exit 9");
    grade(&course, &["--seed", "918273645"]);
    for (own, other) in [("echoer", "crasher"), ("crasher", "echoer")] {
        let copy = page(&course, &format!("send/{own}.html"));
        assert!(
            copy.contains("open")
                && !["MARKER", other, "918273645", "index.html"].iter().any(|secret| copy.contains(secret)),
            "{copy}"
        );
        assert!(page(&course, &format!("candidates/{own}.html")).contains("MARKER in"));
    }
}

#[test]
fn what_people_wrote_stays_text() {
    let course = Course::trial(
        "statement = '<script>x</script>\n\n[a](javascript:x) ![b](//example.com/b.png)'".replace('\'', "'''").as_str(),
        &[("1", "2")],
    );
    answer(&course, "=1+1.sh", "echo '</pre><script>' | tee /dev/stderr");
    answer(&course, "<script>.sh", RIGHT);
    answer(&course, "12345678901234567890.sh", RIGHT);
    let rows = grade(&course, &[]);
    assert!(rows.contains_key("'=1+1") && rows.contains_key("'12345678901234567890"));
    for name in ["index.html", "candidates/1-1.html", "send/1-1.html", "send/script.html"] {
        assert!(
            !["<script", "javascript:", "example.com"].iter().any(|danger| page(&course, name).contains(danger)),
            "{name}"
        );
    }
}

#[test]
fn anonymous_grades_name_people_only_in_the_key() {
    let course = doubling();
    answer(
        &course,
        "Quillfeather/quillfeather.sh",
        "# by Quillfeather, q@example.com\necho quillfeather | tee /dev/stderr",
    );
    grade(&course, &[]);
    write(&course.outside("out/candidates/notes.txt"), "mine");
    assert!(grade(&course, &["--anonymous"]).contains_key("candidate 1"));
    for name in ["grades.csv", "index.html", "candidates/candidate-1.html", "send/candidate-1.html"] {
        assert!(
            !["quillfeather", "example.com"]
                .iter()
                .any(|name_part| page(&course, name).to_lowercase().contains(name_part)),
            "{name}"
        );
    }
    assert!(page(&course, "anonymous-key.csv").contains("\"candidate 1\",\"Quillfeather\""));
    assert!(
        !course.outside("out/candidates/quillfeather.html").exists() && page(&course, "candidates/notes.txt") == "mine"
    );
}

#[test]
fn files_that_grade_did_not_write_are_never_replaced() {
    let course = doubling();
    answer(&course, "a.sh", RIGHT);
    write(&course.outside("out/index.html"), "mine");
    course.run(&["grade", "trial", "../answers", "--out", "../out"]).exits(2).says("did not write it");
}

#[test]
fn a_renamed_copy_is_shown_and_short_or_different_answers_are_not() {
    let course = doubling();
    let original = include_str!("../../submissions/lock-screen/depth-first.c");
    let disguised = original
        .replace("columns", "w")
        .replace("used", "seen")
        .replace("extend", "go")
        .replace(";\n", "; /* mine */\n\n");
    for (name, source) in [
        ("original.c", original),
        ("copy.c", &disguised),
        ("other.c", include_str!("../../submissions/polyominoes/counts-fixed.c")),
        ("short-a.sh", RIGHT),
        ("short-b.sh", RIGHT),
    ] {
        answer(&course, name, source);
    }
    let rows = grade(&course, &[]);
    assert_eq!(
        ["original", "copy", "other", "short-a"].map(|name| &*rows[name]["similar_to"]),
        ["copy", "original", "", ""]
    );
    assert!(page(&course, "index.html").contains("100% alike") && !page(&course, "send/copy.html").contains("alike"));
}

#[test]
fn programs_of_known_growth_are_recognised() {
    let spin = |steps: &str| {
        format!(
            "#include <math.h>\n#include <stdio.h>\n#include <time.h>\nint main(void) {{ int n; scanf(\"%d\", &n); while (clock() < {steps}); printf(\"%d\", n); }}"
        )
    };
    let ladder = "reference = 'reference/a.sh'\nlimits = { time = '600ms', wall = '60s' }\ngrowth = { input = '{n}', sizes = [1, 2, 8, 9, 10, 11, 12, 24, 40], target = 48 }";
    let course = Course::trial(ladder, &[("1", "1")]);
    course.write("reference/a.sh", "cat");
    // They spin on their own CPU clocks, so the machine's speed does not come into it.
    answer(&course, "lists.c", spin("pow(4, n) / 12"));
    answer(&course, "square.c", spin("n * n * 200"));
    answer(&course, "flat.c", spin("0"));
    let rows = grade(&course, &[]);
    let figure = |name: &str, words: &str| {
        rows[name]["growth"]
            .strip_prefix(words)
            .and_then(|rest| rest.split(' ').next()?.parse::<f64>().ok())
            .unwrap_or_else(|| panic!("{:?}", rows[name]))
    };
    assert!(
        (3.6..4.6).contains(&figure("lists", "exponential, about "))
            && (1.8..2.3).contains(&figure("square", "polynomial, degree about "))
    );
    assert_eq!(
        [&rows["lists"]["largest_size"], &rows["flat"]["largest_size"], &rows["flat"]["growth"]],
        ["11", "40", "too little data"]
    );
    assert!(page(&course, "send/lists.html").contains("far longer than the age of the universe"));
}

#[test]
fn a_project_that_needs_its_build_file_gets_no_zero() {
    let course = doubling();
    let source = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", FACTOR * n); }";
    answer(&course, "made/main.c", source);
    answer(&course, "made/CMakeLists.txt", "add_compile_definitions(FACTOR=2)");
    answer(&course, "bare.c", source);
    let rows = grade(&course, &[]);
    assert_eq!([&rows["made"]["score"], &rows["bare"]["score"]], ["", "0"]);
    assert!(page(&course, "candidates/made.html").contains("without its CMakeLists.txt"));
}

#[test]
fn a_tools_file_is_never_graded_in_place_of_an_answer_in_another_language() {
    let course = with_answers(&[
        ("typed/jest.config.js", "module.exports = { args: [] }"),
        ("typed/src/index.tsx", "readFileSync(0)"),
        ("scala/gradlew", "#!/bin/sh\nexec java $1"),
        ("scala/run.sh", "./gradlew $1"),
        ("scala/src/Main.scala", "@main def f = ()"),
        ("plain/main.sh", RIGHT),
        ("plain/jest.config.js", ""),
        ("plain/notes.ipynb", "input()"),
    ]);
    let rows = grade(&course, &[]);
    assert_eq!(rows["plain"]["score"], "100");
    for (name, answer) in [("typed", "src/index.tsx"), ("scala", "src/Main.scala")] {
        assert!(rows[name]["verdict"] == "not-graded" && rows[name]["note"].contains(answer), "{:?}", rows[name]);
    }
}

#[test]
fn rulings_and_lookup_tables_reach_the_reviewer() {
    let cases = [("1000", "2000"), ("2000", "4000"), ("3000", "6000")];
    let course = Course::trial("disqualify = { ann = 'copied', 'bob/main.sh' = 'late' }", &cases);
    for name in ["ann.sh", "bob/main.sh", "cy/main.sh"] {
        answer(&course, name, RIGHT);
    }
    answer(&course, "di.sh", "read n; t=(0 2000 4000 6000); echo ${t[n/1000]}");
    let rows = grade(&course, &[]);
    let ruled = ["ann", "bob", "cy"].map(|name| (&*rows[name]["score"], &*rows[name]["disqualified"]));
    assert_eq!(ruled, [("", "copied"), ("", "late"), ("100", "")]);
    assert!(
        rows["di"]["suspicion"].contains("lookup table")
            && page(&course, "candidates/di.html").contains("lookup table")
    );
    assert!(["disqualified: copied", "lookup table"].iter().all(|words| page(&course, "index.html").contains(words)));
    assert!(
        !page(&course, "send/di.html").contains("lookup table") && page(&course, "send/ann.html").contains("copied")
    );
}

#[test]
fn an_anonymous_grading_that_stops_halfway_leaves_no_named_page() {
    let course = doubling();
    answer(&course, "Rosalind.sh", RIGHT);
    grade(&course, &[]);
    write(&course.outside("out/send/.underpar-draft-1"), "Rosalind");
    // A folder in a page's place stops the run among its writes.
    let obstacle = course.outside("out/send/candidate-1.html");
    fs::create_dir(&obstacle).unwrap();
    course.run(&["grade", "trial", "../answers", "--out", "../out", "--anonymous"]).exits(3);
    fs::remove_dir(obstacle).unwrap();
    let names = |folder| {
        fs::read_dir(course.outside(folder)).unwrap().map(|entry| entry.unwrap().file_name()).collect::<Vec<_>>()
    };
    assert!(names("out/candidates") == ["candidate-1.html"] && names("out/send").is_empty());
    assert_eq!(grade(&course, &["--anonymous"]).len(), 1);
}
