//! `shared`.

use super::{SETTINGS, repository};
use crate::course::{Course, assert_verdict, entry, write};

/// Each solution prints 42 with the library's help.
fn assert_all_pass(library: &[(&str, &str)], solutions: &[(&str, &str)]) {
    let course = repository();
    course.write("underpar.toml", SETTINGS.replace("{author}.in", "{case}.in").replace("{author}.ans", "{case}.ans"));
    course.write("data/03/1.in", "").write("data/03/1.ans", "42");
    library.iter().for_each(|(name, text)| _ = course.write(&format!("lib/{name}"), text));
    solutions.iter().for_each(|(name, text)| _ = course.write(&format!("solutions/03/{name}"), text));
    for tier in [&[][..], &["--isolation", "restricted"], &["--isolation", "none"]] {
        let board = course.run(&[&["judge", "03", "--runs", "1", "--format", "json"], tier].concat()).results();
        assert_eq!(board.len(), solutions.len());
        board.iter().for_each(|result| assert_verdict(result, "accepted"));
    }
}

#[test]
fn a_library_is_found_by_its_path_and_by_its_bare_name() {
    let c = |include: &str| {
        format!("#include <stdio.h>\n#include {include}\nint main(void) {{ printf(\"%d\", answer()); }}")
    };
    let rust = "mod answer; fn main() { print!(\"{}\", answer::N) }";
    assert_all_pass(
        &[
            ("deep/answer.h", "int answer(void);"),
            ("deep/answer.c", "int answer(void) { return 42; }"),
            ("broken.c", "no C"),
            ("answer.rs", "pub const N: u8 = 42;"),
            ("n.txt", "42"),
        ],
        &[
            ("path.c", &c("\"../../lib/deep/answer.h\"")),
            ("top.c", &c("\"lib/deep/answer.h\"")),
            ("bare.c", &c("<deep/answer.h>")),
            ("whole.c", &c("\"deep/answer.c\"")),
            ("path.rs", &format!("#[path = \"../../lib/answer.rs\"] {rust}")),
            ("bare.rs", rust),
            ("here.sh", "cat ../../lib/n.txt"),
            ("top.sh", "cat lib/n.txt"),
            ("bare.sh", "cat n.txt"),
            ("own.sh", "cat $(dirname $0)/../../lib/n.txt >copy; cat copy"),
        ],
    );
}

#[test]
#[ignore = "needs Python, Node.js, Ruby, Perl, PHP, Lua, Java, C#, Go, Haskell and TypeScript"]
fn each_language_imports_a_library_in_its_own_way() {
    assert_all_pass(
        &[
            ("util.py", "N = 42"),
            ("util.js", "exports.n = 42"),
            ("typed.ts", "export const n: number = 42"),
            ("util.rb", "N = 42"),
            ("Util.pm", "package Util; sub n { 42 } 1"),
            ("util.php", "<?php const N = 42;"),
            ("util.lua", "return 42"),
            ("Util.java", "class Util { static int n = 42; }"),
            ("Util.cs", "static class Util { public static int N = 42; }"),
            ("Util.hs", "module Util where\nn = 42"),
            ("num/num.go", "package num\nconst N = 42"),
        ],
        &[
            ("bare.py", "from util import N; print(N)"),
            ("top.py", "from lib.util import N; print(N)"),
            (
                "path.py",
                "import pathlib, sys; sys.path[:0] = [str(pathlib.Path(__file__).parents[2])]; import lib.util; print(lib.util.N)",
            ),
            ("path.js", "console.log(require('../../lib/util').n)"),
            ("path.ts", "import { n } from '../../lib/typed'; console.log(n)"),
            ("path.rb", "require_relative '../../lib/util'; p N"),
            ("bare.rb", "require 'util'; p N"),
            ("bare.pl", "use Util; print Util::n()"),
            ("path.php", "<?php require __DIR__ . '/../../lib/util.php'; echo N;"),
            ("bare.lua", "print((require 'util'))"),
            ("bare.java", "class A { public static void main(String[] a) { System.out.print(Util.n); } }"),
            ("bare.cs", "class A { static void Main() { System.Console.Write(Util.N); } }"),
            ("bare.hs", "import Util\nmain = print n"),
            ("path.go", "package main\nimport (\"fmt\"; \"../../lib/num\")\nfunc main() { fmt.Print(num.N) }"),
        ],
    );
}

