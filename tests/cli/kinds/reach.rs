//! Boards ranked by how far up the ladder an entry gets.

use super::{ladder, spins_past};
use crate::course::{Course, column, entry};

#[test]
fn reach_is_the_last_size_before_the_first_failure() {
    let course = ladder();
    course.submit("all.sh", spins_past(99)).submit("slow.sh", spins_past(30)).submit("none.sh", spins_past(5));
    course.submit("gap.sh", "read n; echo $((n == 20 ? 0 : 2 * n))").submit("wrong.sh", "echo");
    let report = course.run(&["judge", "--runs", "1", "--format", "json"]).exits(0).json();
    let board = report["challenges"][0]["results"].as_array().unwrap();
    assert_eq!(column(board, "author"), ["all", "slow", "gap", "none", "wrong"]);
    assert_eq!(column(board, "verdict"), ["accepted", "accepted", "accepted", "accepted", "wrong-answer"]);
    assert_eq!(["all.sh", "slow.sh", "gap.sh", "none.sh"].map(|name| &entry(board, name)["reach"]), [40, 30, 10, 0]);
    assert_eq!([0, 1, 2].map(|at| &report["standings"][at]["points"]), [1000, 750, 250]);
    course.run(&["test", "trial", "slow.sh"]).exits(0).says("reach 30");
}

#[test]
fn the_ladder_ends_where_the_reference_refuses() {
    let course = ladder();
    course.write("reference/twice.sh", "read n; ((n > 20)) && exit 2; echo $((2 * n))");
    assert_eq!(course.submit("all.sh", spins_past(99)).board(&[])[0]["reach"], 20);
}

#[test]
fn the_shipped_entries_go_further_as_they_get_cleverer() {
    let course = Course::empty();
    course.run(&["init", "."]).exits(0);
    let board = course.run(&["judge", "polyomino-reach", "--runs", "1", "--format", "json"]).results();
    assert_eq!(column(&board[..2], "author"), ["transfer-matrix", "lists-each-once"]);
    assert!(board[0]["reach"].as_u64() > board[1]["reach"].as_u64());
}
