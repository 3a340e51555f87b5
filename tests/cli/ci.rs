//! `check` in a pipeline.

use crate::course::{BINARY, Course, Outcome, write};
use serde_json::Value;
use std::{fs, path::Path, process::Command};

const HOSTILE: &str = "printf '::error::x\\n  ::add-mask::y\\n##[error]z]]>\\0\\33<\\357\\277\\277\\n' | tee /dev/stderr; cat | tee /dev/stderr";

fn course() -> Course {
    let course = Course::trial(
        "expect = { 'known.sh' = 'wrong-answer' }\n[[case]]\ninput = 1\noutput = 1\n[[case]]\ninput = 'MARKER'\noutput = 'MARKER'\nhidden = true",
        &[],
    );
    course.submit("ann.sh", "cat  ").submit("bob.sh", "cat -").submit("known.sh", "true");
    course
}

pub fn shell(folder: &Path, script: &str) -> Command {
    let mut command = Command::new("bash");
    command
        .args(["-ec", script])
        .current_dir(folder)
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("UNDERPAR_CACHE", folder.join("../cache"));
    command.envs(
        ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"].map(|name| (name, "test")),
    );
    command
}

pub fn git(course: &Course, script: &str) {
    Outcome::of(&mut shell(&course.path(""), script)).exits(0);
}

fn judged(outcome: Outcome) -> Vec<String> {
    let report = outcome.json();
    report["challenges"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|board| board["results"].as_array().unwrap())
        .map(|result| result["author"].as_str().unwrap().into())
        .collect()
}

#[test]
fn several_formats_are_written_at_once_and_output_cannot_act_in_any() {
    let course = course();
    course.submit("::a,b.sh", HOSTILE).submit("hidden.sh", "sed s/MARKER/MARKER2/ | tee /dev/stderr");
    let mut check = course.command(&[
        "check",
        "--format",
        "github",
        "--format",
        "junit=out/r.xml",
        "--format",
        "json",
        "--output",
        "r.json",
    ]);
    let log =
        Outcome::of(check.env("GITHUB_STEP_SUMMARY", course.path("summary.md"))).exits(1).says("check failed").stdout;
    let commands: Vec<&str> = log.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    assert_eq!(commands.len(), 2, "{log}");
    assert!(
        commands.iter().any(|line| line.starts_with("::error file=submissions/trial/%3A%3Aa%2Cb.sh,"))
            && !log.contains("##["),
        "{log}"
    );
    let [xml, summary] = ["out/r.xml", "summary.md"].map(|name| fs::read_to_string(course.path(name)).unwrap());
    assert!(![&log, &xml, &summary].iter().any(|text| text.contains("MARKER")) && summary.contains("| ann.sh |"));
    let document = roxmltree::Document::parse(&xml).unwrap();
    let tests: Vec<_> = document.descendants().filter(|node| node.has_tag_name("testcase")).collect();
    assert!(
        tests.len() == 5
            && tests
                .iter()
                .all(|test| ["name", "classname", "file", "time"].iter().all(|name| test.has_attribute(*name)))
    );
    let failures: Vec<_> = document.descendants().filter(|node| node.has_tag_name("failure")).collect();
    assert!(
        failures.len() == 2
            && failures.iter().all(|failure| failure.has_attribute("message") && failure.text().is_some())
    );
    course.run(&["report", "r.json", "--format", "junit", "--reveal"]).says("MARKER2");
    course.run(&["check", "--format", "json", "--format", "csv"]).exits(2).says("only one can go to stdout");
}

#[test]
fn gradescope_gets_scores_visibility_and_a_leaderboard() {
    let results = course().run(&["judge", "trial", "ann.sh", "--runs", "1", "--format", "gradescope"]).json();
    assert_eq!(
        [&results["score"], &results["tests"][0]["max_score"], &results["leaderboard"][0]["value"]],
        [100.0, 100.0, 5.0]
    );
    assert_eq!(results["leaderboard"][0]["order"], "asc");
    let failing = course().run(&["judge", "trial", "known.sh", "--reveal", "--format", "gradescope"]).json();
    let tests = failing["tests"].as_array().unwrap();
    assert_eq!(crate::course::column(tests, "visibility"), ["visible"; 3]);
    assert!(
        !tests[2]["output"].to_string().contains("MARKER") && tests[2]["extra_data"].to_string().contains("MARKER")
    );
}

