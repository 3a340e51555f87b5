//! `--max-slowdown`. The programs spin for a set CPU time, so no result rests on the machine's speed.

use super::repository;
use crate::ci::git;

#[test]
#[ignore = "needs git"]
fn a_slower_solution_or_library_fails_and_a_comment_does_not() {
    let course = repository();
    let source = "#include <stdio.h>\n#include <time.h>\n#include \"work.h\"\nint main(void) { while (clock() < WORK); puts(\"6\"); }\n";
    course.write("solutions/02/ann.c", source).write("lib/work.h", "#define WORK 30000");
    git(&course, "git init -q; git add .; git commit -qm base");
    for (change, status) in [
        ("echo '// a comment' >>solutions/02/ann.c", 0),
        ("sed -i 's/< WORK/< 10 * WORK/' solutions/02/ann.c", 1),
        ("sed -i s/30000/300000/ lib/work.h", 1),
        ("git mv solutions/02/ann.c solutions/02/ann.stdin.c; sed -i 's/< WORK/< 10 * WORK/' solutions/02/*.c", 1),
        ("echo '; sleep 0.5' >>solutions/02/ann.sh", 1),
    ] {
        git(&course, change);
        let outcome = course.run(&["check", "02", "--since", "HEAD", "--max-slowdown", "3"]).exits(status);
        assert_eq!(outcome.stdout.contains("times as long"), status == 1, "{change}\n{}", outcome.stdout);
        git(&course, "git reset -q --hard");
    }
    course.run(&["check", "--max-slowdown", "2"]).exits(2).says("--since");
    course.run(&["check", "--since", "HEAD", "--max-slowdown", "0.5"]).exits(2).says("from 1 up");
}

#[test]
#[ignore = "needs git"]
fn the_earlier_version_has_its_links_and_submodules_or_is_said_to_be_untimed() {
    for (library, status, words) in [
        ("mkdir vendor lib/x; echo : >vendor/a.sh; ln -s ../../vendor/a.sh lib/x", 1, "times as long"),
        ("mkdir lib/x; (cd lib/x; echo : >a.sh; git init -q; git add .; git commit -qm x)", 1, "times as long"),
        ("mkdir lib/x; echo 'exit 1' >lib/x/a.sh", 0, "not timed, because its earlier version gets runtime-error"),
    ] {
        let course = repository();
        course.write("solutions/02/ann.sh", ". x/a.sh && echo 6");
        git(&course, &format!("{library}; git init -q; git add . 2>/dev/null; git commit -qm base"));
        course.write("solutions/02/ann.sh", "sleep 0.5; echo 6");
        course.run(&["check", "02", "--since", "HEAD", "--max-slowdown", "3"]).exits(status).says(words);
    }
}