#[test]
fn a_function_answer_gets_the_library_too() {
    let course = Course::trial("signature = 'twice(n: int) -> int'", &[("21", "42")]);
    course
        .write("underpar.toml", "shared = 'lib'")
        .write("lib/two.h", "#define TWO 2")
        .write("lib/two.rs", "pub const TWO: i32 = 2;");
    course.assert_verdicts(&[
        ("a.c", "#include \"../../lib/two.h\"\nint twice(int n) { return TWO * n; }", "accepted"),
        ("a.rs", "mod two;\nfn twice(n: i32) -> i32 { two::TWO * n }", "accepted"),
    ]);
    write(&course.outside("answers/ann.c"), course.read("submissions/trial/a.c"));
    assert_eq!(crate::grading::grade(&course, &[])["ann"]["verdict"], "accepted");
}

#[test]
fn no_answer_is_ever_shared() {
    let course = repository();
    course
        .write("underpar.toml", SETTINGS.replace("[\"lib\"]", "['.', 'data', 'lib']"))
        .write("data/01/ann.ans", "SECRET-1");
    course
        .write("challenges/other.toml", "title = 'SECRET-2'\n[[case]]\ninput = 1\noutput_file = 'lib/other.txt'")
        .write("lib/other.txt", "SECRET-3");
    course
        .write(".git/config", "SECRET-4")
        .write("reference/solve.sh", "SECRET-5")
        .write("../elsewhere", "SECRET-6")
        .write("lib/public", "SECRET-none");
    std::fs::hard_link(course.path("data/01/ann.ans"), course.path("lib/hard")).unwrap();
    for (link, target) in [
        ("lib/soft", "../data/01/ann.ans"),
        ("lib/folder", "../data"),
        ("lib/out", "../../elsewhere"),
        ("lib/git", "../.git/config"),
    ] {
        std::os::unix::fs::symlink(target, course.path(link)).unwrap();
    }
    course.write("solutions/01/bob.sh", "grep -Rhos 'SECRET-[0-9a-z]*$' ../.. $(dirname $0)/../.. | sort -u");
    let board = course.run(&["judge", "01", "--format", "json"]).results();
    assert_eq!(entry(&board, "bob.sh")["cases"][0]["evidence"]["stdout"].as_str().unwrap().trim(), "SECRET-none");
}

#[test]
fn a_library_cannot_be_changed_and_must_be_in_the_course() {
    let course = repository();
    course
        .write("solutions/01/ann.sh", "chmod u+w ../../lib/twice.sh; echo >../../lib/twice.sh || echo 2")
        .run(&["check"])
        .exits(0);
    for (shared, words) in [("../lib", "within the course"), ("libs", "names libs")] {
        course
            .write("underpar.toml", SETTINGS.replace("\"lib\"", &format!("'{shared}'")))
            .run(&["check"])
            .exits(2)
            .says(words);
    }
}

#[cfg(feature = "server")]
#[test]
fn a_contests_entries_get_the_library() {
    let course = crate::contest::echo_course("shared = ['lib']");
    course.write("lib/say.sh", "cat");
    let site = crate::contest::site::Site::start(course, &[]);
    site.course.write("lib/say.sh", "true");
    site.join("ann").scores(". say.sh", "accepted");
}

#[test]
fn an_interactors_input_is_not_among_a_solutions_files() {
    let course = repository();
    course.write("challenges/02.toml", "title = 'T'\ncompare = { mode = 'interactor', file = 'reference/talk.sh' }");
    course.write("reference/talk.sh", "read guess; [ \"$guess\" = \"$(cat $1)\" ] && exit 42; exit 43");
    course.write("solutions/02/ann.sh", "echo 3").run(&["check", "02"]).exits(0);
    course.write("solutions/02/ann.sh", "cat ann.in; echo").run(&["check", "02"]).exits(1).says("wrong-answer");
}
