//! The README's first command, and grading typed answers, with empty caches and beside another build of underpar.
//!
//! `UNDERPAR_BASELINE=BINARY cargo bench --bench cold [-- first|EXTENSION...]`. It needs the languages.

#[path = "support/median.rs"]
mod median;

use median::median;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, time::Instant};

const ANSWERS: usize = 40;
const LATER_BATCHES: usize = 3;
const CHALLENGE: &str =
    "title = 'Pairs'\nsignature = 'pairs(nums: int[], target: int) -> int'\ncases = [[\"[1,2,3,2]\\n4\", 2]]";
const SOURCES: [(&str, &str); 4] = [
    (
        "cpp",
        "struct Solution { int pairs(vector<int>& nums, int target) { unordered_map<int, int> seen; int sum = 0; for (int n : nums) sum += seen[target - n], seen[n]++; return sum; } };",
    ),
    (
        "rs",
        "fn pairs(nums: Vec<i32>, target: i32) -> i32 { let (mut seen, mut sum) = (HashMap::new(), 0); for n in nums { sum += seen.get(&(target - n)).unwrap_or(&0); *seen.entry(n).or_insert(0) += 1; } sum }",
    ),
    (
        "java",
        "class Solution { int pairs(int[] nums, int target) { var seen = new HashMap<Integer, Integer>(); int sum = 0; for (int n : nums) { sum += seen.getOrDefault(target - n, 0); seen.merge(n, 1, Integer::sum); } return sum; } }",
    ),
    (
        "ts",
        "function pairs(nums: number[], target: number): number { const seen = new Map<number, number>(); let sum = 0; for (const n of nums) { sum += seen.get(target - n) ?? 0; seen.set(n, (seen.get(n) ?? 0) + 1); } return sum; }",
    ),
];

/// The seconds until the first line of output, and until the end.
fn run(binary: &str, course: &Path, cache: &Path, args: &[&str]) -> [f64; 2] {
    let started = Instant::now();
    let mut command = Command::new(binary);
    command.args(args).current_dir(course).env("UNDERPAR_CACHE", cache).env_remove("LD_LIBRARY_PATH");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let times = BufReader::new(child.stdout.take().unwrap()).lines().map(|_| started.elapsed().as_secs_f64());
    let first = Vec::from_iter(times)[0];
    assert!(child.wait().unwrap().success());
    [first, started.elapsed().as_secs_f64()]
}

/// The seconds for a batch of new answers. `top` holds the course and the cache.
fn grade(binary: &str, top: &Path, batch: usize, extension: &str, source: &str) -> f64 {
    let course = top.join("course");
    let [answers, out] = ["answers", "grades"].map(|name| format!("{name}-{batch}"));
    for folder in ["challenges", &answers] {
        fs::create_dir_all(course.join(folder)).unwrap();
    }
    fs::write(course.join("challenges/pairs.toml"), CHALLENGE).unwrap();
    for number in 0..ANSWERS {
        fs::write(course.join(format!("{answers}/a{number}.{extension}")), format!("{source} // {batch} {number}"))
            .unwrap();
    }
    let [_, seconds] = run(binary, &course, &top.join("cache"), &["grade", "pairs", &answers, "--out", &out]);
    assert_eq!(fs::read_to_string(course.join(out).join("grades.csv")).unwrap().matches("accepted").count(), ANSWERS);
    seconds
}

/// Each round holds the baseline's seconds and this build's.
fn show(name: &str, rounds: &[[f64; 2]]) {
    let [before, now] = [0, 1].map(|at| median(rounds.iter().map(|round| round[at]).collect()));
    let ratio = median(rounds.iter().map(|[before, now]| now / before).collect());
    println!("{name:28} {now:5.1} s against {before:5.1} s: {ratio:.2}");
}

fn main() {
    let baseline = env::var("UNDERPAR_BASELINE").expect("UNDERPAR_BASELINE names the binary to compare with");
    let binaries = [&*baseline, env!("CARGO_BIN_EXE_underpar")];
    let words: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wants = |part: &str| words.is_empty() || words.iter().any(|word| word == part);
    if wants("first") {
        let judge = |binary, args: &[&str]| {
            run(binary, env!("CARGO_MANIFEST_DIR").as_ref(), tempfile::tempdir().unwrap().path(), args)
        };
        let [before, now] = binaries.map(|binary| judge(binary, &["judge"]));
        show("the first board", &[[before[0], now[0]]]);
        show("all boards", &[[before[1], now[1]]]);
        show("all boards, with --runs 1", &[[before[1], judge(binaries[1], &["judge", "--runs", "1"])[1]]]);
    }
    for (extension, source) in SOURCES.into_iter().filter(|(extension, _)| wants(extension)) {
        let tops = binaries.map(|binary| (binary, tempfile::tempdir().unwrap()));
        let round = |batch| tops.each_ref().map(|(binary, top)| grade(binary, top.path(), batch, extension, source));
        let rounds = Vec::from_iter((0..=LATER_BATCHES).map(round));
        show(&format!("{extension}, the first {ANSWERS} answers"), &rounds[..1]);
        show(&format!("{extension}, each later {ANSWERS}"), &rounds[1..]);
    }
}
