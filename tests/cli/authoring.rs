//! Diagnoses, `fuzz`, `audit`, and rendering a saved report.

use crate::course::{Course, entry};

const SQUARE: &str = "read n; echo $((n * n))";

fn squaring(more: &str, cases: &[(&str, &str)]) -> Course {
    let course = Course::trial(&format!("reference = 'reference/square.sh'\n{more}"), cases);
    course.write("reference/square.sh", SQUARE);
    course
}

#[test]
fn a_mistake_is_named_only_if_it_explains_every_wrong_answer() {
    let settings = "limits.wall = '500ms'\nrules.forbidden_chars = '+'\n[[pitfall]]\nfile = 'reference/doubles.sh'\nhint = 'Twice is not squared.'";
    let course = squaring(settings, &[("3", "9"), ("70000", "4900000000"), ("2", "4")]);
    course.write("reference/doubles.sh", "read n; echo $((n + n))");
    let answers = [
        ("read n; echo $((2 * n))", Some("pitfall")),
        ("read n; echo $((n * n % 2 ** 32))", Some("overflow-32")),
        ("read n; echo $((n * n - 1))", Some("off-by-one")),
        ("printf 'n? '; read n; echo $((n * n))", Some("extra-text")),
        ("read n; printf %g $((n * n))", Some("scientific-notation")),
        ("until read a && read b; do sleep 5; done", Some("waits-for-input")),
        ("read n; echo $((n == 3 ? 6 : n * n % 2 ** 32))", None),
    ];
    answers.iter().enumerate().for_each(|(at, (source, _))| _ = course.submit(&format!("{at}.sh"), source));
    let board = course.board(&[]);
    for (at, (source, kind)) in answers.iter().enumerate() {
        assert_eq!(entry(&board, &format!("{at}.sh"))["diagnosis"]["kind"].as_str(), *kind, "{source}");
    }
    course.run(&["test", "trial", "0.sh"]).exits(1).says("Twice is not squared.");
}

#[test]
fn fuzz_shrinks_a_failure_and_saves_it_once() {
    let course = squaring("[[random]]\ninput = '{n}'\nranges = { n = [1, 1000000] } # kept", &[]);
    course.write("wraps.sh", "read n; echo $((n * n % 2 ** 32))").write("right.sh", SQUARE);
    course.run(&["fuzz", "trial", "right.sh", "--count", "30"]).exits(0).says("no failure in 30 inputs");
    course.run(&["fuzz", "trial", "wraps.sh", "--save"]).exits(1).says("input     65536\n").says("\"fuzz 1\"");
    course.run(&["fuzz", "trial", "wraps.sh", "--save"]).exits(1).says("already");
    let saved = std::fs::read_to_string(course.path("challenges/trial.toml")).unwrap();
    assert!(
        saved.ends_with(
            "# kept\n\n[[case]]\nname = \"fuzz 1\"\ninput = \"65536\"\noutput = \"4294967296\"\nhidden = true\n"
        ),
        "{saved}"
    );
}

#[test]
fn a_generated_list_shrinks_with_its_count_kept_true() {
    let course =
        Course::trial("reference = 'reference/max.sh'\n[[random]]\ngenerator = 'reference/list.sh'\nsize = 9", &[]);
    course.write(
        "reference/list.sh",
        "RANDOM=$1; echo $2; for i in $(seq $2); do a+=($((RANDOM % 50))); done; echo ${a[@]}",
    );
    course
        .write("reference/max.sh", "read n; tr ' ' '\\n' | sort -n | tail -1")
        .write("first.sh", "read n; read a rest; echo $a");
    course.run(&["fuzz", "trial", "first.sh", "--seed", "1"]).exits(1).says("input     2\n          0 1\n");
}

#[test]
fn audit_finds_each_weakness() {
    let course = squaring(
        "limits.memory = '32MiB'\n[[pitfall]]\nfile = 'reference/doubles.sh'\nhint = 'x'",
        &[("2", "4"), ("2", "4"), ("0", "0")],
    );
    course.write("reference/doubles.sh", "read n; echo $((n + n))");
    course.submit("a.c", "volatile char a[20 << 20]; main(n) { for (n = 0; n < sizeof a; n += 999) a[n] = 1; scanf(\"%d\", &n); printf(\"%d\", n * n); }");
    let said = course
        .run(&["audit"])
        .exits(0)
        .says("5 findings")
        .says("no case catches the pitfall")
        .says("constant output `4`");
    said.says("\"case 2\" is a duplicate")
        .says("a lookup table")
        .says("factor of two of the memory limit")
        .says("suggested time limit");
    let strong = squaring("[[random]]\ninput = '{n}'\nranges = { n = [1, 1000000] }", &[("3", "9")]);
    strong.submit("a.sh", SQUARE).run(&["audit"]).says("0 findings");
}

#[test]
fn a_saved_report_renders_again_without_a_course() {
    let course = Course::trial("statement = '![dot](dot.svg)'", &[("3", "9")]);
    course.write("challenges/trial/dot.svg", "<svg/>").submit("=a.sh", SQUARE).submit("b.sh", "echo '<b>'");
    course.run(&["judge", "--format", "json", "--output", "saved.json"]).exits(0);
    std::fs::remove_dir_all(course.path("challenges")).unwrap();
    let render = |format| course.run(&["report", "saved.json", "--format", format]).exits(0);
    assert_eq!(render("json").stdout, std::fs::read_to_string(course.path("saved.json")).unwrap());
    render("html").says("<svg viewBox").says("src=\"data:image/svg+xml;base64,PHN2Zy8+\"").says("&lt;b&gt;");
    render("csv").says("\"trial\",1,\"'=a\"");
    course.write("saved.json", "{\"format\": 2}").run(&["report", "saved.json"]).exits(2).says("format 2");
}
