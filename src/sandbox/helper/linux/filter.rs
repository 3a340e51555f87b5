//! Turns seccomp rules into a classic BPF program.
//!
//! seccompiler allows one action to a filter and no range of call numbers; these rules need both.

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JGT, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter,
};
use std::collections::BTreeMap;

/// Calls from this number on are recent, or from another ABI. They fail as on an old kernel unless
/// a rule allows them, so a new kernel opens no new door.
const FIRST_RECENT_CALL: u32 = 424;

#[cfg(target_arch = "x86_64")]
const AUDIT_ARCH: u32 = 0xC000_003E;
#[cfg(target_arch = "aarch64")]
const AUDIT_ARCH: u32 = 0xC000_00B7;

/// Installing a filter runs it for every call's number, so a number is compared only with those of its own group.
const GROUP: usize = 8;

// Offsets in `struct seccomp_data`.
const NUMBER: u32 = 0;
const ARCH: u32 = 4;
const ARGUMENTS: u32 = 16;

#[derive(Clone, Copy)]
pub enum Action {
    Allow,
    Fail(i32),
    /// Return success, and do nothing.
    Pretend,
    /// Stop for the supervisor to decide.
    Ask,
}

/// Holds when an argument's 32-bit half, masked, has this value.
#[derive(Clone, Copy)]
pub struct Test {
    offset: u32,
    mask: u32,
    value: u32,
}

impl Test {
    pub fn bits(argument: u32, mask: i32, value: i32) -> Self {
        Self { offset: ARGUMENTS + 8 * argument, mask: mask as u32, value: value as u32 }
    }

    pub fn equals(argument: u32, value: i32) -> Self {
        Self::bits(argument, -1, value)
    }

    pub fn has(argument: u32, flag: i32) -> Self {
        Self::bits(argument, flag, flag)
    }

    pub fn equals_wide(argument: u32, value: u64) -> [Self; 2] {
        let low = Self::equals(argument, value as i32);
        [low, Self { offset: low.offset + 4, value: (value >> 32) as u32, ..low }]
    }
}

/// In order: the first rule whose call and tests all match decides. Other calls are allowed.
#[derive(Default)]
pub struct Rules {
    by_call: BTreeMap<u32, Vec<(Vec<Test>, Action)>>,
    /// Recent calls, and those of other architectures, are allowed too.
    pub allows_unknown_calls: bool,
}

impl Rules {
    pub fn always(&mut self, calls: &[c_long], action: Action) {
        calls.iter().for_each(|&call| self.when(call, &[], action));
    }

    pub fn when(&mut self, call: c_long, tests: &[Test], action: Action) {
        self.by_call.entry(call as u32).or_default().push((tests.to_vec(), action));
    }
}

pub fn compile(rules: &Rules) -> Vec<sock_filter> {
    let allow = decide(Action::Allow);
    let on_unknown = |refusal| if rules.allows_unknown_calls { allow } else { refusal };
    let on_other_architecture = on_unknown(plain(BPF_RET, libc::SECCOMP_RET_KILL_PROCESS));
    let on_no_rule = |highest: u32| match highest {
        FIRST_RECENT_CALL.. if !rules.allows_unknown_calls => {
            vec![jump(BPF_JGE, FIRST_RECENT_CALL, 0, 1), decide(Action::Fail(libc::ENOSYS)), allow]
        }
        _ => vec![allow],
    };
    let mut program = vec![load(ARCH), jump(BPF_JEQ, AUDIT_ARCH, 1, 0), on_other_architecture, load(NUMBER)];
    for group in Vec::from_iter(&rules.by_call).chunks(GROUP) {
        let highest = *group[group.len() - 1].0;
        // First a jump for each call, and then what they jump to. Calls that are decided alike share that.
        let mut bodies = on_no_rule(highest);
        let mut starts = BTreeMap::new();
        let mut jumps = Vec::new();
        for (done, &(&call, own_rules)) in group.iter().enumerate() {
            let own = body(own_rules, call >= FIRST_RECENT_CALL && !rules.allows_unknown_calls);
            let words = Vec::from_iter(own.iter().map(|it| (it.code, it.jt, it.jf, it.k)));
            let start = *starts.entry(words).or_insert(bodies.len());
            if start == bodies.len() {
                bodies.extend(own);
            }
            jumps.push(jump(BPF_JEQ, call, group.len() - done - 1 + start, 0));
        }
        program.push(jump(BPF_JGT, highest, jumps.len() + bodies.len(), 0));
        program.extend(jumps.into_iter().chain(bodies));
    }
    program.extend(on_no_rule(u32::MAX));
    program
}

