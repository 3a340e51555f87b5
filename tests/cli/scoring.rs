//! Points by group.

use crate::course::Course;

/// `cases` are groups and inputs. The entry passes `pass`, fails `fail`, and times out on `spin`.
fn score(groups: &str, cases: &[(&str, &str)]) -> (f64, Vec<f64>) {
    let case =
        |(group, input): &(&str, &str)| format!("[[case]]\ngroup = '{group}'\ninput = '{input}'\noutput = 'pass'\n");
    let cases: String = cases.iter().map(case).collect();
    let course =
        Course::trial(&format!("limits = {{ time = '200ms', wall = '20s' }}\ngroup = [{groups}]\n{cases}"), &[]);
    let result = &course.submit("a.sh", "read w; while [ $w = spin ]; do :; done; echo $w").board(&[])[0];
    let earned = result["groups"].as_array().unwrap().iter().map(|group| group["earned"].as_f64().unwrap());
    (result["score"].as_f64().unwrap(), earned.collect())
}

#[test]
fn a_failed_group_costs_all_that_require_it_however_indirectly() {
    let groups = "{ name = 'c', points = 4, requires = ['b'] }, { name = 'b', points = 2, requires = ['a', 'c'] }, \
        { name = 'a', points = 1 }, { name = 'd', points = 8 }";
    let with = |a| score(groups, &[("a", a), ("b", "pass"), ("c", "pass"), ("d", "pass")]);
    assert_eq!(with("fail"), (8.0, vec![0.0, 0.0, 0.0, 8.0]));
    assert_eq!(with("pass").0, 15.0);
}

#[test]
fn time_outs_cost_a_proportional_group_only_their_own_cases() {
    let cases = [vec![("a", "spin"); 3], vec![("a", "pass"); 7]].concat();
    assert_eq!(score("{ name = 'a', points = 100, scoring = 'proportional' }", &cases).0, 70.0);
}

#[test]
fn shares_are_summed_before_they_are_rounded() {
    let groups =
        "{ name = 'a', points = 10, scoring = 'proportional' }, { name = 'b', points = 20, scoring = 'proportional' }";
    let cases = ["a", "b"].map(|group| ["pass", "pass", "fail"].map(|input| (group, input))).concat();
    assert_eq!(score(groups, &cases), (20.0, vec![6.66, 13.33]));
}
