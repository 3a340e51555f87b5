//! Grades as their folder keeps them, so that a later grading can add to them. A new field must be optional.

use super::json::EntryResult;
use crate::grade::{Assessment, Candidate, Findings, Grade, GradedAnswer, Grades, Listing, Problem};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Saved {
    format: u32,
    anonymous: bool,
    labels: BTreeMap<String, String>,
    problems: Vec<Problem>,
    candidates: Vec<SavedCandidate>,
}

#[derive(Serialize, Deserialize)]
struct SavedCandidate {
    id: String,
    name: String,
    grades: BTreeMap<String, SavedGrade>,
}

#[derive(Serialize, Deserialize)]
struct SavedGrade {
    digest: String,
    file_names: Vec<String>,
    assessment: SavedAssessment,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedAssessment {
    Graded(Box<SavedAnswer>),
    NotGraded(String),
    Missing,
}

#[derive(Serialize, Deserialize)]
struct SavedAnswer {
    result: EntryResult,
    findings: Findings,
    losses: BTreeMap<String, String>,
    listings: Vec<Listing>,
}

pub fn write(grades: &Grades) -> String {
    let grade = |(id, grade): (&String, &Grade)| {
        let assessment = match &grade.assessment {
            Assessment::Graded(answer) => {
                let GradedAnswer { card, findings, losses, listings } = GradedAnswer::clone(answer);
                SavedAssessment::Graded(SavedAnswer { result: card.into(), findings, losses, listings }.into())
            }
            Assessment::NotGraded(reason) => SavedAssessment::NotGraded(reason.clone()),
            Assessment::Missing => SavedAssessment::Missing,
        };
        (id.clone(), SavedGrade { digest: grade.digest.clone(), file_names: grade.file_names.clone(), assessment })
    };
    let candidate = |Candidate { id, name, grades, .. }: &Candidate| SavedCandidate {
        id: id.clone(),
        name: name.clone(),
        grades: grades.iter().map(grade).collect(),
    };
    let saved = Saved {
        format: FORMAT,
        anonymous: grades.is_anonymous,
        labels: grades.labels.clone(),
        problems: grades.problems.clone(),
        candidates: grades.candidates.iter().map(candidate).collect(),
    };
    serde_json::to_string(&saved).expect("grades are plain data")
}

pub fn read(text: &str) -> Result<Grades, String> {
    let Saved { format, anonymous, labels, problems, candidates } =
        serde_json::from_str(text).map_err(|error| error.to_string())?;
    if format > FORMAT {
        return Err(format!("its format is {format}, from a newer underpar"));
    }
    let grade = |(id, SavedGrade { digest, file_names, assessment })| {
        let assessment = match assessment {
            SavedAssessment::Graded(answer) => {
                let SavedAnswer { result, findings, losses, listings } = *answer;
                Assessment::Graded(GradedAnswer { card: result.into(), findings, losses, listings }.into())
            }
            SavedAssessment::NotGraded(reason) => Assessment::NotGraded(reason),
            SavedAssessment::Missing => Assessment::Missing,
        };
        (id, Grade { assessment, digest, file_names, timeline: Vec::new() })
    };
    let candidate = |SavedCandidate { id, name, grades }| Candidate {
        id,
        name,
        is_under_way: false,
        grades: grades.into_iter().map(grade).collect(),
    };
    Ok(Grades {
        problems,
        candidates: candidates.into_iter().map(candidate).collect(),
        labels,
        is_anonymous: anonymous,
    })
}