#[test]
fn gradescope_hears_of_a_missing_file_and_gets_no_score_for_a_fault() {
    let course = course();
    course.write("essay.docx", "");
    let results = |file: &str, status| {
        course.run(&["judge", "trial", file, "--format", "gradescope=results.json"]).exits(status);
        serde_json::from_str::<Value>(&course.read("results.json")).unwrap()
    };
    for (file, reason) in [("lost.sh", "does not exist"), ("essay.docx", "no known language")] {
        let results = results(file, 2);
        assert!(results["score"] == 0.0 && results["output"].as_str().unwrap().contains(reason), "{results}");
    }
    course.write(
        "challenges/trial.toml",
        "title = 'T'\ncompare = { mode = 'checker', file = 'c.sh' }\n[[case]]\ninput = 1",
    );
    course.write("c.sh", "exit 1");
    let results = results("ann.sh", 0).to_string();
    assert!(!results.contains("score\"") && results.contains("not your fault"), "{results}");
}

#[test]
fn a_check_that_judges_nothing_says_so_last_and_still_has_a_test() {
    let course = Course::trial("", &[("", "")]);
    course.write("submissions/elsewhere/a.sh", "").run(&["check"]).exits(1).says("move it out of submissions/");
    std::fs::remove_dir_all(course.path("submissions")).unwrap();
    let log = course.run(&["check", "--format", "junit=r.xml"]).exits(0).stdout;
    assert!(log.ends_with("check judged nothing, and found no problem: 1 challenge, 0 submissions\n"), "{log}");
    assert_eq!(course.read("r.xml").matches("<testcase").count(), 1);
}

#[test]
fn a_strangers_change_meets_a_fresh_seed_that_can_be_replayed() {
    let random = "reference = 'reference/a.sh'\n[[random]]\ncount = 1\ninput = '{n}'\nranges.n = [1, 1000000000]";
    let course = Course::trial(random, &[]);
    course.write("reference/a.sh", "cat").write("../proposed/submissions/trial/a.sh", "echo 0");
    let input =
        |outcome: &Outcome| outcome.json()["challenges"][0]["results"][0]["cases"][0]["evidence"]["input"].take();
    let gate = |more: &[&str]| {
        course.run(&[&["check", "--submissions", "../proposed", "--format", "json"], more].concat()).exits(1)
    };
    let [first, second] = [gate(&[]), gate(&[])];
    assert_ne!(input(&first), input(&second));
    let seed = first.json()["seed"].to_string();
    assert_eq!(input(&gate(&["--seed", &seed])), input(&first));
    first.says(&format!("replay them with --seed {seed}"));
}

#[test]
fn a_proposed_submission_to_an_unknown_challenge_fails() {
    let course = course();
    for name in ["trial/known.sh", "new/ann.sh"] {
        write(&course.outside("proposed/submissions").join(name), "true");
    }
    course.run(&["check", "--submissions", "../proposed"]).exits(1).says("there is no challenge `new`");
}

#[test]
#[ignore = "needs git"]
fn a_changed_submission_that_is_not_judged_fails() {
    let course = course();
    course
        .write("underpar.toml", "allow_unavailable = true\n[language.x]\nextensions = ['x']\nrun = ['not-installed']");
    course.submit("old.scala", "").submit("old.x", "").write("submissions/old/a.sh", "");
    git(&course, "git init -q; git add .; git commit -qm base");
    course.submit("README.md", "").submit("ann.sh", "cat");
    course.run(&["check", "--since", "HEAD"]).exits(0).says("check passed");
    for name in ["typo/a.sh", "a.sh", "trial/a.scala", "trial/a.sh.txt", "trial/.a.sh", "trial/new.x"] {
        course.write(&format!("submissions/{name}"), "cat");
        course
            .run(&["check", "--since", "HEAD"])
            .exits(1)
            .says(&format!("submissions/{name}: it "))
            .says("was not judged");
        fs::remove_file(course.path("submissions").join(name)).unwrap();
    }
}

