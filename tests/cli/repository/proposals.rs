//! `--allow-new-challenges`.

use super::{ALL, add, check, repository, started};
use crate::ci::git;
use crate::course::{Course, Outcome};

const PROPOSED: &str = "../proposed/";

fn proposing(course: Course, change: &str) -> Course {
    git(&course, &format!("cp -r . ../proposed; cd ../proposed; {change}"));
    course
}

fn gate(course: &Course, more: &[&str]) -> Outcome {
    check(course, &[&["--submissions", PROPOSED], more].concat())
}

const ALLOW: &[&str] = &["--allow-new-challenges"];

#[test]
fn a_new_problem_and_a_new_author_are_judged_only_when_allowed() {
    for name in ["03/ann", "02/cy"] {
        let course = proposing(repository(), ":");
        add(&course, PROPOSED, name, 7);
        gate(&course, &[]).exits(1).says("was not judged");
        assert_eq!(started(gate(&course, ALLOW).exits(0)), [format!("solutions/{name}.sh")]);
        gate(course.write(&format!("{PROPOSED}solutions/{name}.sh"), "echo 15"), ALLOW)
            .exits(1)
            .says("got wrong-answer");
    }
}

#[test]
fn a_changed_library_is_judged_with_all_that_use_it() {
    let course = proposing(
        repository(),
        "echo 'more() { twice $1; }' >lib/more.sh; echo '. twice.sh; . more.sh; more $(cat)' >solutions/02/ann.sh",
    );
    gate(&course, &[]).exits(1).says("lib/more.sh").says("--allow-new-challenges");
    assert_eq!(started(gate(&course, ALLOW).exits(0)), ALL);
    gate(course.write("../proposed/lib/twice.sh", "twice() { echo 6; }"), ALLOW).exits(1).says("solutions/01/bob.sh");
}

#[test]
fn no_addition_weakens_an_existing_exam() {
    for change in [
        "echo 0 >data/01/ann.ans",
        "rm -r data/01",
        "mkdir data/1; echo >data/1/ann.in; echo 0 >data/1/ann.ans; mv solutions/01 solutions/1",
        "mkdir challenges; printf \"title = 'T'\\nexpect.'solutions/01/ann.sh' = 'wrong-answer'\" >challenges/01.toml",
        "sed -i s/.ans/.mine/ underpar.toml; echo 0 >data/01/ann.mine",
        "ln -s ../../course/data/01/ann.ans lib/key; echo 'cat key' >solutions/01/ann.sh",
    ] {
        gate(&proposing(repository(), &format!("echo 'echo 0' >solutions/01/ann.sh; {change}")), ALLOW)
            .exits(1)
            .says("expected accepted");
    }
}

#[test]
fn a_new_challenge_can_read_neither_the_judges_files_nor_the_secret_seed() {
    let with_new = |settings: &str, more: &str| {
        let course = Course::trial("", &[("1", "1")]);
        course.submit("a.sh", "cat").write("../secret", "HIDDEN");
        let course = proposing(
            course,
            &format!("mkdir -p submissions/new reference .git; echo cat >submissions/new/a.sh; {more}"),
        );
        course.write("../proposed/challenges/new.toml", format!("title = 'New'\n{settings}"));
        course
    };
    assert_eq!(started(gate(&with_new("case = { input = 1, output = 1 }", ":"), ALLOW).exits(0)).len(), 2);
    for (settings, more) in [
        ("case = { input_file = 'in', output = 1 }", "ln -s ../secret in"),
        ("case = { input_file = '.git/config', output = 1 }", "echo HIDDEN >.git/config"),
        (
            "case = { input = 1 }\ncompare = { mode = 'checker', file = 'reference/c.sh' }",
            "ln -s ../../secret reference/s; echo 'cat ${0%/*}/s >&2' >reference/c.sh",
        ),
    ] {
        gate(&with_new(settings, more), ALLOW).exits(2).never_says("HIDDEN");
    }
    let course = with_new(
        "reference = 'reference/g.sh'\nrandom = { generator = 'reference/g.sh' }",
        "echo 'echo seed $1. >&2; exit 1' >reference/g.sh",
    );
    let said = |secret: &str| {
        let mut check = course.command(&["check", "--submissions", PROPOSED, "--allow-new-challenges"]);
        Outcome::of(check.env("UNDERPAR_SEED", secret)).exits(2).stderr
    };
    assert_eq!(said("one"), said("another"));
}

#[test]
#[ignore = "needs git"]
fn one_author_may_add_a_problem_of_their_own() {
    let course = proposing(repository(), "git init -q; git add .; git commit -qm base");
    add(&course, PROPOSED, "03/bob", 7);
    let more = ["--allow-new-challenges", "--since", "HEAD", "--one-author"];
    assert_eq!(started(gate(&course, &more).exits(0)), ["solutions/03/bob.sh"]);
    gate(course.write("../proposed/data/01/ann.ans", "0"), &more).exits(1).says("outside-author");
}
