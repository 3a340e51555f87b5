//! Turns seccomp rules into a classic BPF program.
//!
//! seccompiler allows one action to a filter and no range of call numbers; these rules need both.

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter};

/// Calls from this number on are recent, or from another ABI. They fail as on an old kernel unless
/// a rule allows them, so a new kernel opens no new door.
const FIRST_RECENT_CALL: u32 = 424;

#[cfg(target_arch = "x86_64")]
const AUDIT_ARCH: u32 = 0xC000_003E;
#[cfg(target_arch = "aarch64")]
const AUDIT_ARCH: u32 = 0xC000_00B7;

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
    list: Vec<(c_long, Vec<Test>, Action)>,
    /// Recent calls, and those of other architectures, are allowed too.
    pub allows_unknown_calls: bool,
}

impl Rules {
    pub fn always(&mut self, calls: &[c_long], action: Action) {
        calls.iter().for_each(|&call| self.when(call, &[], action));
    }

    pub fn when(&mut self, call: c_long, tests: &[Test], action: Action) {
        self.list.push((call, tests.to_vec(), action));
    }
}

pub fn compile(rules: &Rules) -> Vec<sock_filter> {
    let on_unknown = |refusal| if rules.allows_unknown_calls { decide(Action::Allow) } else { refusal };
    let on_other_architecture = on_unknown(plain(BPF_RET, libc::SECCOMP_RET_KILL_PROCESS));
    let mut program = vec![load(ARCH), jump(BPF_JEQ, AUDIT_ARCH, 1, 0), on_other_architecture, load(NUMBER)];
    for (call, tests, action) in &rules.list {
        // A failed test lands on the reload of the number, which a rule without tests leaves out.
        let body = if tests.is_empty() { 1 } else { 3 * tests.len() + 2 };
        program.push(jump(BPF_JEQ, *call as u32, 0, body));
        for (done, test) in tests.iter().enumerate() {
            let to_reload = 3 * (tests.len() - done - 1) + 1;
            program.extend([
                load(test.offset),
                plain(BPF_ALU | BPF_AND, test.mask),
                jump(BPF_JEQ, test.value, 0, to_reload),
            ]);
        }
        program.push(decide(*action));
        program.extend((!tests.is_empty()).then(|| load(NUMBER)));
    }
    program.extend([
        jump(BPF_JGE, FIRST_RECENT_CALL, 0, 1),
        on_unknown(decide(Action::Fail(libc::ENOSYS))),
        decide(Action::Allow),
    ]);
    program
}

fn plain(code: u32, k: u32) -> sock_filter {
    sock_filter { code: (code | BPF_K) as u16, jt: 0, jf: 0, k }
}

fn load(offset: u32) -> sock_filter {
    plain(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn jump(comparison: u32, k: u32, if_true: usize, if_false: usize) -> sock_filter {
    sock_filter { jt: if_true as u8, jf: if_false as u8, ..plain(BPF_JMP | comparison, k) }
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
