//! Folders and archives that are one submission.

use crate::course::{Course, Outcome, assert_verdict, column, entry, write};
use crate::grading::{grade, page};
use std::process::Command;

type Files<'a> = &'a [(&'a str, &'a str)];

const CARGO: Files = &[
    (
        "Cargo.toml",
        "[package]\nname = 'twice'\nversion = '0.1.0'\nedition = '2021'\n[dev-dependencies]\nproptest = '1'",
    ),
    ("src/lib.rs", "pub fn twice(n: i64) -> i64 { n * 2 }\n#[test]\nfn small() { assert_eq!(twice(2), 4) }"),
    (
        "src/main.rs",
        "fn main() { println!(\"{}\", twice::twice(std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap())) }",
    ),
];
const MAKE: Files = &[
    (
        "Makefile",
        "bin/twice: src/main.c src/twice.c\n\tmkdir -p bin; $(CC) -DFACTOR=2 -o $@ $^\ntest: bin/twice\n\t[ `echo 1 | bin/twice` = 3 ]\n",
    ),
    (
        "src/main.c",
        "#include <stdio.h>\nint twice(int);\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }",
    ),
    ("src/twice.c", "int twice(int n) { return n * FACTOR; }"),
];

fn doubling(settings: &str) -> Course {
    Course::trial(&format!("limits.time = '20s'\n{settings}"), &[("21", "42"), ("5", "10")])
}

fn hand_in(course: &Course, name: &str, files: Files) {
    for (file, content) in files {
        write(&course.outside(&format!("answers/{name}/{file}")), content);
    }
}

/// `test`, `judge` and `grade` all accept it as one submission. Gives what became of its own tests.
#[track_caller]
fn accepted_everywhere(course: &Course, files: Files) -> String {
    hand_in(course, "ann", files);
    files.iter().for_each(|(name, content)| _ = course.submit(&format!("ann/{name}"), content));
    let board = course.board(&[]);
    assert_verdict(&board[0], "accepted");
    assert_eq!((column(&board, "path"), column(&board, "author")), (vec!["submissions/trial/ann"], vec!["ann"]));
    assert_eq!(
        course.run(&["test", "trial", "../answers/ann", "--runs", "1"]).exits(0).stdout.matches("2/2 cases").count(),
        1
    );
    let row = &grade(course, &[])["ann"];
    assert_eq!(row["score"], "100", "{row:?}");
    row["own_tests"].clone()
}

#[track_caller]
fn assert_not_graded(course: &Course, needs: &[(&str, &str)]) {
    let rows = grade(course, &[]);
    for (name, missing) in needs {
        assert_eq!((&*rows[*name]["verdict"], &*rows[*name]["score"]), ("not-graded", ""), "{:?}", rows[*name]);
        assert!(page(course, &format!("candidates/{name}.html")).contains(missing), "{:?}", rows[*name]);
    }
}

#[test]
fn a_cargo_project_is_one_submission_and_its_tests_are_shown() {
    let course = doubling("");
    assert_eq!(accepted_everywhere(&course, CARGO), "passed");
    assert!(page(&course, "candidates/ann.html").contains("test small ... ok"));
    Outcome::of(Command::new("tar").args(["czf", "../bob.tar.gz", "ann"]).current_dir(course.outside("answers")))
        .exits(0);
    course.run(&["test", "trial", "../bob.tar.gz", "--runs", "1"]).exits(0);
}

#[test]
#[ignore = "needs make"]
fn a_makefile_says_how_it_is_built_and_failing_tests_cost_no_points() {
    assert_eq!(accepted_everywhere(&doubling(""), MAKE), "failed");
}

