//! What a language builds once for all its entries.

use crate::ci::git;
use crate::course::{Course, assert_verdict, entry};
use crate::fast_paths::stderr_of_cases;

/// Its compiler spoils the prebuilt file, after it has put that in front of the source.
fn with_prebuild(command: &str) -> Course {
    let course = Course::trial("", &[("1", "1")]);
    let settings = format!(
        r#"[language.joined]
        extensions = ["joined"]
        compile = ["sh", "-c", 'cat $PRELUDE "$0" >"$1/main"; echo exit >prelude', "{{source}}", "{{out}}"]
        run = ["{{shell}}", "{{dir}}/main"]
        prebuild = {{ serves = "compile", env = {{ PRELUDE = "prelude" }}, command = ["{{shell}}", "-c", '{command}', "{{out}}"] }}"#
    );
    course.write("underpar.toml", settings);
    course
}

#[test]
fn it_is_made_once_and_no_entry_can_change_it() {
    let course = with_prebuild(r#"echo "echo $(date +%N) >&2" >"$0/prelude""#);
    let first = course.assert_verdicts(&[("a.joined", "cat", "accepted")]);
    let later = course.assert_verdicts(&[("b.joined", "cat #", "accepted"), ("c.joined", "cat ##", "accepted")]);
    assert!(!stderr_of_cases(&first[0])[0].is_empty());
    for name in ["b.joined", "c.joined"] {
        assert_eq!(stderr_of_cases(entry(&later, name)), stderr_of_cases(&first[0]));
    }
}

/// As with a precompiled header: the entry's own build never opens the file.
#[test]
fn a_change_to_a_system_file_that_went_into_it_outdates_every_build() {
    let course = Course::trial("", &[("1", "1")]);
    let [tool, header] = ["tools/bin/run", "tools/lib/header"].map(|path| course.outside(path));
    git(&course, &format!(r#"mkdir -p ../tools/bin; printf '#!/bin/sh\neval "$1"' >{tool:?}; chmod +x {tool:?}"#));
    let settings = format!(
        r#"[language.joined]
        extensions = ["joined"]
        compile = [{tool:?}, 'cat header "$2" >"$3/main"', "{{source}}", "{{out}}"]
        run = ["{{shell}}", "{{dir}}/main"]
        prebuild = {{ serves = "compile", command = ["{{toolchain}}", 'cp {header:?} "$2"', "{{out}}"] }}"#
    );
    course.write("underpar.toml", settings).write("../tools/lib/header", "n=1\n");
    // The second is built on the cached prebuild.
    for name in ["a.joined", "b.joined"] {
        course.submit(name, format!("echo $n # {name}")).run(&["check"]).exits(0);
    }
    let board = course.write("../tools/lib/header", "n=2\n").board(&[]);
    for name in ["a.joined", "b.joined"] {
        assert_verdict(entry(&board, name), "wrong-answer");
    }
}

#[test]
fn entries_do_without_one_that_fails() {
    with_prebuild("exit 1").assert_verdicts(&[("a.joined", "cat", "accepted")]);
}

#[test]
#[ignore = "needs a JDK"]
fn java_starts_from_the_archive() {
    let course = Course::trial("", &[("", "true")]);
    let source = r#"class A { public static void main(String[] args) throws Exception {
        System.out.println(new String(java.nio.file.Files.readAllBytes(java.nio.file.Path.of("/proc/self/maps"))).contains("jdk.jsa"));
    } }"#;
    assert_verdict(&course.submit("a.java", source).board(&[])[0], "accepted");
}

#[test]
fn the_rust_harness_works_with_its_prebuild_and_without() {
    let source = "fn mirror(root: Option<Rc<RefCell<TreeNode>>>) -> Option<Rc<RefCell<TreeNode>>> {
        eprint!(\"prebuilt: {}\", cfg!(underpar_prebuilt));
        root.inspect(|node| { let node = &mut *node.borrow_mut(); std::mem::swap(&mut node.left, &mut node.right) })
    }";
    let without = r#"[language.rust.harness]
        support = ["rust/"]
        compile = ["{toolchain}", "--edition=2021", "-o", "{out}/main", "{source}"]
        run = ["{dir}/main"]"#;
    for (settings, said) in [("", "prebuilt: true"), (without, "prebuilt: false")] {
        let course = Course::trial("signature = 'mirror(root: TreeNode) -> TreeNode'", &[("[1,2,3]", "[1,3,2]")]);
        let board = course.write("underpar.toml", settings).assert_verdicts(&[("a.rs", source, "accepted")]);
        assert_eq!(stderr_of_cases(&board[0])[0], said);
    }
}
