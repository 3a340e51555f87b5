//! Copies and batches in real runtimes, each beside fresh starts.

use crate::course::{Course, Outcome, assert_verdict, case_verdicts, entry};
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
            (
                "measures.py",
                "import os; print(int(os.read(0, os.path.getsize('/dev/stdin'))) * (os.read(0, 1) == b''))",
                CASES,
            ),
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
    let course = echoing(&format!("{SIGNATURE}{AMPLE}"), 120);
    course.submit("open.py", "import random\ndef same(n): return n if n == 1 or random.random() < 0.5 else 0");
    let coin = "open('/dev/uran' + 'dom', 'rb').read(1)[0] < 128";
    course.submit("disguised.py", format!("def same(n): return n if n == 1 or {coin} else 0"));
    for result in course.board(&[]) {
        // Half, give or take four deviations. A second try would make it 90.
        assert!((38..=83).contains(&result["passed"].as_u64().unwrap()), "{result:#}");
    }
}

#[test]
#[ignore = "needs Python"]
fn an_answer_that_draws_random_numbers_is_not_batched() {
    let course = echoing(&format!("{SIGNATURE}{AMPLE}"), CASES);
    let body = "def same(n):\n    print('a'.__hash__())\n    return n";
    course.submit("draws.py", format!("from random import *\n{body}"));
    course.submit(
        "remarks.py",
        format!("# O(1) time. The operand is its own candidate(!), so no update() is needed.\n{body}"),
    );
    let board = course.board(&["--jobs", "1"]);
    assert_eq!(processes_of(entry(&board, "draws.py")), CASES);
    assert_shares_processes(&board, &["remarks.py"]);
}

#[test]
#[ignore = "needs Python"]
fn an_entry_that_only_a_batch_passes_is_not_accepted() {
    let course = echoing(&format!("{SIGNATURE}{AMPLE}"), CASES);
    course.submit(
        "a.py",
        "import math\ndef same(n):\n    math.__dict__.setdefault('seen', set()).add(n)\n    return len(math.seen)",
    );
    assert_eq!(course.board(&["--jobs", "1"])[0]["passed"], 1);
}

#[test]
#[ignore = "needs Python"]
fn check_does_not_reuse_a_fast_result_when_told_to_start_afresh() {
    let course = echoing(&format!("{SIGNATURE}{AMPLE}"), 8);
    course.submit("a.py", "def same(n): return n");
    let is_cached =
        |more: &[&str]| course.run(&[&["check", "--format", "json"], more].concat()).results()[0]["cached"] == true;
    assert_eq!([is_cached(&[]), is_cached(&[]), is_cached(&["--fresh-starts"])], [false, true, false]);
}

#[test]
#[ignore = "needs Python 3 and 2"]
fn python_functions_have_the_same_verdicts_in_batches() {
    let plain = "import sys\ndef same(n):\n    sys.stderr.write(str(object.__hash__(sys)))\n    return n";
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
                "import math\ndef same(n):\n    found = math.__dict__.get('late', n)\n    if n > 5: math.__dict__['late'] = n\n    return found",
                CASES,
            ),
            ("scratch.py", "def same(n):\n    open('a', 'a').write('x')\n    return n * len(open('a').read())", CASES),
            (
                "rounds.py",
                "import decimal\ndef same(n):\n    if n == 2: decimal.getcontext().prec = 50\n    return n * (decimal.getcontext().prec == 50 or n == 1)",
                2,
            ),
            (
                "patches.py",
                "def same(n):\n    if n == 2: ListNode.x = 1\n    return n * (hasattr(ListNode, 'x') or n == 1)",
                2,
            ),
            (
                "imports.py",
                "import xml\ndef same(n):\n    if n == 2: import xml.dom as dom\n    return n * (hasattr(xml, 'dom') or n == 1)",
                2,
            ),
            ("copied.py", "import os, sys\ndef same(n):\n    print('a'.__hash__())\n    return n", CASES),
            ("driver.py", "def same(n): return n\nprint(same(int(input())))", CASES),
            ("raises.py", "def same(n): return n // (n % 6 > 0)", CASES - 4),
            ("exits.py", "import sys\ndef same(n): return sys.exit() if n == 9 else n", CASES - 1),
        ],
    );
    assert_shares_processes(&board, &["plain.py", "plain.py2", "copied.py"]);
}

