//! `bless` writes the reference's outputs, and nothing else.

use crate::course::{Course, utf16};

const FILE: &str = "challenges/trial.toml";
const HEAD: &str = "title = 'Trial'\nreference = { file = 'reference/model.sh' }\n";

fn course_with(reference: &str, rest: &str) -> Course {
    let course = Course::empty();
    course.write("reference/model.sh", reference).write(FILE, format!("{HEAD}{rest}"));
    course
}

#[test]
fn comments_layout_line_ends_and_encoding_are_kept() {
    let before = "# für später\n[[case]]  # first\n  input  = 2 # two\n  hidden = true\n\n[[case]]\noutput   =  'old' # stale\ninput = 5";
    let after = before.replace("# two\n", "# two\n  output = \"4\"\n").replace("'old'", "\"25\"");
    let savers: [fn(String) -> Vec<u8>; 4] = [
        String::into_bytes,
        |text| text.replace('\n', "\r\n").into_bytes(),
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| utf16(&text.replace('\n', "\r\n")),
    ];
    for save in savers {
        let course = course_with("read n; echo $((n * n))", "");
        course.write(FILE, save(format!("{HEAD}{before}")));
        for report in ["wrote 2 outputs", "up to date"] {
            course.run(&["bless"]).exits(0).says(report);
            assert_eq!(std::fs::read(course.path(FILE)).unwrap(), save(format!("{HEAD}{after}")));
        }
    }
}

#[test]
fn awkward_outputs_are_read_back_exactly() {
    let outputs = ["", r"\n", r"a\n\n", r"\n\na\n", r"a\r\nb\r\n", r"\042\042\042\047\047\047\\\n\t\033\0\n", r"é \n"];
    for shape in ["[[case]]\ninput = '@'\n", "case = [{ input = '@' }]\n"] {
        for output in outputs {
            let printer = "read -r format; printf \"$format\"";
            let course = course_with(printer, &format!("compare = 'exact'\n{}", shape.replace('@', output)));
            course.run(&["bless"]).exits(0);
            course.assert_verdicts(&[("same.sh", printer, "accepted")]);
        }
    }
}

#[test]
fn a_compiled_reference_may_include_the_file_beside_it() {
    let course = Course::trial("reference = { file = 'reference/model.c' }\n[[case]]\ninput = ''", &[]);
    course.write("reference/answer.h", "#define ANSWER \"72\"");
    course.write("reference/model.c", "#include <stdio.h>\n#include \"answer.h\"\nint main(void) { puts(ANSWER); }");
    course.run(&["judge"]).exits(2).says("underpar bless trial");
    course.run(&["bless", "trial"]).exits(0);
    assert!(course.read(FILE).contains("output = \"72\""));
}

#[test]
fn a_reference_that_refuses_or_breaks_leaves_the_file_unchanged() {
    for (status, complaint) in [(2, "refuses its input"), (1, "is broken")] {
        let reference = format!("read n; ((n < 9)) || {{ echo out of range >&2; exit {status}; }}; echo $n");
        let course = course_with(&reference, "case = [{ input = 1 }, { input = 10 }]");
        let before = course.read(FILE);
        course.run(&["bless"]).exits(2).says(complaint).says("out of range").says("case 2");
        assert_eq!(course.read(FILE), before);
    }
}

#[test]
fn bytes_that_are_not_text_need_an_output_file() {
    let course = course_with(r"printf '\351'", "case = [{ input = 1 }]");
    course.run(&["bless"]).exits(2).says("`output_file`");
    let text = format!("{HEAD}case = [{{ input = 1, output_file = 'challenges/trial/1.out' }}]");
    course.write(FILE, &text).run(&["bless"]).exits(0);
    assert_eq!(std::fs::read(course.path("challenges/trial/1.out")).unwrap(), b"\xe9");
    assert_eq!(course.read(FILE), text);
}

#[test]
fn a_new_output_file_goes_to_the_challenges_own_folder() {
    let course = course_with("cat", "case = [{ input = 1, output_file = '1.out' }]");
    course.write("challenges/trial/notes.txt", "").run(&["bless"]).exits(0);
    assert_eq!(course.read("challenges/trial/1.out"), "1\n");
}

#[test]
fn one_output_file_is_not_given_two_different_answers() {
    let course =
        course_with("cat", "case = [{ input = 1, output_file = 'a.out' }, { input = 2, output_file = 'a.out' }]");
    course.write("challenges/trial/a.out", "1\n").run(&["bless"]).exits(2).says("another case");
    assert_eq!(course.read("challenges/trial/a.out"), "1\n");
}

#[test]
fn an_input_file_is_never_overwritten() {
    let course = course_with("echo 2", "case = [{ input_file = 'a.txt', output_file = 'a.txt' }]");
    course.write("challenges/trial/a.txt", "1\n").run(&["bless"]).exits(2).says("an input");
    assert_eq!(course.read("challenges/trial/a.txt"), "1\n");
}

#[test]
fn a_challenge_without_a_reference_is_passed_over_unless_it_is_named() {
    let course = Course::trial("", &[("1", "1")]);
    course.run(&["bless"]).exits(0).says("no reference");
    course.run(&["bless", "trial"]).exits(2).says("no reference");
}
