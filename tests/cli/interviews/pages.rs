//! What the pages of a grading tell their readers.

use crate::course::Course;
use crate::grading::{RIGHT, answer, doubling, grade, page};

fn spinning(steps: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <time.h>\nint main(void) {{ int n; scanf(\"%d\", &n); while (clock() < {steps}); printf(\"%d\", 2 * n); }}"
    )
}

/// They spin on their own CPU clocks, so the machine's speed does not come into it.
fn class() -> Course {
    let course = Course::trial("[[case]]\nname = 'edge'\ninput = 0\noutput = 0\nhidden = true", &[("1", "2")]);
    answer(&course, "Abe Slow.c", spinning("200000"));
    answer(&course, "Zoe Quick.c", spinning("0"));
    answer(&course, "Mo Crash.sh", "read n; ((n)) || { echo Zero''DivisionError >&2; exit 1; }; echo 2");
    grade(&course, &[]);
    course
}

#[test]
fn the_overview_marks_ties_lists_the_faster_first_and_tells_a_hidden_cause() {
    let course = class();
    let overview = page(&course, "index.html");
    assert!(overview.find("Zoe Quick") < overview.find("Abe Slow") && overview.matches(">=1<").count() == 2);
    assert!(
        ["<strong>50</strong> / 100", "CPU time", "MiB", "ZeroDivisionError"]
            .iter()
            .all(|text| overview.contains(text)),
        "{overview}"
    );
    assert!(!page(&course, "send/mo-crash.html").contains("ZeroDivisionError"));
}

#[test]
fn a_group_that_scores_nothing_says_which_rule_cost_it() {
    let group = |name: &str, rule: &str, inputs: &[u8]| {
        let cases: String =
            inputs.iter().map(|n| format!("[[case]]\ninput = {n}\noutput = {n}\ngroup = '{name}'\n")).collect();
        format!("[[group]]\nname = '{name}'\npoints = 10\n{rule}\n{cases}")
    };
    let groups = [
        group("whole", "", &[1, 2]),
        group("later", "requires = ['whole']", &[3]),
        group("none", "scoring = 'proportional'", &[22]),
    ];
    let course = Course::trial(&groups.concat(), &[]);
    answer(&course, "a.sh", "tr 2 x");
    grade(&course, &[]);
    for rule in
        ["all or nothing, and 1 case did not pass", "only if all of &quot;whole&quot; is passed", "no case passed"]
    {
        assert!(
            page(&course, "send/a.html").contains(rule) && page(&course, "candidates/a.html").contains(rule),
            "{rule}"
        );
    }
}

#[test]
fn a_time_out_on_the_ladder_is_not_called_too_little_data() {
    let ladder = "reference = 'reference/a.sh'\nlimits = { time = '100ms', wall = '60s' }\ngrowth = { input = '{n}', sizes = [1, 2, 50] }";
    let course = Course::trial(ladder, &[("1", "2")]);
    course.write("reference/a.sh", RIGHT);
    answer(&course, "cliff.c", spinning("(n > 9) * 1e9"));
    assert_eq!(grade(&course, &[])["cliff"]["growth"], "over the time limit at n = 50");
    assert!(["index.html", "candidates/cliff.html"].iter().all(|name| !page(&course, name).contains("too little")));
}

#[test]
fn the_copy_to_send_is_short_and_gives_the_reviewer_no_instruction() {
    let cases: Vec<String> = (0..30).map(|n| n.to_string()).collect();
    let course = Course::trial("", &cases.iter().map(|n| (&**n, &**n)).collect::<Vec<_>>());
    answer(&course, "noisy.sh", "seq 500 | tee /dev/stderr");
    answer(&course, "two/one.sh", RIGHT);
    answer(&course, "two/other.sh", RIGHT);
    grade(&course, &[]);
    let body = |name: &str| page(&course, name).split_once("<main>").unwrap().1.to_owned();
    let copy = body("send/noisy.html");
    assert!(copy.lines().count() < 40 && copy.contains("27 more cases failed"), "{copy}");
    assert!(body("candidates/two.html").contains("remove those") && !body("send/two.html").contains("remove those"));
    assert!(body("send/two.html").contains("ambiguous"));
}

#[cfg(feature = "server")]
#[test]
#[ignore = "needs Chromium and chromedriver"]
fn the_overview_sorts_and_the_pages_fit_a_phone() {
    use crate::contest::webdriver::Browser;
    let course = class();
    let address = |name: &str| format!("file://{}", course.outside(name).display());
    let reviewer = Browser::open(&address("out/index.html"));
    let order = || {
        let top = "it => it.getBoundingClientRect().top";
        reviewer.evaluate(&format!("[...document.querySelectorAll('td.who')].sort((a, b) => ({top})(a) - ({top})(b)).map(it => it.innerText[0]).join('')"))
    };
    assert_eq!(order(), "ZAM");
    reviewer.click("th.who label");
    assert_eq!(order(), "AMZ");

    let crowd = doubling();
    (0..12).for_each(|at| {
        _ = crowd.submit(&format!("WWW-a-long-name-{at}.sh"), format!("{RIGHT} #{}", "x".repeat(at * 9)))
    });
    crowd
        .run(&["judge", "--runs", "1", "--format", "html", "--output", course.outside("board.html").to_str().unwrap()])
        .exits(0);
    reviewer.become_a_phone();
    for name in ["out/index.html", "out/candidates/mo-crash.html", "board.html"] {
        reviewer.go(&address(name));
        let is_outside = "it => it.checkVisibility() && it.getBoundingClientRect().right > innerWidth";
        assert_eq!(
            reviewer.evaluate(&format!(
                "[...document.querySelectorAll('html, td, svg, text')].filter({is_outside}).length"
            )),
            0,
            "{name}"
        );
    }
    let texts = "[...document.querySelectorAll('svg.compact text')]";
    assert_eq!(
        reviewer.evaluate(&format!("{texts}.filter(it => it.matches('.axis')).map(it => it.textContent)")),
        serde_json::json!(["CPU time", "bytes"])
    );
    let overlap =
        "(a, b) => a !== b && a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom";
    assert_eq!(reviewer.evaluate(&format!("{texts}.map(it => it.getBoundingClientRect()).filter((a, _, all) => all.some(b => ({overlap})(a, b))).length")), 0);
}
