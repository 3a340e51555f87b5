//! What is kept between runs never changes a verdict, and does not grow without bound.

use crate::course::{Course, assert_verdict};
use std::fs;
use std::time::{Duration, SystemTime};

#[test]
fn a_build_and_an_answer_follow_the_files_in_a_languages_paths() {
    let course = Course::trial("reference = 'reference/a.c'\n[[random]]\ninput = '1'\ncount = 1", &[]);
    let source = format!("#include {:?}\nmain() {{ puts(WORD); }}", course.path("lib/word.h"));
    course.write("underpar.toml", "[language.c]\npaths = ['lib']").write("reference/a.c", &source);
    course.submit("same.c", &source).submit("fixed.sh", "echo old");
    for (word, verdict) in [("old", "accepted"), ("newer", "wrong-answer")] {
        course.write("lib/word.h", format!("#define WORD \"{word}\""));
        let board = course.board(&[]);
        assert_verdict(crate::course::entry(&board, "same.c"), "accepted");
        assert_verdict(crate::course::entry(&board, "fixed.sh"), verdict);
    }
}

#[test]
fn any_command_that_writes_drops_what_has_gone_unused_for_longest() {
    let course = Course::trial("reference = 'reference/a.c'\n[[random]]\ninput = '1'\ncount = 1", &[]);
    course.write("reference/a.c", "main() {}").submit("a.sh", "");
    for (section, limit) in [("answers", 512 << 20), ("builds", 2 << 30), ("toolchains", 4 << 20)] {
        let folder = course.outside("cache").join(section);
        fs::create_dir_all(&folder).unwrap();
        for (name, hours) in [("older", 2), ("newer", 1)] {
            let file = fs::File::create(folder.join(name)).unwrap();
            file.set_len(limit / 3 * 2).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(hours * 3600)).unwrap();
        }
    }
    assert_verdict(&course.board(&[])[0], "accepted");
    for section in ["answers", "builds", "toolchains"] {
        let is_kept = |name| course.outside("cache").join(section).join(name).exists();
        assert_eq!((is_kept("older"), is_kept("newer")), (false, true), "{section}");
    }
}
