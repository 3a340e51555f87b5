//! What would take too much memory or time is refused, or is made cheap.

use crate::course::Course;

#[test]
fn random_cases_have_a_total_size() {
    let generated =
        Course::trial("reference = 'reference/a.sh'\n[[random]]\ncount = 200000\ngenerator = 'reference/g.sh'", &[]);
    generated
        .write("reference/a.sh", "echo")
        .write("reference/g.sh", "head -c 1048576 /dev/zero")
        .submit("a.sh", "echo");
    generated.run(&["judge"]).exits(2).says("1 GiB together");
    let written = format!("reference = 'reference/a.sh'\n[[random]]\ncount = 200000\ninput = '{}'", "x".repeat(6000));
    Course::trial(&written, &[]).write("reference/a.sh", "echo").run(&["list"]).exits(2).says("1 GiB together");
}

#[test]
fn a_figure_counts_each_time_that_it_is_used() {
    let course = Course::trial(&format!("statement = '{}'", "![a](a.png) ".repeat(100)), &[("", "")]);
    course.write("challenges/a.png", vec![0; 2 << 20]);
    let page = course.run(&["judge", "--format", "html"]).exits(0).says("figures may take 16 MiB").stdout;
    assert_eq!(page.matches("<img").count(), 5);
}

#[test]
fn patterns_have_a_total_size() {
    let rules = |pattern: &str| format!("rules.forbidden_patterns = {:?}", [pattern; 200]);
    Course::trial(&rules(r"\w{50}"), &[("", "")]).run(&["list"]).exits(2).says("64 MiB").says("(?-u)");
    Course::trial(&rules(r"(?-u)\w{50}"), &[("", "")]).assert_verdicts(&[("a.sh", &"x".repeat(50), "compile-error")]);
}