#[test]
#[ignore = "needs git"]
fn since_follows_a_languages_files_and_links_out_of_the_course() {
    let course = Course::trial("[[case]]\ninput = 1\noutput_file = 'answer'", &[]);
    let table = "[language.bash]\nsupport = ['lib/a.sh', '../b.sh']\npaths = ['tools']";
    course.write("underpar.toml", table).submit("ann.sh", "cat");
    git(
        &course,
        "mkdir lib tools; touch lib/a.sh ../b.sh tools/c; echo 1 >../answer; ln -s ../answer .; cd ..; echo cache >.gitignore",
    );
    git(&course, "cd ..; git init -q; git add .; git commit -qm base");
    let since = || judged(course.run(&["check", "--since", "HEAD", "--runs", "1", "--format", "json"])).len();
    assert_eq!(since(), 0);
    for change in
        ["echo >lib/a.sh", "echo >../b.sh", "touch tools/new", "git rm -q tools/c; mkdir tools", "echo 2 >../answer"]
    {
        git(&course, change);
        assert_eq!(since(), 1, "{change}");
        git(&course, "git reset -q --hard; git clean -qfd");
    }
}

#[test]
fn a_course_in_a_subfolder_is_named_from_the_top_of_its_repository() {
    let course = course();
    fs::create_dir(course.outside(".git")).unwrap();
    course.submit("eve.sh", "true");
    course
        .run(&["check", "--format", "github", "--format", "junit=r.xml"])
        .says("::error file=course/submissions/trial/eve.sh,");
    assert!(course.read("r.xml").contains("file=\"course/submissions/trial/eve.sh\""));
    for (platform, file, words) in [
        ("github", ".github/workflows/underpar.yml", "-C trusted/course check ${BASE:+--submissions proposed/course"),
        ("gitlab", ".gitlab-ci.yml", "-C \"$TRUSTED\"/course check ${BASE:+--submissions ./course"),
    ] {
        course.run(&["init", "--ci", platform, "--git-url", "https://example.com/underpar.git"]).exits(0);
        let pipeline = fs::read_to_string(course.outside(file)).unwrap();
        assert!(pipeline.contains(words) && !pipeline.contains("@v4") && !course.path(file).exists(), "{pipeline}");
    }
}

#[test]
fn a_baseline_catches_growth_and_announces_records() {
    let course = course();
    course.run(&["check", "--runs", "1", "--format", "json", "--output", "then.json"]).exits(0);
    course
        .submit("ann.sh", "cat")
        .run(&["check", "--baseline", "then.json"])
        .exits(0)
        .says("trial: ann takes the record with 3 bytes");
    course
        .submit("bob.sh", "cat   -")
        .run(&["check", "--baseline", "then.json"])
        .exits(1)
        .says("it got longer: 7 bytes, and 5");
    course
        .submit("bob.sh", ":")
        .run(&["check", "--baseline", "then.json"])
        .exits(1)
        .says("was accepted in the baseline");
}

#[test]
fn shards_cover_everything_once_and_merge_into_the_whole() {
    let course = course();
    (0..9).for_each(|extra| _ = course.submit(&format!("{extra}.sh"), format!("cat #{:extra$}", "")));
    for shard in ["1", "2", "3"] {
        course
            .run(&["check", "--runs", "1", "--shard", &format!("{shard}/3"), "--format", "json", "--output", shard])
            .exits(0);
    }
    let sorted = |mut names: Vec<String>| (names.sort(), names).1;
    assert_eq!(
        sorted(judged(course.run(&["report", "3", "1", "2", "--format", "json"]))),
        sorted(judged(course.run(&["check", "--runs", "1", "--format", "json"])))
    );
    course.run(&["report", "1", "3"]).exits(2).says("2/3 is missing");
    course.run(&["check", "--shard", "0/3"]).exits(2);
}

