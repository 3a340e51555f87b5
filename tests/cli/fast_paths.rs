//! Copies and batches in real runtimes, each beside fresh starts.

use crate::course::{Course, assert_verdict, case_verdicts, entry};
use serde_json::Value;
use std::collections::BTreeSet;

const CASES: usize = 24;
const SIGNATURE: &str = "signature = \"same(n: int) -> int\"\n";
/// A fast path takes only what is far from the limits, however busy the machine is.
const AMPLE: &str = "[limits]\ntime = \"20s\"";

/// The answer to each case is its number, from 1.
pub fn echoing(settings: &str, cases: usize) -> Course {
    let lines: Vec<String> = (1..=cases).map(|number| format!("{number}\n")).collect();
    Course::trial(settings, &Vec::from_iter(lines.iter().map(|line| (&**line, &**line))))
}

pub fn stderr_of_cases(result: &Value) -> Vec<&str> {
    result["cases"].as_array().unwrap().iter().map(|case| case["evidence"]["stderr"].as_str().unwrap_or("")).collect()
}

/// Of a program that starts its stderr with a word that differs from one start to the next.
pub fn processes_of(result: &Value) -> usize {
    stderr_of_cases(result).iter().map(|said| said.split_whitespace().next()).collect::<BTreeSet<_>>().len()
}

/// Each is a name, a source and the number of cases that it passes. Gives the board with fast paths.
#[track_caller]
fn assert_as_fresh(course: &Course, entries: &[(&str, &str, usize)]) -> Vec<Value> {
    entries.iter().for_each(|(name, source, _)| _ = course.submit(name, source));
    let fast = course.board(&["--jobs", "1"]);
    let fresh = course.board(&["--jobs", "1", "--fresh-starts"]);
    for (name, _, passed) in entries {
        assert_eq!(case_verdicts(entry(&fast, name)), case_verdicts(entry(&fresh, name)), "{name}");
        assert_eq!(entry(&fast, name)["passed"], *passed, "{:#}", entry(&fast, name));
    }
    fast
}

#[track_caller]
fn assert_shares_processes(board: &[Value], names: &[&str]) {
    for name in names {
        assert!(processes_of(entry(board, name)) < CASES / 2, "{:#}", entry(board, name));
    }
}

#[test]
#[ignore = "needs Python, Ruby and PHP"]
fn programs_have_the_same_verdicts_in_copies() {
    let board = assert_as_fresh(
        &echoing(AMPLE, CASES),
        &[
            ("plain.py", "import sys; print(input()); print(repr(object).__hash__(), file=sys.stderr)", CASES),
            ("plain.rb", "puts gets; warn 'a'.hash", CASES),
            ("plain.php", "<?= fgets(STDIN);", CASES),
            ("state.py", "import sys; sys.calls = getattr(sys, 'calls', 0) + 1; input(); print(sys.calls)", 1),
            ("sizes.py", "import os; print(int(os.read(0, os.fstat(0).st_size)))", CASES),
            ("all.py", "print(open('/dev/stdin').read(), end='')", CASES),
            ("prints-first.py", "print(1, end='', flush=True); print(input()[1:])", 11),
            ("forks.rb", "fork { puts gets }; Process.wait", CASES),
            ("threads.rb", "n = gets; Thread.new { sleep 0.001; puts n }.join", CASES),
            ("scratch.py", "open('a', 'a').write(input()); print(open('a').read())", CASES),
            ("scratch-first.rb", "File.write('a', 'x', mode: 'a'); puts gets.to_i * File.size('a')", CASES),
            ("draws.py", "import random; salt = random.getrandbits(30); print(int(input()) ^ salt ^ salt)", CASES),
            ("data.rb", "n = gets; puts DATA.read == \"x\\n\" ? n : 0\n__END__\nx\n", CASES),
        ],
    );
    assert_shares_processes(&board, &["plain.py", "plain.rb"]);
}

#[test]
#[ignore = "needs Python and Ruby"]
fn what_a_program_draws_before_reading_is_drawn_for_each_case() {
    let course = echoing(AMPLE, CASES);
    course.submit(
        "module.py",
        "import random, sys; drawn = random.random(); print(input()); print(drawn, file=sys.stderr)",
    );
    course.submit(
        "secrets.py",
        "import secrets, sys; drawn = secrets.token_hex(); print(input()); print(drawn, file=sys.stderr)",
    );
    course.submit("sample.rb", "drawn = [*1..999].sample(9).join; puts gets; warn drawn");
    course.submit("clock.rb", "drawn = Time.now.to_f; puts gets; warn drawn");
    for result in course.board(&["--jobs", "1"]) {
        assert_eq!(processes_of(&result), CASES, "{result:#}");
    }
}

