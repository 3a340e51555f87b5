//! Boards by language, standings across a course, and markdown.

use crate::course::Course;

fn course() -> Course {
    let course = Course::trial("rank = 'bytes'", &[("", "ok")]);
    course.write("challenges/second.toml", "title = '<b>|*x*'\nrank = 'bytes'\n[[case]]\ninput = ''\noutput = 'ok'");
    course
        .submit("ann/a.sh", "echo ok")
        .submit("ann/b.sh", "echo  ok")
        .submit("bob.sh", "printf     ok")
        .submit("cy.c", "main(){puts(\"ok\");}");
    course.write("submissions/second/bob.sh", "echo ok").write("submissions/second/- [a](b)|.sh", "echo '<i>'");
    course
}

#[test]
fn points_and_medals_are_summed_over_the_course() {
    let report = course().run(&["judge", "--runs", "1", "--format", "json"]).json();
    let row = |at: usize| {
        ["author", "points", "gold", "silver", "bronze"]
            .map(|field| report["standings"][at][field].to_string())
            .join(" ")
    };
    assert_eq!([row(0), row(1), row(2)], ["\"bob\" 1538 1 1 0", "\"ann\" 1000 1 0 0", "\"cy\" 368 0 0 1"]);
}

#[test]
fn each_language_can_have_its_own_board() {
    let table = course().run(&["judge", "trial", "--runs", "1", "--per-language"]).says("(trial) in bash,").stdout;
    assert!(table.split("in c,").nth(1).unwrap().contains("   1  cy.c"), "{table}");
}

#[test]
fn markdown_keeps_what_people_wrote_as_text() {
    let post = course()
        .run(&["judge", "--runs", "1", "--format", "markdown"])
        .says("### &lt;b&gt;\\|\\*x\\*")
        .says("| 2 | - \\[a\\](b)\\|.sh |")
        .says("\n- \\- \\[a")
        .says("### Standings");
    assert!(!post.stdout.contains('<'));
}