/// Decides one call, by its rules.
fn body(rules: &[(Vec<Test>, Action)], is_refused_otherwise: bool) -> Vec<sock_filter> {
    let mut body = Vec::new();
    for (tests, action) in rules {
        // Built from its end, so that a failed test knows how far off the next rule is.
        let mut rule = vec![decide(*action)];
        for test in tests.iter().rev() {
            let mask = (test.mask != u32::MAX).then(|| plain(BPF_ALU | BPF_AND, test.mask));
            let compare = jump(BPF_JEQ, test.value, 0, rule.len());
            rule.splice(..0, [load(test.offset)].into_iter().chain(mask).chain([compare]));
        }
        body.extend(rule);
        if tests.is_empty() {
            return body;
        }
    }
    body.push(decide(if is_refused_otherwise { Action::Fail(libc::ENOSYS) } else { Action::Allow }));
    body
}

fn plain(code: u32, k: u32) -> sock_filter {
    sock_filter { code: (code | BPF_K) as u16, jt: 0, jf: 0, k }
}

fn load(offset: u32) -> sock_filter {
    plain(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn jump(comparison: u32, k: u32, if_true: usize, if_false: usize) -> sock_filter {
    let short = |distance| u8::try_from(distance).expect("a group is short");
    sock_filter { jt: short(if_true), jf: short(if_false), ..plain(BPF_JMP | comparison, k) }
}

fn decide(action: Action) -> sock_filter {
    let result = match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
        Action::Pretend => libc::SECCOMP_RET_ERRNO,
        Action::Ask => libc::SECCOMP_RET_TRACE,
    };
    plain(BPF_RET, result)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What the kernel would do.
    fn interpret(program: &[sock_filter], number: u32, arguments: [u32; 2]) -> u32 {
        let mut value = 0;
        let mut at = 0;
        loop {
            let sock_filter { code, jt, jf, k } = program[at];
            let branch = |holds| usize::from(if holds { jt } else { jf });
            match u32::from(code) {
                BPF_RET => return k,
                code if code == BPF_ALU | BPF_AND => value &= k,
                code if code == BPF_JMP | BPF_JEQ => at += branch(value == k),
                code if code == BPF_JMP | BPF_JGE => at += branch(value >= k),
                code if code == BPF_JMP | BPF_JGT => at += branch(value > k),
                _ if k == NUMBER => value = number,
                _ if k == ARCH => value = AUDIT_ARCH,
                _ => value = arguments[(k - ARGUMENTS) as usize / 8],
            }
            at += 1;
        }
    }

    proptest::proptest! {
        #[test]
        fn the_first_matching_rule_decides(
            list in proptest::collection::vec((400..450u32, proptest::collection::vec((0..2u32, -1..4, 0..4), 0..3), 0..3), 0..40),
            arguments in [0..4u32, 0..4u32],
            allows_unknown_calls: bool,
        ) {
            let mut rules = Rules { allows_unknown_calls, ..Rules::default() };
            for (call, tests, errno) in &list {
                let tests: Vec<_> = tests.iter().map(|&(argument, mask, value)| Test::bits(argument, mask, value)).collect();
                rules.when((*call).into(), &tests, Action::Fail(*errno));
            }
            let program = compile(&rules);
            for number in (390..460).chain([0, 0x4000_0001]) {
                let holds = |&(argument, mask, value): &(u32, i32, i32)| arguments[argument as usize] as i32 & mask == value;
                let action = match list.iter().find(|(call, tests, _)| *call == number && tests.iter().all(holds)) {
                    Some((.., errno)) => Action::Fail(*errno),
                    None if number >= FIRST_RECENT_CALL && !allows_unknown_calls => Action::Fail(libc::ENOSYS),
                    None => Action::Allow,
                };
                assert_eq!(interpret(&program, number, arguments), decide(action).k, "call {number}");
            }
        }
    }
}