#[test]
fn another_checkout_gives_its_submissions_and_nothing_else() {
    let course = course();
    let proposed = course.outside("proposed");
    write(&proposed.join("challenges/trial.toml"), "title = 'Easy'\n[[case]]\ninput = 1\noutput = 2");
    write(&proposed.join("underpar.toml"), "isolation = 'none'");
    write(&proposed.join("submissions/trial/known.sh"), "true");
    write(&proposed.join("submissions/trial/eve.sh"), "echo 2");
    std::os::unix::fs::symlink(course.path("submissions/trial/ann.sh"), proposed.join("submissions/trial/copy.sh"))
        .unwrap();
    let outcome = course
        .run(&["check", "--submissions", "../proposed", "--format", "json"])
        .exits(1)
        .says("leads out of the folder");
    assert_ne!(outcome.json()["isolation"], "none");
    let paths = ["submissions/trial/eve.sh", "submissions/trial/copy.sh"];
    assert_eq!(crate::course::column(outcome.json()["problems"].as_array().unwrap(), "path"), paths);
    fs::remove_dir_all(proposed.join("submissions")).unwrap();
    std::os::unix::fs::symlink(course.path("submissions"), proposed.join("submissions")).unwrap();
    course.run(&["check", "--submissions", "../proposed"]).exits(2).says("a link in its place");
}

#[test]
#[ignore = "needs git"]
fn since_judges_what_changed_and_one_author_keeps_to_their_own() {
    let course = course();
    git(&course, "git init -q; git add .; git commit -qm base");
    let since =
        |more: &[&str]| course.run(&[&["check", "--since", "HEAD", "--runs", "1", "--format", "json"], more].concat());
    assert_eq!(judged(since(&[]).exits(0)), [""; 0]);
    course.submit("cy/né w.sh", "cat");
    assert_eq!(judged(since(&["--one-author"]).exits(0)), ["cy"]);
    since(&["--one-author=ann"]).exits(1).says("it is cy's, not ann's");
    git(&course, "git rm -q submissions/trial/bob.sh");
    since(&["--one-author"]).exits(1);
    git(&course, "echo >> challenges/trial.toml");
    assert_eq!(judged(since(&["--one-author"]).exits(1).says("not an entry")).len(), 3);
    course.run(&["check", "--since", "nowhere"]).exits(2).says("`nowhere`");
}

/// Writes the pipelines for GitHub and GitLab, and reads them.
fn pipelines(course: &Course) -> [Value; 2] {
    [("github", ".github/workflows/underpar.yml"), ("gitlab", ".gitlab-ci.yml")].map(|(platform, file)| {
        course.run(&["init", "--ci", platform, "--git-url", "https://example.com/underpar.git"]).exits(0);
        serde_saphyr::from_str(&fs::read_to_string(course.path(file)).unwrap()).unwrap()
    })
}

