//! What a package demands of an example submission: by its folder, submissions.yaml, or `@EXPECTED_RESULTS@`.

use super::package::{Package, Yaml, number, scalar, words};
use crate::challenge::{CaseRule, Expectation, ScoreRange, name_pattern};
use crate::verdict::Verdict::{self, *};

/// The format's verdicts, DOMjudge's names for them, and ours. It counts a memory limit as a crash.
/// It has no verdict for too much output, which here stops a program before it can fail in its own way.
const VERDICTS: [(&str, &[&str], &[Verdict]); 4] = [
    ("AC", &["CORRECT", "ACCEPTED"], &[Accepted]),
    ("WA", &["WRONG-ANSWER", "WRONG_ANSWER", "NO-OUTPUT", "OUTPUT-LIMIT"], &[WrongAnswer, OutputLimit]),
    ("TLE", &["TIMELIMIT", "TIME_LIMIT_EXCEEDED"], &[TimeLimit, OutputLimit]),
    ("RTE", &["RUN-ERROR", "RUN_TIME_ERROR"], &[RuntimeError, MemoryLimit, OutputLimit]),
];
const ANY: &str = "AC WA TLE RTE";
/// A rule's other keys name cases.
const KEYS: [&str; 9] = [
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];

/// One rule, in the format's own words.
pub struct Demand {
    /// A pattern. `None` is all.
    pub cases: Option<String>,
    permitted: Vec<String>,
    required: Vec<String>,
    score: Option<ScoreRange>,
    message: Option<String>,
    use_for_time_limit: Option<String>,
}

impl Demand {
    fn new(cases: Option<&String>, rule: &Yaml, [permitted, required]: [&str; 2]) -> Self {
        let list = |key: &str, usual: &str| words(&if rule[key].is_null() { usual.into() } else { rule[key].clone() });
        let ends = || Some(ScoreRange::Between([number(&rule["score"][0])?, number(&rule["score"][1])?]));
        Self {
            cases: cases.cloned(),
            permitted: list("permitted", permitted),
            required: list("required", if rule["use_for_time_limit"] == "upper" { "TLE" } else { required }),
            score: number(&rule["score"]).map(ScoreRange::Exactly).or_else(ends),
            message: scalar(&rule["message"]).filter(|text| !text.is_empty()),
            use_for_time_limit: scalar(&rule["use_for_time_limit"]),
        }
    }

    fn permits(&self, code: &str) -> bool {
        self.permitted.iter().any(|own| own == code)
    }

    pub fn must_pass(&self) -> bool {
        self.cases.is_none() && self.permitted == ["AC"]
    }

    pub fn must_be_fast(&self, package: &Package) -> bool {
        let by_verdicts = if package.is_legacy { self.permitted == ["AC"] } else { !self.permits("TLE") };
        self.use_for_time_limit.as_deref().filter(|word| *word != "true").map_or(by_verdicts, |word| word == "lower")
    }

    pub fn must_be_slow(&self) -> bool {
        self.use_for_time_limit
            .as_deref()
            .filter(|word| *word != "true")
            .map_or(self.required == ["TLE"], |word| word == "upper")
    }
}

/// `program` is its path under submissions/, and `rules` is submissions.yaml.
pub fn demands(program: &str, rules: &Yaml, package: &Package) -> Vec<Demand> {
    let folder = program.split('/').next().unwrap_or_default();
    let usual = match folder {
        "accepted" => ["AC", ANY],
        // There the worst failure of a group is its verdict, wherever that stands.
        "wrong_answer" => [if package.is_legacy && package.is("scoring") { ANY } else { "AC WA" }, "WA"],
        "time_limit_exceeded" => [if package.is_legacy { "AC WA TLE" } else { "AC TLE" }, "TLE"],
        "run_time_error" => [if package.is_legacy { ANY } else { "AC RTE" }, "RTE"],
        "brute_force" => ["AC RTE TLE", "RTE TLE"],
        "rejected" => [ANY, "WA TLE RTE"],
        _ => [ANY, ANY],
    };
    let mut demands = vec![Demand::new(None, &rules[folder], usual)];
    for (pattern, rule) in rules.as_object().into_iter().flatten().filter(|(pattern, _)| name_pattern(pattern)(program))
    {
        demands.extend((pattern != folder).then(|| Demand::new(None, rule, [ANY, ANY])));
        let parts = rule
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, part)| part.is_object() && !KEYS.contains(&key.as_str()));
        demands.extend(parts.map(|(cases, part)| Demand::new(Some(cases), part, [ANY, ANY])));
    }
    demands
}

/// DOMjudge's tag in a source, which replaces all other demands.
pub fn declared(source: &[u8]) -> Option<Expectation> {
    let line = String::from_utf8_lossy(source).split_once("@EXPECTED_RESULTS@:")?.1.lines().next()?.to_uppercase();
    let verdict = ours(|code| {
        VERDICTS.iter().any(|(own, names, _)| *own == code && names.iter().any(|name| line.contains(name)))
    });
    Some(Expectation { verdict, ..Expectation::default() })
}

fn ours(is_among: impl Fn(&str) -> bool) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    for verdict in VERDICTS.iter().filter(|(code, ..)| is_among(code)).flat_map(|(.., verdicts)| *verdicts) {
        if !verdicts.contains(verdict) {
            verdicts.push(*verdict);
        }
    }
    verdicts
}

/// A verdict here is the first failing case's, which can be any failure that is permitted.
pub fn expectation(program: &str, demands: &[Demand], package: &Package) -> Expectation {
    let requires = |demand: &Demand, code: &str| demand.required.iter().any(|own| own == code);
    let verdict = ours(|code| {
        demands
            .iter()
            .all(|demand| (demand.cases.is_some() || demand.permits(code)) && (code != "AC" || requires(demand, code)))
    });
    let is_whole = |demand: &Demand| demand.cases.as_deref().is_none_or(|cases| cases == "secret");
    let unless_any = |codes: &[String]| {
        if codes.len() < VERDICTS.len() { ours(|code| codes.iter().any(|own| own == code)) } else { Vec::new() }
    };
    let rule = |demand: &Demand| CaseRule {
        name: demand.cases.clone(),
        // A legacy judge stops at the first failure, so authors never saw the others.
        permitted: if (package.is_legacy && demand.cases.is_none()) || verdict == [Accepted] {
            Vec::new()
        } else {
            unless_any(&demand.permitted)
        },
        required: unless_any(&demand.required),
        score: demand.score.filter(|_| !is_whole(demand)),
        message: demand.message.clone(),
    };
    let says_something = |rule: &CaseRule| {
        !rule.permitted.is_empty() || !rule.required.is_empty() || rule.score.is_some() || rule.message.is_some()
    };
    Expectation {
        score: demands.iter().rev().filter(|demand| is_whole(demand)).find_map(|demand| demand.score),
        partial: program.starts_with("partially_accepted/"),
        cases: demands.iter().map(rule).filter(says_something).collect(),
        verdict,
    }
}