#[test]
#[ignore = "needs Ruby"]
fn each_confirming_pass_has_originals_of_its_own() {
    // One bit of the hash seed is right for a whole process.
    let course = echoing(AMPLE, 7);
    course.write("underpar.toml", "confirm_budget = \"1h\"");
    course.submit("lucky.rb", "puts 'a'.hash % 8 > 0 ? gets : 0");
    let caught =
        |_: &usize| course.run(&["judge", "--jobs", "1", "--format", "json"]).results()[0]["verdict"] != "accepted";
    // With 33 seeds or more it survives one time in 80, and with one for all further passes two times in three.
    assert!((0..8).filter(caught).count() >= 6);
}

#[test]
#[ignore = "needs Python"]
fn a_guesser_gets_no_second_try_at_each_case() {
    let cases = 120;
    let course = echoing(&format!("{SIGNATURE}{AMPLE}"), cases);
    course.submit("guess.py", "import random\ndef same(n): return n if n == 1 or random.random() < 0.5 else 0");
    // Half, give or take four deviations. A second try would make it 90.
    let passed = course.board(&[])[0]["passed"].as_u64().unwrap();
    assert!((38..=83).contains(&passed), "{passed}");
}

#[test]
#[ignore = "needs Python 3 and 2"]
fn python_functions_have_the_same_verdicts_in_batches() {
    let plain = "import os, sys\ndef same(n):\n    sys.stderr.write(vars(os).setdefault('own', str(hash(os.urandom(9)))))\n    return n";
    let board = assert_as_fresh(
        &echoing(&format!("{SIGNATURE}{AMPLE}"), CASES),
        &[
            ("plain.py", plain, CASES),
            ("plain.py2", plain, CASES),
            ("default.py", "def same(n, seen=[]):\n    seen.append(n)\n    return sum(seen)", CASES),
            ("counts.py", "calls = 0\ndef same(n):\n    global calls\n    calls += 1\n    return calls", 1),
            (
                "smuggles.py",
                "import os\ndef same(n):\n    os.calls = getattr(os, 'calls', 0) + 1\n    return os.calls",
                1,
            ),
            (
                "spoils.py",
                "import os\ndef same(n):\n    found = vars(os).get('late', n)\n    if n > 5: os.late = n\n    return found",
                CASES,
            ),
            ("scratch.py", "def same(n):\n    open('a', 'a').write('x')\n    return n * len(open('a').read())", CASES),
            ("driver.py", "def same(n): return n\nprint(same(int(input())))", CASES),
            ("raises.py", "def same(n): return n // (n % 6 > 0)", CASES - 4),
            ("exits.py", "import sys\ndef same(n): return sys.exit() if n == 9 else n", CASES - 1),
        ],
    );
    assert_shares_processes(&board, &["plain.py", "plain.py2"]);
}

#[test]
#[ignore = "needs Node.js and TypeScript"]
fn javascript_functions_have_the_same_verdicts_in_batches() {
    let board = assert_as_fresh(
        &echoing(&format!("{SIGNATURE}{AMPLE}"), CASES),
        &[
            ("plain.js", "class A {}; const same = n => (console.log(process.own ??= Math.random()), n)", CASES),
            (
                "plain.ts",
                "function same(n: number) { console.log((Math as any).own ??= Math.random()); return n }",
                CASES,
            ),
            ("golfed.js", "n=>(console.log(process.own??=Math.random()),n)", CASES),
            (
                "global.js",
                "function same(n) { total = (globalThis.total ?? 0) + n; console.log(process.own ??= Math.random()); return total }",
                CASES,
            ),
            ("counts.js", "let calls = 0; function same(n) { return ++calls }", 1),
            ("timer.js", "function same(n) { if (n == 7) setTimeout(() => { throw 1 }); return n }", CASES),
            ("awaits.js", "const same = n => new Promise(done => setTimeout(done, 1, n))", CASES),
            ("throws.js", "function same(n) { if (n % 6 == 0) throw 1; return n }", CASES - 4),
        ],
    );
    assert_shares_processes(&board, &["plain.js", "plain.ts", "golfed.js", "global.js"]);
}