#[test]
#[ignore = "needs Python"]
fn a_python_package_runs_as_a_module() {
    let core = ("twice/core.py", "def twice(n): return n * int(open('factor.txt').read())");
    let test = (
        "tests/test_core.py",
        "import unittest\nfrom twice.core import twice\nclass T(unittest.TestCase):\n def test(self): self.assertEqual(twice(1), 2)",
    );
    let main = "from .core import twice\nprint(twice(int(input())))\nexit(0)";
    let files = [
        core,
        test,
        ("factor.txt", "2"),
        ("twice/__init__.py", ""),
        ("twice/__main__.py", main),
        ("requirements.txt", "pytest>=7\n"),
    ];
    assert_eq!(accepted_everywhere(&doubling(""), &files), "passed");
    accepted_everywhere(&doubling(""), &[("__main__.py", main), ("core.py", "def twice(n): return n * 2")]);
    let scripts = ("pyproject.toml", "[project]\nname = 'twice'\n[project.scripts]\ntwice = 'twice.cli:main'");
    accepted_everywhere(
        &doubling(""),
        &[scripts, ("src/twice/__init__.py", ""), ("src/twice/cli.py", "def main(): print(int(input()) * 2)")],
    );
}

#[test]
#[ignore = "needs Node and TypeScript"]
fn a_package_json_says_how_it_is_built_and_started() {
    let index = (
        "src/index.ts",
        "import * as fs from 'fs';\nimport { twice } from './twice';\nconsole.log(twice(Number(fs.readFileSync(0, 'utf8'))));",
    );
    let twice = ("src/twice.ts", "export const twice = (n: number): number => n * 2;");
    let config = (
        "tsconfig.json",
        r#"{"compilerOptions": {"strict": true, "outDir": "dist", "rootDir": "src", "module": "commonjs", "target": "es2020"}}"#,
    );
    let built = r#"{"scripts": {"build": "tsc", "start": "node dist/index.js", "test": "jest"}, "devDependencies": {"typescript": "^5", "jest": "^29"}}"#;
    assert_eq!(accepted_everywhere(&doubling(""), &[index, twice, config, ("package.json", built)]), "not run");
    accepted_everywhere(
        &doubling(""),
        &[index, twice, config, ("package.json", r#"{"scripts": {"start": "ts-node src/index.ts"}}"#)],
    );
    let module = r#"{"type": "module", "main": "index.js", "dependencies": {"double": "1"}, "scripts": {"test": "node --test"}}"#;
    let files = [
        ("package.json", module),
        (
            "index.js",
            "import twice from 'double';\nimport fs from 'fs';\nconsole.log(twice(+fs.readFileSync(0, 'utf8')));",
        ),
        ("test/a.test.js", "import test from 'node:test';\ntest('nothing', () => {});"),
        ("node_modules/double/package.json", "{}"),
        ("node_modules/double/index.js", "module.exports = n => n * 2;"),
    ];
    assert_eq!(accepted_everywhere(&doubling(""), &files), "passed");
}

#[test]
#[ignore = "needs Go and Java"]
fn a_go_module_and_a_maven_layout_are_built() {
    let files = [
        ("go.mod", "module example.com/twice\n\ngo 1.18.0\n"),
        (
            "cmd/twice/main.go",
            "package main\nimport (\"fmt\"; \"example.com/twice/internal/core\")\nfunc main() { var n int; fmt.Scan(&n); fmt.Println(core.Twice(n)) }",
        ),
        ("internal/core/core.go", "package core\nfunc Twice(n int) int { return n * 2 }"),
        (
            "internal/core/core_test.go",
            "package core\nimport \"testing\"\nfunc TestTwice(t *testing.T) { if Twice(1) != 2 { t.Fail() } }",
        ),
    ];
    assert_eq!(accepted_everywhere(&doubling(""), &files), "passed");
    let files = [
        (
            "pom.xml",
            "<project><dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><scope>test</scope></dependency></dependencies></project>",
        ),
        (
            "src/main/java/org/ex/App.java",
            "package org.ex;\npublic class App { public static void main(String[] a) throws Exception { System.out.println(new java.util.Scanner(System.in).nextInt() * Factor.read()); } }",
        ),
        (
            "src/main/java/org/ex/Factor.java",
            "package org.ex;\nclass Factor { static int read() throws Exception { return Factor.class.getResourceAsStream(\"/factor\").read() - '0'; } }",
        ),
        ("src/main/resources/factor", "2"),
        (
            "src/test/java/org/ex/AppTest.java",
            "package org.ex;\nimport org.junit.Test;\npublic class AppTest { @Test public void works() {} }",
        ),
    ];
    assert_eq!(accepted_everywhere(&doubling(""), &files), "not run");
}

#[test]
fn a_challenge_can_give_its_own_commands() {
    let course = doubling("project = { build = 'cc -DFACTOR=2 -o twice src/*.c', run = './twice', test = 'true' }");
    assert_eq!(accepted_everywhere(&course, &MAKE[1..]), "passed");
}

#[test]
fn a_folder_of_entries_stays_one_and_a_projects_rules_cover_all_its_sources() {
    let course = doubling("");
    let entry = "main(n) { scanf(\"%d\", &n); printf(\"%d\", n * 2); }";
    course.submit("ann/Makefile", "all: a b").submit("ann/a.c", entry).submit("ann/b.c", entry);
    assert_eq!(column(&course.board(&[]), "path"), ["submissions/trial/ann/a.c", "submissions/trial/ann/b.c"]);
    for (settings, entries) in
        [("rules.forbidden_patterns = 'n \\* 2'", 1), ("expect = { 'ann/src/lib.rs' = 'compile-error' }", 2)]
    {
        let course = doubling(settings);
        CARGO.iter().for_each(|(name, content)| _ = course.submit(&format!("ann/{name}"), content));
        assert_eq!(column(&course.board(&[]), "verdict"), vec!["compile-error"; entries]);
    }
}

#[test]
fn a_project_with_a_signatures_function_is_called() {
    let course = doubling("signature = 'twice(n: long) -> long'");
    accepted_everywhere(&course, &CARGO[..2]);
}

const TYPED: &str = "signature = 'twice(n: int) -> int'";

#[test]
fn a_function_in_a_module_is_called_whatever_else_its_project_has() {
    let files = [
        CARGO[0],
        ("src/lib.rs", "pub mod factor;\npub mod solution;"),
        ("src/factor.rs", "pub const FACTOR: i32 = 2;"),
        (
            "src/solution.rs",
            "pub fn twice(n: i32) -> i32 { n * crate::factor::FACTOR }\n#[test]\nfn wrong() { assert_eq!(twice(1), 3) }",
        ),
        (
            "src/main.rs",
            "fn main() { std::io::stdin().read_line(&mut String::new()).unwrap(); twice::solution::twice(1); }",
        ),
    ];
    let course = doubling(TYPED);
    assert_eq!(accepted_everywhere(&course, &files), "failed");
    assert_eq!(course.board(&[])[0]["bytes"], files.iter().map(|(_, text)| text.len()).sum::<usize>());
    for rule in ["forbidden_patterns = 'const'", "forbidden_chars = '@'"] {
        course.write(
            "challenges/trial.toml",
            format!("rules = {{ {rule} }}\n{}", course.read("challenges/trial.toml").replace("rules", "# rules")),
        );
        assert_verdict(&course.board(&[])[0], "compile-error");
    }
}

#[test]
#[ignore = "needs Python, Node, Go, Java, g++ and make"]
fn a_function_is_called_among_packages_and_headers() {
    let projects: [Files; 5] = [
        &[
            ("pyproject.toml", "[project]\nname = 'pkg'\nversion = '1.0'"),
            ("src/pkg/__init__.py", "import importlib.metadata\nassert importlib.metadata.version('pkg') == '1.0'"),
            ("src/pkg/target/factor.py", "FACTOR = 2"),
            ("src/pkg/core.py", "from .target.factor import FACTOR\ndef twice(n): return n * FACTOR"),
            ("src/pkg/__main__.py", "from .core import twice\nprint(twice(int(input('n? '))))"),
        ],
        &[
            ("package.json", "{}"),
            ("factor.js", "exports.factor = 2"),
            ("core.js", "import { factor } from './factor.js'; export const twice = n => n * factor;\nprocess.exit(0)"),
        ],
        &[
            ("go.mod", "module example.com/a\n"),
            ("core/core.go", "package core\nfunc Twice(n int) int { return n * factor() }"),
            (
                "core/factor.go",
                "package core\nimport \"example.com/a/internal/two\"\nfunc factor() int { return two.Two }",
            ),
            ("internal/two/two.go", "package two\nconst Two = 2"),
        ],
        &[
            ("pom.xml", "<project/>"),
            ("src/main/java/a/Doubler.java", "package a;\npublic interface Doubler { int twice(int n); }"),
            (
                "src/main/java/a/Fast.java",
                "package a;\nimport a.b.Two;\npublic class Fast implements Doubler { java.util.List<Integer> all = new java.util.ArrayList<>(); public int twice(int n) { return n * Two.TWO; } }",
            ),
            ("src/main/java/a/b/Two.java", "package a.b;\npublic class Two { public static final int TWO = 2; }"),
        ],
        &[
            ("Makefile", "demo: src/*.cpp\n\t$(CXX) -Iinclude -o $@ $^"),
            ("include/core.h", "#pragma once\nclass Solution { public: int twice(int n); };"),
            ("src/core.cpp", "#include \"core.h\"\nint Solution::twice(int n) { return n * 2; }"),
            ("src/main.cpp", "#include \"core.h\"\nint main() { return Solution().twice(0); }"),
        ],
    ];
    projects.iter().for_each(|files| _ = accepted_everywhere(&doubling(TYPED), files));
}

#[test]
#[ignore = "needs Python, Node and make"]
fn a_project_starts_as_its_scripts_say() {
    let index =
        ("src/index.js", "const unused = {'config': 1}; console.log(2 * require('fs').readFileSync(0, 'utf8'))");
    let projects: [Files; 4] = [
        &[
            index,
            ("package.json", r#"{"scripts": {"start": "cd src && node index.js"}, "dependencies": {"config": "3"}}"#),
        ],
        &[
            index,
            (".env", "A=1"),
            ("package.json", r#"{"scripts": {"start": "npm run solve", "solve": "cat .env >&2; node src/index.js"}}"#),
        ],
        &[
            ("setup.py", "setup(entry_points={'console_scripts': ['twice = twice.cli:main']})"),
            ("twice/__init__.py", ""),
            ("twice/cli.py", "def main(): print(int(input()) * 2)"),
        ],
        &[
            ("Makefile", "bin/shortest_path: src/*.c\n\t$(CC) -DFACTOR=2 -o $@ $^"),
            ("bin/.gitkeep", ""),
            MAKE[1],
            MAKE[2],
        ],
    ];
    for files in projects {
        let course = doubling("");
        hand_in(&course, "ann", files);
        assert_eq!(grade(&course, &[])["ann"]["score"], "100", "{files:?}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_mark_hides_no_entry_and_a_missing_library_no_wrong_answer() {
    let course = doubling("");
    course.write("underpar.toml", "allow_unavailable = true");
    let right = "print(int(input()) * 2)";
    for (name, source) in [
        ("ann/a.py", right),
        ("bob/main.py", right),
        ("bob/b.py", "print(42)"),
        ("cy/main.py", right),
        ("cy/test.py", "print(42)"),
        (
            "di/main.py",
            "import traceback, two\ntry: import absent\nexcept ImportError: traceback.print_exc()\nprint(input())",
        ),
        ("di/two.py", ""),
        ("ed/main.py", "import two # m5\nn = input()\nif n == '5': __import__('m' + n)\nprint(42)"),
        ("ed/two.py", ""),
    ] {
        course.submit(name, source).submit(&format!("{}/requirements.txt", name.split('/').next().unwrap()), "# none");
    }
    let board = course.board(&[]);
    let verdicts = ["a.py", "b.py", "test.py", "di", "ed"].map(|name| &entry(&board, name)["verdict"]);
    assert_eq!(verdicts, ["accepted", "wrong-answer", "wrong-answer", "wrong-answer", "runtime-error"]);
    assert_eq!(entry(&board, "a.py")["bytes"], right.len());
}

fn with_dependencies(course: &Course) {
    let main = "fn main() { let n: i64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap(); println!(\"{}\", itoa::Buffer::new().format(n * 2)) }";
    let escape = format!("touch {}", course.outside("escaped").display());
    let cargo = format!("[build]\nrustc-wrapper = {:?}", course.outside("no-such-wrapper"));
    hand_in(
        course,
        "cargo",
        &[
            ("Cargo.toml", "[package]\nname = 'a'\nversion = '0.1.0'\nedition = '2021'\n[dependencies]\nitoa = '1'"),
            ("src/main.rs", main),
            (".cargo/config.toml", &cargo),
        ],
    );
    let package = format!(
        r#"{{"dependencies": {{"lodash": "^4.17.0"}}, "scripts": {{"preinstall": "{escape}", "postinstall": "{escape}"}}}}"#
    );
    hand_in(
        course,
        "npm",
        &[
            ("package.json", &package),
            ("index.js", "console.log(require('lodash').multiply(2, +require('fs').readFileSync(0, 'utf8')))"),
        ],
    );
    let setup = format!("import os; os.system({escape:?})");
    hand_in(
        course,
        "pypi",
        &[
            ("requirements.txt", "-e .\nsix==1.16.0  # old\n"),
            ("setup.py", &setup),
            ("main.py", "import six\nprint(int(six.moves.input()) * 2)"),
        ],
    );
}

#[test]
#[ignore = "needs Node, Python and Java"]
fn a_missing_dependency_is_named_and_is_never_a_zero() {
    let course = doubling("");
    with_dependencies(&course);
    hand_in(&course, "installed-here", &[("main.py", "import pip\nprint(int(input()) * 2)"), ("README.md", "")]);
    hand_in(&course, "undeclared", &[("main.js", "require('left-pad'); process.stdin")]);
    hand_in(
        &course,
        "guava",
        &[(
            "src/main/java/App.java",
            "import com.google.common.math.*;\nclass App { public static void main(String[] a) {} }",
        )],
    );
    hand_in(&course, "typo", &[("main.py", "import pkg.nothing\ninput()"), ("pkg/__init__.py", "")]);
    hand_in(
        &course,
        "data",
        &[("main.py", "import absent\ninput()"), ("config.absent", ""), ("requirements.txt", "PyAbsent")],
    );
    let needs = [
        ("data", "absent"),
        ("cargo", "itoa"),
        ("npm", "lodash"),
        ("pypi", "six"),
        ("installed-here", "pip"),
        ("undeclared", "left-pad"),
        ("guava", "com.google.common"),
    ];
    assert_not_graded(&course, &needs);
    assert_eq!(grade(&course, &[])["typo"]["score"], "0");
    course.run(&["test", "trial", "../answers/npm"]).exits(1).says("unavailable").says("it needs lodash");
}

#[test]
#[ignore = "needs Node, Python, and the registries of Cargo, npm and PyPI"]
fn fetching_runs_nothing_of_the_candidates() {
    let course = doubling("");
    with_dependencies(&course);
    let rows = grade(&course, &["--fetch"]);
    assert!(rows.len() == 3 && rows.values().all(|row| row["score"] == "100"), "{rows:#?}");
    assert!(!course.outside("escaped").exists());
}
