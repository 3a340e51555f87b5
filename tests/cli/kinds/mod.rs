//! The kinds of problem. What rests on the sandbox is in `isolation/kinds.rs`.

#[cfg(feature = "server")]
mod contest;
mod interactive;
mod output_only;
mod quines;
mod reach;
mod scores;
mod validators;

use crate::course::Course;

/// Answers each guess with `lower`, `higher` or `right`, and rejects a ninth.
pub const GUESSING: &str = r#"read secret <$1
for turn in 1 2 3 4 5 6 7 8; do
  read guess || { echo "no guess" >$3judgemessage.txt; exit 43; }
  [[ $guess =~ ^[0-9]+$ ]] || { echo "$guess is no number" >$3judgemessage.txt; exit 43; }
  if ((guess > secret)); then echo lower; elif ((guess < secret)); then echo higher; else echo right; exit 42; fi
done
echo "too many guesses" >$3judgemessage.txt; exit 43"#;

pub const BISECTS: &str = r#"low=1 high=100
while :; do
  guess=$(((low + high) / 2)); echo $guess; read reply
  case $reply in lower) high=$((guess - 1));; higher) low=$((guess + 1));; *) exit;; esac
done"#;

/// The second case is hidden.
pub fn guessing(settings: &str) -> Course {
    let compare = "compare = { mode = 'interactor', file = 'reference/talk.sh' }";
    let course = Course::trial(
        &format!("{compare}\n{settings}\n[[case]]\ninput = 37\n[[case]]\ninput = 91\nhidden = true"),
        &[],
    );
    course.write("reference/talk.sh", GUESSING);
    course
}

/// A word is to be written in digits, and read back from them.
pub fn two_passes() -> Course {
    let compare = "compare = { mode = 'checker', file = 'reference/check.sh', passes = 2 }";
    let course = Course::trial(compare, &[("encode abba", "abba"), ("encode baa", "baa")]);
    let checker = r#"read step word <$1; read said
if [ $step = decode ]; then [ "$said" = "$(cat $2)" -a -e $3first ] && exit 42; exit 43; fi
[[ $said =~ ^[0-9]+$ ]] || exit 43
echo decode $said >$3nextpass.in; touch $3first; exit 42"#;
    course.write("reference/check.sh", checker);
    course
}

pub const ENCODES: &str = "read step word; echo $word | tr ab12 12ab";

/// Any number from the input up is right, and is its own value.
pub fn optimising(objective: &str) -> Course {
    let settings = format!(
        "compare = {{ mode = 'checker', file = 'reference/check.sh' }}\nobjective = '{objective}'\nrank = ['value']"
    );
    let course = Course::trial(&settings, &[("10", "10"), ("30", "30")]);
    course.write(
        "reference/check.sh",
        "read least <$1; read n; ((n >= least)) || exit 43; echo $n >$3score.txt; exit 42",
    );
    course
}

/// Its ladder asks for 10, 20, 30 and 40 to be doubled.
pub fn ladder() -> Course {
    let settings = "rank = ['reach', 'bytes']\nreference = 'reference/twice.sh'\nlimits.time = '0.3s'\n\
        growth = { input = '{n}', sizes = [10, 20, 30, 40] }";
    let course = Course::trial(settings, &[("1", "2")]);
    course.write("reference/twice.sh", "read n; echo $((2 * n))");
    course
}

pub fn spins_past(size: u32) -> String {
    format!("read n; while ((n > {size})); do :; done; echo $((2 * n))")
}
