//! Makes system calls in a traced process, by sending it back to the instruction of its last one.

use crate::sandbox::sys::{self, CALL_ENTERED_OR_LEFT, Syscall};
use libc::c_long;
use rustix::process::{self, Pid, Signal};
use std::io;

/// A process of one thread that is stopped just after a system call. Dropping it ends it.
pub struct Stopped {
    registers: Syscall,
}

impl Stopped {
    /// Takes over a process that is entering `call`, which is not made.
    pub fn instead_of(call: Syscall) -> io::Result<Self> {
        let stopped = Self { registers: call };
        call.skip(0)?;
        stopped.run_to_call_stop()?;
        Ok(stopped)
    }

    pub fn call(&self, number: c_long, arguments: &[u64]) -> io::Result<u64> {
        self.registers.again(number, arguments).store()?;
        self.run_to_call_stop()?;
        self.run_to_call_stop()?;
        Syscall::of(self.registers.task)?.result()
    }

    /// Its twin, which is the supervisor's own child.
    pub fn fork(&self) -> io::Result<Self> {
        let child = self.call(libc::SYS_clone, &[(libc::CLONE_PARENT | libc::SIGCHLD) as u64, 0, 0, 0, 0])? as i32;
        sys::reap(child)?;
        Syscall::of(child).map(|registers| Self { registers }).inspect_err(|_| end(child))
    }

    /// Gives up the process, which makes `call` when it is resumed.
    pub fn leave_before(self, call: Syscall, blocked_signals: u64) -> io::Result<i32> {
        let task = self.registers.task;
        sys::swap_signal_mask(task, blocked_signals)?;
        self.registers.again(call.number(), &[0, 1, 2, 3, 4, 5].map(|index| call.argument(index))).store()?;
        std::mem::forget(self);
        Ok(task)
    }

    /// A signal is an error, because its handler would be the program's own code.
    fn run_to_call_stop(&self) -> io::Result<()> {
        loop {
            sys::resume_until_call(self.registers.task, 0)?;
            let (status, _) = sys::reap(self.registers.task)?;
            match status >> 16 {
                libc::PTRACE_EVENT_SECCOMP | libc::PTRACE_EVENT_FORK => {}
                _ if libc::WIFSTOPPED(status) && libc::WSTOPSIG(status) == CALL_ENTERED_OR_LEFT => return Ok(()),
                _ => return Err(io::Error::other("it was sent a signal")),
            }
        }
    }
}

impl Drop for Stopped {
    fn drop(&mut self) {
        end(self.registers.task);
    }
}

fn end(task: i32) {
    // One that has been reaped may have left its id to a stranger.
    let Some(pid) = Pid::from_raw(task).filter(|_| sys::peek(Some(task), false).is_ok()) else { return };
    let _ = process::kill_process(pid, Signal::KILL);
    // It may be stopped on its way out, or stop there yet.
    let _ = sys::resume(task, 0);
    while sys::reap(task).is_ok_and(|(status, _)| libc::WIFSTOPPED(status)) {
        let _ = sys::resume(task, 0);
    }
}