#[test]
#[ignore = "needs git and curl"]
fn the_pipelines_install_their_downloads_unless_a_checksum_is_wrong() {
    const PUBLISH: &str = r#"
        for url in $UNDERPAR_RELEASE_URLS; do
            mkdir -p "${url#file://}"; cd "${url#file://}"
            archive=underpar-$(uname -m)-unknown-linux-gnu.tar.gz
            echo 'echo judge' > underpar; chmod +x underpar; tar -czf $archive underpar
            sha256sum $archive > $archive.sha256
            [ "$DAMAGED" != underpar ] || echo >> $archive
        done
        mkdir -p "${MICROMAMBA_URL#file://}"; cd "${MICROMAMBA_URL#file://}"
        for program in micromamba-linux-64 micromamba-linux-aarch64; do
            echo 'echo installer' > $program; sha256sum < $program > $program.sha256
            [ "$DAMAGED" != micromamba ] || echo >> $program
        done
        cd "$HOME"; git init -q"#;
    let course = course();
    let [github, gitlab] = pipelines(&course);
    let (steps, job) = (&github["jobs"]["check"]["steps"], &gitlab["underpar"]);
    let [micromamba, underpar] = [4, 5].map(|step| steps[step]["run"].as_str().unwrap());
    let on_github = format!("({micromamba})\n({underpar})\n.underpar-install/bin/underpar; $(cat path)/micromamba");
    let before: Vec<_> = job["before_script"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    let on_gitlab = format!("{}\n.underpar-ci/install/bin/underpar; $MAMBA_EXE", before.join("\n"));
    for (variables, install) in [(&github["env"], on_github), (&job["variables"], on_gitlab)] {
        for (damaged, status) in [("nothing", 0), ("underpar", 1), ("micromamba", 1)] {
            let home = tempfile::tempdir().unwrap();
            let home = home.path();
            let mut command = shell(home, &format!("set -u; {PUBLISH}\n{install}"));
            for (name, value) in variables.as_object().unwrap() {
                command.env(name, value.as_str().unwrap().replace("https://", &format!("file://{}/", home.display())));
            }
            command.env("HOME", home).env("TMPDIR", home).env("GITHUB_PATH", home.join("path")).env("DAMAGED", damaged);
            Outcome::of(&mut command).exits(status).says(if status == 0 { "judge\ninstaller" } else { "FAILED" });
        }
    }
}

#[test]
#[ignore = "needs git, actionlint and Landlock"]
fn the_pipelines_catch_a_change_that_weakens_its_own_exam() {
    let course = course();
    let [github, gitlab] = pipelines(&course);
    // A release's archive would leave the challenges out.
    course.write(".gitattributes", "challenges export-ignore\n");
    git(&course, "git init -qb main; git add .; git commit -qm base; actionlint .github/workflows/underpar.yml");
    let steps = &github["jobs"]["check"]["steps"];
    let [exam, judge] = [1, 6].map(|step| steps[step]["run"].as_str().unwrap());
    let github = format!("{exam}\nset -a; . \"$GITHUB_ENV\"; set +a\n{judge}");
    let gitlab = &gitlab["underpar"];
    assert!(
        gitlab["variables"]["UNDERPAR_RELEASE_URLS"]
            .as_str()
            .unwrap()
            .starts_with("https://example.com/underpar/-/releases/v")
    );
    for (answer, status) in [("cat", 0), ("echo 2", 1)] {
        let work = course.outside(&format!("work{status}"));
        let change = format!(
            "echo '{answer}' > submissions/trial/eve.sh; sed -i 's/known.sh/eve.sh/' challenges/trial.toml; git add .; git commit -qm change"
        );
        // The fork's own main has the change too. The target has moved on since, and GitHub merges into that.
        let scene = format!(
            "mkdir {work:?}; cd {work:?}; git clone -q ../course target.git; git clone -q target.git fork; (cd fork; {change})
            (cd target.git; echo moved > README.md; git add .; git commit -qm moved)
            git clone -q fork request; git clone -q target.git proposed; (cd proposed; git pull -q --no-rebase --no-edit ../fork)
            for root in .underpar-install request/.underpar-ci/install; do mkdir -p $root/bin; ln -s {BINARY:?} $root/bin; done"
        );
        git(&course, &scene);
        let on_github = [
            ("HOME", work.as_os_str()),
            ("GITHUB_EVENT_NAME", "pull_request".as_ref()),
            ("GITHUB_ENV", "./env".as_ref()),
        ];
        Outcome::of(shell(&work, &github).envs(on_github)).exits(status).says("isolation restricted");
        assert!(work.join("trusted/README.md").exists());
        Outcome::of(
            shell(&work.join("request"), gitlab["script"][0].as_str().unwrap())
                .env("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main")
                .env("CI_MERGE_REQUEST_PROJECT_URL", work.join("target"))
                .env("TMPDIR", &work),
        )
        .exits(status)
        .says("eve.sh");
        assert!(work.join("underpar-junit.xml").exists() && work.join("request/underpar-junit.xml").exists());
    }
}
