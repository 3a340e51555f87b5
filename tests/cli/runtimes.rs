//! The built-in languages: their samples, deep recursion, and running out of memory.

use crate::course::Course;

#[track_caller]
fn assert_sample_works(language: &str) {
    let report = Course::empty().run(&["doctor", language]).exits(0).stdout;
    let row = report.lines().find(|line| line.split_whitespace().next() == Some(language));
    assert!(row.is_some_and(|row| row.contains("  ok")), "{report}");
}

/// `deep` recurses 100,000 times and prints that number; `greedy` allocates for ever.
#[track_caller]
fn assert_runtime_works(language: &str, extension: &str, deep: &str, greedy: &str) {
    assert_sample_works(language);
    Course::trial("limits = { time = '20s', memory = '256MiB' }", &[("100000", "100000")]).assert_verdicts(&[
        (&format!("deep.{extension}"), deep, "accepted"),
        (&format!("greedy.{extension}"), greedy, "memory-limit"),
    ]);
}

const C_DEEP: &str = r#"#include <stdio.h>
int down(int n) { volatile int frame[100]; frame[0] = 1; return n ? down(n - 1) + frame[0] : 0; }
int main(void) { printf("%d\n", down(100000)); }"#;
const PYTHON_DEEP: &str =
    "import sys\nsys.setrecursionlimit(200000)\ndef down(n): return n and down(n - 1) + 1\nprint(down(100000))";
const PYTHON_GREEDY: &str = "kept = []\nwhile True: kept.append([len(kept)] * 100000)";

#[test]
fn shells_and_executables() {
    ["bash", "script", "native"].into_iter().for_each(assert_sample_works);
}

#[test]
fn doctor_suggests_the_language_that_was_meant() {
    Course::empty().run(&["doctor", "pyton"]).exits(2).says("did you mean `python`?");
}

#[test]
fn c() {
    let greedy = "#include <stdlib.h>\nint main(void) { for (;;) *(volatile char *)malloc(2000) = 1; }";
    assert_runtime_works("c", "c", C_DEEP, greedy);
}

#[test]
fn rust() {
    let deep = r#"fn down(n: u32) -> u32 { let frame = [1; 100]; if n == 0 { 0 } else { down(n - 1) + std::hint::black_box(&frame)[0] } }
        fn main() { println!("{}", std::thread::spawn(|| down(100_000)).join().unwrap()) }"#;
    assert_runtime_works("rust", "rs", deep, "fn main() { loop { std::hint::black_box(vec![1u8; 1 << 20].leak()); } }");
}

#[test]
#[ignore = "needs g++"]
fn cpp() {
    let greedy = "#include <deque>\nint main() { std::deque<long> kept; for (;;) kept.push_back(1); }";
    assert_runtime_works("cpp", "cpp", C_DEEP, greedy);
}

#[test]
#[ignore = "needs python3"]
fn python() {
    assert_runtime_works("python", "PY", PYTHON_DEEP, PYTHON_GREEDY);
}

#[test]
#[ignore = "needs python3"]
fn python_reads_utf8_and_prints_long_integers() {
    Course::trial("", &[("ñandú", &format!("ÑANDÚ 1{}", "0".repeat(5000)))]).assert_verdicts(&[(
        "ada.py",
        "print(input().upper(), 10 ** 5000)",
        "accepted",
    )]);
}

#[test]
#[ignore = "needs python2"]
fn python2() {
    assert_runtime_works("python2", "py2", PYTHON_DEEP, PYTHON_GREEDY);
}

#[test]
#[ignore = "needs pypy3"]
fn pypy() {
    assert_runtime_works("pypy", "pypy", PYTHON_DEEP, PYTHON_GREEDY);
}

#[test]
#[ignore = "needs a JDK"]
fn java() {
    let deep = "class Deep { static int down(int n) { return n == 0 ? 0 : down(n - 1) + 1; }
        public static void main(String[] args) { System.out.println(down(100000)); } }";
    let greedy = "class Greedy { public static void main(String[] args) {
        var kept = new java.util.ArrayList<long[]>(); while (true) kept.add(new long[100000]); } }";
    assert_runtime_works("java", "java", deep, greedy);
}

#[test]
#[ignore = "needs a JDK"]
fn java_finds_main_whatever_its_class_or_package_is_called() {
    let main = r#"public static void main(String... args) { System.out.println("pär"); }"#;
    Course::trial("limits.time = '10s'", &[("", "pär")]).assert_verdicts(&[
        ("two words.java", &format!("package org.club; class Helper {{}} public class Entry {{ {main} }}"), "accepted"),
        ("golfed.java", &format!("interface G {{ {main} }}"), "accepted"),
        ("nested.java", &format!("class Outer {{ static class Inner {{ {main} }} }}"), "accepted"),
        ("same-as-the-builder.java", &format!("public class Build {{ {main} }}"), "accepted"),
        ("no-main.java", "class Library {}", "compile-error"),
    ]);
}

#[test]
#[ignore = "needs node"]
fn javascript() {
    let deep = "const down = n => n && down(n - 1) + 1; console.log(down(100000))";
    assert_runtime_works("javascript", "js", deep, "for (const kept = []; ; ) kept.push(Array(100000).fill(1.5))");
}

#[test]
#[ignore = "needs ruby"]
fn ruby() {
    let deep = "def down(n) n == 0 ? 0 : down(n - 1) + 1 end\nputs down(100000)";
    assert_runtime_works("ruby", "rb", deep, "kept = []\nloop { kept << 'x' * 1000000 }");
}

#[test]
#[ignore = "needs ghc"]
fn haskell() {
    let deep = "down :: Int -> Int\ndown 0 = 0\ndown n = down (n - 1) + 1\nmain = readLn >>= print . down";
    assert_runtime_works("haskell", "hs", deep, "main = readLn >>= \\n -> print (head (reverse [n :: Integer ..]))");
}

#[test]
#[ignore = "needs go"]
fn go() {
    let deep = "package main\nimport \"fmt\"\nfunc down(n int) int { if n == 0 { return 0 }; return down(n-1) + 1 }
        func main() { fmt.Println(down(100000)) }";
    let greedy = "package main\nvar kept []*[100]int\nfunc main() { for { kept = append(kept, &[100]int{1}) } }";
    assert_runtime_works("go", "go", deep, greedy);
}

#[test]
#[ignore = "needs perl"]
fn perl() {
    let deep = "sub down { my $n = shift; $n && down($n - 1) + 1 } print down(100000)";
    assert_runtime_works("perl", "pl", deep, "push @kept, 'x' x 1000000 while 1");
}

#[test]
#[ignore = "needs gawk"]
fn awk() {
    let deep = "function down(n) { return n ? down(n - 1) + 1 : 0 } { print down($1) }";
    assert_runtime_works("awk", "awk", deep, "BEGIN { for (text = \"x\"; ; ) text = text text }");
}

#[test]
#[ignore = "needs php"]
fn php() {
    let deep = "<?php function down($n) { return $n ? down($n - 1) + 1 : 0; } echo down(100000);";
    assert_runtime_works("php", "php", deep, "<?php for (;;) $kept[] = str_repeat('x', 1000000);");
}

#[test]
#[ignore = "needs lua"]
fn lua() {
    let deep = "local function down(n) return n == 0 and 0 or down(n - 1) + 1 end print(down(100000))";
    assert_runtime_works("lua", "lua", deep, "local kept = {} while true do kept[#kept + 1] = ('x'):rep(1000000) end");
}