#[test]
#[ignore = "needs Node.js and TypeScript"]
fn javascript_functions_have_the_same_verdicts_in_batches() {
    let board = assert_as_fresh(
        &echoing(&format!("{SIGNATURE}{AMPLE}"), CASES),
        &[
            ("plain.js", "class A {}; const same = n => (console.log(process.own ??= performance['now']()), n)", CASES),
            (
                "plain.ts",
                "function same(n: number) { console.log((globalThis as any).process.own ??= performance['now']()); return n }",
                CASES,
            ),
            ("golfed.js", "n=>(console.log(process.own??=performance['now']()),n)", CASES),
            (
                "global.js",
                "function same(n) { total = (globalThis.total ?? 0) + n; console.log(process.own ??= performance['now']()); return total }",
                CASES,
            ),
            ("counts.js", "let calls = 0; function same(n) { return ++calls }", 1),
            ("patches.js", "function same(n) { if (n == 2) Map.x = 1; return n * (Map.x ?? n == 1) }", 2),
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
    let say =
        "System.out.println(System.getProperties().computeIfAbsent(\"own\", key -> System.currentTimeMillis ()));";
    let board = assert_as_fresh(
        &echoing(&format!("{SIGNATURE}{AMPLE}"), CASES),
        &[
            (
                "sums.java",
                &format!("class Solution {{ static int total; int same(int n) {{ {say} return total += n; }} }}"),
                CASES,
            ),
            ("counts.java", "class Solution { static int calls; int same(int n) { return ++calls; } }", 1),
            (
                "closes.java",
                "class Solution { int same(int n) { System.out.print(n); System.out.close(); return n; } }",
                CASES,
            ),
            ("throws.java", "class Solution { int same(int n) { return n / Math.min(n % 6, 1); } }", CASES - 4),
        ],
    );
    assert_shares_processes(&board, &["sums.java"]);
    assert_eq!(stderr_of_cases(entry(&board, "closes.java"))[9].trim(), "10");
}

#[test]
#[ignore = "needs Node.js and Python"]
fn batches_are_for_a_signature_unless_the_challenge_says_otherwise() {
    let answers = [
        ("a.fn.js", "n=>(console.error(process.own??=performance['now']()),n)"),
        ("b.fn.js", "n=>{console.error(process.own??=performance['now']());setTimeout(_=>console.log(n))}"),
        ("a.fn.py", "import math,sys\nlambda n:print(math.__dict__.setdefault('first',n),file=sys.stderr)or n"),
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
    let source = "import math\ndef same(n):\n    seen = math.__dict__.setdefault('seen', [])\n    seen.append(n)\n    print(*seen)\n    return n";
    course.submit("tells.py", source);
    let board = course.board(&["--jobs", "1"]);
    let seen = |said: &str| said.split_whitespace().map(|word| word.parse().unwrap()).collect::<Vec<usize>>();
    let shown = stderr_of_cases(&board[0]).into_iter().enumerate().filter(|(number, _)| !is_hidden(*number));
    let shown: Vec<Vec<usize>> = shown.map(|(_, said)| seen(said)).collect();
    assert!(shown[20].len() > 1, "{shown:?}");
    assert!(!shown.concat().into_iter().any(is_hidden), "{shown:?}");
}

#[test]
#[ignore = "needs Node.js"]
fn a_batch_cannot_spread_its_work_over_cases() {
    let course = echoing(&format!("{SIGNATURE}[limits]\ntime = \"2s\"\nwall = \"60s\""), CASES);
    // Case 23 needs 3 s of work, unless the others have done it.
    let source = "const used = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;
        function same(n) {
            const work = n == 23 ? 3 - (process.done ?? 0) : 0.14;
            for (const end = used() + work; used() < end; );
            process.done = (process.done ?? 0) + work;
            return n;
        }";
    course.submit("saves-up.js", source);
    assert_verdict(&course.board(&["--jobs", "1"])[0], "time-limit");
}

#[test]
#[ignore = "needs Python"]
fn a_case_in_a_batch_is_not_charged_the_garbage_of_earlier_ones() {
    let course = echoing(&format!("{SIGNATURE}{AMPLE}"), CASES);
    course.submit("a.py", "def same(n):\n    table = [0] * 500000\n    def go(): return go, table\n    print('a'.__hash__())\n    return n");
    let [fast, fresh] = [&["--jobs", "1"][..], &["--fresh-starts"]].map(|more| course.board(more));
    assert_shares_processes(&fast, &["a.py"]);
    let [fast, fresh] = [fast, fresh].map(|board| board[0]["memory_kib"].as_u64().unwrap());
    assert!(fast.abs_diff(fresh) < 6 << 10, "{fast} {fresh}");
}

#[test]
#[ignore = "needs Ruby"]
fn a_course_can_demand_fresh_starts() {
    let course = echoing(AMPLE, CASES);
    course.write("underpar.toml", "fresh_starts = true").submit("a.rb", "puts gets; warn 'a'.hash");
    assert_eq!(processes_of(&course.board(&[])[0]), CASES);
}

#[test]
#[ignore = "needs Python"]
fn confirming_goes_on_afresh_after_a_case_that_is_too_large_for_a_batch() {
    let settings = "reference = { file = \"same.py\" }\n[[random]]\ncount = 8\nranges.n = [100, 9999]\n";
    let course = echoing(&format!("{SIGNATURE}{settings}{AMPLE}"), 4);
    course.write("same.py", "def same(n): return n");
    course.submit("a.py", "def same(n): return n + ([0] * (9000000 if n % 23 == 22 else 1))[0]");
    let mut check = course.command(&["check", "--runs", "12", "--seed", "1", "--jobs", "1", "--format", "json"]);
    let outcome =
        Outcome::of(check.env("RUST_LOG", "debug")).says("a.py: fresh starts, since a case is too near a limit");
    assert_eq!(outcome.stderr.matches("Confirm {").count(), 2, "{}", outcome.stderr);
    let result = &outcome.results()[0];
    assert_verdict(result, "accepted");
    assert_eq!(result["confirmed"], 11);
}