#[test]
#[ignore = "needs a JDK"]
fn java_functions_have_the_same_verdicts_in_batches() {
    let say = "System.out.println(System.getProperties().computeIfAbsent(\"own\", key -> Math.random()));";
    let board = assert_as_fresh(
        &echoing(&format!("{SIGNATURE}{AMPLE}"), CASES),
        &[
            (
                "sums.java",
                &format!("class Solution {{ static int total; int same(int n) {{ {say} return total += n; }} }}"),
                CASES,
            ),
            ("counts.java", "class Solution { static int calls; int same(int n) { return ++calls; } }", 1),
            ("throws.java", "class Solution { int same(int n) { return n / Math.min(n % 6, 1); } }", CASES - 4),
        ],
    );
    assert_shares_processes(&board, &["sums.java"]);
}

#[test]
#[ignore = "needs Node.js and Python"]
fn batches_are_for_a_signature_unless_the_challenge_says_otherwise() {
    let answers = [
        ("a.fn.js", "n=>(console.error(process.own??=Math.random()),n)"),
        ("b.fn.js", "n=>{console.error(process.own??=Math.random());setTimeout(_=>console.log(n))}"),
        (
            "a.fn.py",
            "import os,random,sys\nlambda n:print(vars(os).setdefault('own',random.random()),file=sys.stderr)or n",
        ),
    ];
    let unbatched = format!("{SIGNATURE}batch = false\n");
    for (settings, is_batched) in [("", false), ("batch = true\n", true), (&unbatched, false)] {
        let course = echoing(&format!("{settings}{AMPLE}"), CASES);
        let fitting = answers.iter().filter(|(name, _)| name.starts_with('a') || settings != unbatched);
        fitting.for_each(|(name, source)| _ = course.submit(name, source));
        for result in course.board(&["--jobs", "1"]) {
            assert_verdict(&result, "accepted");
            assert_eq!(processes_of(&result) < CASES, is_batched, "{settings}{result:#}");
        }
    }
}

#[test]
#[ignore = "needs Python"]
fn a_process_that_has_seen_a_hidden_case_shows_nothing() {
    let is_hidden = |number: usize| number % 16 > 7;
    let case = |number| format!("[[case]]\ninput = {number}\noutput = {number}\nhidden = {}\n", is_hidden(number));
    let course = Course::empty();
    course.write(
        "challenges/trial.toml",
        format!("title = \"T\"\n{SIGNATURE}{AMPLE}\n{}", (0..40).map(case).collect::<String>()),
    );
    let source = "import os\ndef same(n):\n    seen = vars(os).setdefault('seen', [])\n    seen.append(n)\n    print(*seen)\n    return n";
    course.submit("tells.py", source);
    let board = course.board(&["--jobs", "1"]);
    let seen = |said: &str| said.split_whitespace().map(|word| word.parse().unwrap()).collect::<Vec<usize>>();
    let shown = stderr_of_cases(&board[0]).into_iter().enumerate().filter(|(number, _)| !is_hidden(*number));
    let shown: Vec<Vec<usize>> = shown.map(|(_, said)| seen(said)).collect();
    assert!(shown.last().unwrap().len() > 1, "{shown:?}");
    assert!(!shown.concat().into_iter().any(is_hidden), "{shown:?}");
}

#[test]
#[ignore = "needs Python"]
fn a_batch_cannot_spread_its_work_over_cases() {
    let course = echoing(&format!("{SIGNATURE}[limits]\ntime = \"1s\"\nwall = \"20s\""), CASES);
    // The last case needs 2.4 s of work, unless the others have done it.
    let source = "import os, time
def work(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
    os.done = getattr(os, 'done', 0) + seconds
def same(n):
    work(max(0, 2.4 - getattr(os, 'done', 0)) if n == 24 else 0.1)
    return n";
    course.submit("saves-up.py", source);
    assert_verdict(&course.board(&["--jobs", "1"])[0], "time-limit");
}

#[test]
#[ignore = "needs Ruby"]
fn a_course_can_demand_fresh_starts() {
    let course = echoing(AMPLE, CASES);
    course.write("underpar.toml", "fresh_starts = true").submit("a.rb", "puts gets; warn 'a'.hash");
    assert_eq!(processes_of(&course.board(&[])[0]), CASES);
}
