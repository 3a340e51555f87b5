//! The system calls that have no safe wrapper: the only `unsafe` code in underpar.
//!
//! Only the helper calls these, and it has a single thread wherever it forks.
#![allow(unsafe_code)]

use std::os::fd::{AsRawFd, BorrowedFd};
use std::{ffi::CStr, io, mem::MaybeUninit, time::Duration};

fn checked<T: PartialEq + From<i8>>(result: T) -> io::Result<T> {
    if result == T::from(-1) { Err(io::Error::last_os_error()) } else { Ok(result) }
}

fn peak_bytes(usage: &libc::rusage) -> u64 {
    usage.ru_maxrss as u64 * if cfg!(target_vendor = "apple") { 1 } else { 1024 }
}

/// The CPU time of all waited-for descendants, and the peak memory of the largest.
pub fn children_usage() -> io::Result<(Duration, u64)> {
    let mut usage = MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: the pointer is to a whole `rusage`, for which zeroes are valid too.
    let usage = unsafe {
        checked(libc::getrusage(libc::RUSAGE_CHILDREN, usage.as_mut_ptr()))?;
        usage.assume_init()
    };
    let span = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Ok((span(usage.ru_utime) + span(usage.ru_stime), peak_bytes(&usage)))
}

pub fn make_fifo(folder: BorrowedFd, name: &CStr) -> io::Result<()> {
    // SAFETY: the descriptor is open, and the pointer is to a C string.
    checked(unsafe { libc::mkfifoat(folder.as_raw_fd(), name.as_ptr(), 0o600) }).map(drop)
}

/// Drops what the judge's own parent left open or ignored, which programs would inherit.
pub fn shed_inheritance() {
    let open: Vec<i32> = std::fs::read_dir("/dev/fd")
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: this runs first in the helper, before anything owns a descriptor above 2.
        unsafe { libc::close(descriptor) };
    }
    for signal in (1..=64).filter(|&signal| signal != libc::SIGPIPE) {
        // SAFETY: the default action runs none of our code.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
pub use linux::*;

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod linux {
    use super::{checked, peak_bytes};
    use libc::{c_char, c_int, c_long, c_void};
    use std::ffi::{CStr, CString};
    use std::os::fd::{FromRawFd, OwnedFd};
    use std::{io, mem, ptr, sync::LazyLock, time::Duration};

    /// A secret that lets the supervisor through its own seccomp filter, carried in an argument
    /// that the call ignores. It lets the filter be installed once, not once a run.
    pub static FILTER_SECRET: LazyLock<u64> = LazyLock::new(|| {
        let mut bytes = [0; 8];
        rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())
            .expect("the kernel gives random bytes");
        u64::from_ne_bytes(bytes)
    });
    pub const SECRET_ARGUMENT: u32 = 5;
    /// The C library's `clone` cannot set the sixth argument; the third is unused with our flags.
    pub const CLONE_SECRET_ARGUMENT: u32 = 2;

    /// # Safety
    /// The arguments must be what the call expects.
    unsafe fn call_with_secret(number: c_long, [a, b, c, d, e]: [usize; 5]) -> io::Result<c_long> {
        // SAFETY: the caller's promise.
        checked(unsafe { libc::syscall(number, a, b, c, d, e, *FILTER_SECRET) })
    }

    /// Forks into new `namespaces`. Gives the child's id to the parent, and `None` to the child.
    pub fn fork(namespaces: c_int) -> io::Result<Option<i32>> {
        // SAFETY: with no stack given this is fork, and the process has one thread, so the child
        // inherits no held lock.
        let pid = checked(unsafe {
            libc::syscall(libc::SYS_clone, (namespaces | libc::SIGCHLD) as c_long, 0usize, 0usize, 0usize, 0usize)
        })?;
        Ok((pid != 0).then_some(pid as i32))
    }

    pub enum SpawnError {
        Sandbox(io::Error),
        Exec(io::Error),
    }

    /// Starts a traced program, stopped at its first instruction. `prepare` runs in the child.
    pub fn spawn_traced(
        argv: &[CString],
        env: &[&CStr],
        prepare: &mut dyn FnMut() -> io::Result<()>,
    ) -> Result<i32, SpawnError> {
        struct Child<'a> {
            argv: Vec<*const c_char>,
            env: Vec<*const c_char>,
            prepare: &'a mut dyn FnMut() -> io::Result<()>,
            error: Option<SpawnError>,
        }
        extern "C" fn start(child: *mut c_void) -> c_int {
            // SAFETY: the parent passed this `Child`, and is suspended until we exec or exit.
            let child = unsafe { &mut *child.cast::<Child>() };
            let ready = ptrace(libc::PTRACE_TRACEME as _, 0, 0, 0)
                .map_err(|error| io::Error::other(format!("ptrace: {error}")))
                .and_then(|()| block_signals(&[]).map(drop))
                .and_then(|()| (child.prepare)());
            child.error = Some(match ready {
                Err(error) => SpawnError::Sandbox(error),
                Ok(()) => {
                    let lists =
                        [child.argv[0] as usize, child.argv.as_ptr() as usize, child.env.as_ptr() as usize, 0, 0];
                    // SAFETY: both lists end in null, and point to strings that outlive the call.
                    let _ = unsafe { call_with_secret(libc::SYS_execve, lists) };
                    SpawnError::Exec(io::Error::last_os_error())
                }
            });
            127
        }
        let argv = argv.iter().map(|word| word.as_ptr()).chain([ptr::null()]).collect();
        let env = env.iter().map(|variable| variable.as_ptr()).chain([ptr::null()]).collect();
        let mut child = Child { argv, env, prepare, error: None };
        let mut stack = mem::MaybeUninit::<[u128; 4 << 10]>::uninit();
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the child has its own 64 KiB stack. It shares our memory, allocator included,
        // but our only thread sleeps until the child has left it.
        let pid = unsafe {
            libc::clone(start, stack.as_mut_ptr().add(1).cast(), flags, (&raw mut child).cast(), *FILTER_SECRET)
        };
        let pid = checked(pid).map_err(SpawnError::Sandbox)?;
        match child.error {
            None => Ok(pid),
            Some(error) => reap(pid).map_or_else(|e| Err(SpawnError::Sandbox(e)), |_| Err(error)),
        }
    }

    fn block_signals(signals: &[c_int]) -> io::Result<libc::sigset_t> {
        // SAFETY: zeroes are the empty set, and the pointers are to that set.
        unsafe {
            let mut set: libc::sigset_t = mem::zeroed();
            for &signal in signals {
                libc::sigaddset(&mut set, signal);
            }
            checked(libc::sigprocmask(libc::SIG_SETMASK, &set, ptr::null_mut()))?;
            Ok(set)
        }
    }

    /// A descriptor that is readable whenever a child or tracee has news.
    pub fn child_signals() -> io::Result<OwnedFd> {
        // SIGPIPE is blocked instead of ignored, because programs would inherit ignoring it.
        let set = block_signals(&[libc::SIGCHLD, libc::SIGPIPE])?;
        // SAFETY: the set is valid, and nothing else owns the new descriptor.
        unsafe {
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            let descriptor = checked(libc::signalfd(-1, &set, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK))?;
            Ok(OwnedFd::from_raw_fd(descriptor))
        }
    }

    /// What a task stops with after [`resume_until_call`].
    pub const CALL_ENTERED_OR_LEFT: c_int = libc::SIGTRAP | 0x80;

    pub enum WaitEvent {
        Ended,
        /// The signal, with any ptrace event in the second byte.
        Stopped(c_int),
    }

    /// The next news of one task or of any, left in place. Fails with `ECHILD` when none is left.
    pub fn peek(task: Option<i32>, block: bool) -> io::Result<Option<(i32, WaitEvent)>> {
        let flags = libc::WEXITED | libc::WNOWAIT | libc::__WALL | if block { 0 } else { libc::WNOHANG };
        let (kind, id) = task.map_or((libc::P_ALL, 0), |task| (libc::P_PID, task as libc::id_t));
        // SAFETY: zeroes are a valid `siginfo_t`, and `waitid` fills the fields that are read.
        let (pid, code, status) = unsafe {
            let mut info: libc::siginfo_t = mem::zeroed();
            checked(libc::waitid(kind, id, &mut info, flags))?;
            (info.si_pid(), info.si_code, info.si_status())
        };
        let stopped = code == libc::CLD_TRAPPED || code == libc::CLD_STOPPED;
        Ok((pid != 0).then_some((pid, if stopped { WaitEvent::Stopped(status) } else { WaitEvent::Ended })))
    }

    /// Takes a task's news away, and gives its wait status and peak memory.
    pub fn reap(task: i32) -> io::Result<(c_int, u64)> {
        let mut status = 0;
        // SAFETY: zeroes are a valid `rusage`, and both pointers are to live values.
        unsafe {
            let mut usage: libc::rusage = mem::zeroed();
            checked(libc::wait4(task, &mut status, libc::__WALL, &mut usage))?;
            Ok((status, peak_bytes(&usage)))
        }
    }

    /// The CPU time of a live or unreaped process, without its children's. `None` for a mere thread.
    pub fn cpu_time(process: i32) -> Option<Duration> {
        // The kernel's encoding of a process's scheduler clock, as in clock_getcpuclockid(3).
        let clock = (!process << 3) | 2;
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the pointer is to a live `timespec`.
        checked(unsafe { libc::clock_gettime(clock, &mut time) }).ok()?;
        Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }

    /// Private, so that every request that takes a pointer is made below with a valid one.
    fn ptrace(request: usize, task: i32, address: usize, data: usize) -> io::Result<()> {
        // SAFETY: see above.
        unsafe { call_with_secret(libc::SYS_ptrace, [request, task as usize, address, data, 0]) }.map(drop)
    }

    pub fn set_trace_options(task: i32, options: c_int) -> io::Result<()> {
        ptrace(libc::PTRACE_SETOPTIONS as _, task, 0, options as usize)
    }

    pub fn resume(task: i32, signal: c_int) -> io::Result<()> {
        ptrace(libc::PTRACE_CONT as _, task, 0, signal as usize)
    }

    /// Gives the set of signals that a stopped task had blocked before.
    pub fn swap_signal_mask(task: i32, mut mask: u64) -> io::Result<u64> {
        const GET_SIGMASK: usize = 0x420a;
        const SET_SIGMASK: usize = 0x420b;
        let mut before = 0u64;
        ptrace(GET_SIGMASK, task, size_of_val(&before), &raw mut before as usize)?;
        ptrace(SET_SIGMASK, task, size_of_val(&mask), &raw mut mask as usize)?;
        Ok(before)
    }

    pub fn write_word(task: i32, address: u64, word: [u8; 8]) -> io::Result<()> {
        ptrace(libc::PTRACE_POKEDATA as _, task, address as usize, usize::from_ne_bytes(word))
    }

    /// Like [`resume`], but the task stops again when it next enters or leaves a system call.
    pub fn resume_until_call(task: i32, signal: c_int) -> io::Result<()> {
        ptrace(libc::PTRACE_SYSCALL as _, task, 0, signal as usize)
    }

    /// Of a task that has stopped after [`resume_until_call`].
    pub fn is_entering_call(task: i32) -> io::Result<bool> {
        const GET_SYSCALL_INFO: usize = 0x420e;
        const ENTRY: u8 = 1;
        // The first byte of `struct ptrace_syscall_info`. The kernel writes no more than it is given room for.
        let mut kind = 0u8;
        ptrace(GET_SYSCALL_INFO, task, size_of_val(&kind), &raw mut kind as usize)?;
        Ok(kind == ENTRY)
    }

    /// The task that a fork event made, or that an exec event replaced.
    pub fn event_task(task: i32) -> io::Result<i32> {
        let mut message: libc::c_ulong = 0;
        ptrace(libc::PTRACE_GETEVENTMSG as _, task, 0, &raw mut message as usize)?;
        Ok(message as i32)
    }

    /// Whether a stop is job control taking effect, rather than a signal on its way.
    pub fn is_group_stop(task: i32) -> bool {
        let mut info = mem::MaybeUninit::<libc::siginfo_t>::uninit();
        // Any other error means that it has been killed meanwhile, and waiting for its stop could last for ever.
        let asked = ptrace(libc::PTRACE_GETSIGINFO as _, task, 0, info.as_mut_ptr() as usize);
        asked.is_err_and(|error| error.raw_os_error() == Some(libc::EINVAL))
    }

    /// The registers of a task that is stopped in a system call.
    #[derive(Clone, Copy)]
    pub struct Syscall {
        pub task: i32,
        registers: libc::user_regs_struct,
    }

    fn register_set<T>(request: usize, task: i32, set: c_int, value: &mut T) -> io::Result<()> {
        let mut span = libc::iovec { iov_base: ptr::from_mut(value).cast(), iov_len: size_of::<T>() };
        ptrace(request, task, set as usize, &raw mut span as usize)
    }

    impl Syscall {
        pub fn of(task: i32) -> io::Result<Self> {
            // SAFETY: registers are plain integers.
            let mut registers = unsafe { mem::zeroed() };
            register_set(libc::PTRACE_GETREGSET as _, task, libc::NT_PRSTATUS, &mut registers)?;
            Ok(Self { task, registers })
        }

        pub fn store(mut self) -> io::Result<()> {
            register_set(libc::PTRACE_SETREGSET as _, self.task, libc::NT_PRSTATUS, &mut self.registers)
        }

        pub fn argument(mut self, index: usize) -> u64 {
            *self.argument_mut(index)
        }

        /// Of a task that is leaving the call.
        pub fn result(&self) -> io::Result<u64> {
            match self.result_register() as i64 {
                error @ -4095..0 => Err(io::Error::from_raw_os_error(-error as i32)),
                value => Ok(value as u64),
            }
        }

        /// The registers with which a task that has left a call goes back, and makes this one.
        pub fn again(mut self, number: c_long, arguments: &[u64]) -> Self {
            self.rewind(number);
            arguments.iter().enumerate().for_each(|(index, &value)| *self.argument_mut(index) = value);
            self
        }
    }

    #[cfg(target_arch = "x86_64")]
    impl Syscall {
        pub fn number(&self) -> c_long {
            self.registers.orig_rax as c_long
        }

        pub fn stack_pointer(&self) -> u64 {
            self.registers.rsp
        }

        fn result_register(&self) -> u64 {
            self.registers.rax
        }

        fn rewind(&mut self, number: c_long) {
            self.registers.rip -= 2;
            self.registers.rax = number as u64;
            self.registers.orig_rax = u64::MAX;
        }

        pub fn argument_mut(&mut self, index: usize) -> &mut u64 {
            let r = &mut self.registers;
            [&mut r.rdi, &mut r.rsi, &mut r.rdx, &mut r.r10, &mut r.r8, &mut r.r9]
                .into_iter()
                .nth(index)
                .expect("a call has six arguments")
        }

        /// Has the call return `result` without being made.
        pub fn skip(mut self, result: i32) -> io::Result<()> {
            (self.registers.orig_rax, self.registers.rax) = (u64::MAX, i64::from(result) as u64);
            self.store()
        }
    }

    #[cfg(target_arch = "aarch64")]
    impl Syscall {
        pub fn number(&self) -> c_long {
            self.registers.regs[8] as c_long
        }

        pub fn stack_pointer(&self) -> u64 {
            self.registers.sp
        }

        fn result_register(&self) -> u64 {
            self.registers.regs[0]
        }

        fn rewind(&mut self, number: c_long) {
            self.registers.pc -= 4;
            self.registers.regs[8] = number as u64;
        }

        pub fn argument_mut(&mut self, index: usize) -> &mut u64 {
            &mut self.registers.regs[index]
        }

        /// Has the call return `result` without being made.
        pub fn skip(mut self, result: i32) -> io::Result<()> {
            const NT_ARM_SYSTEM_CALL: c_int = 0x404;
            register_set(libc::PTRACE_SETREGSET as _, self.task, NT_ARM_SYSTEM_CALL, &mut -1i32)?;
            self.registers.regs[0] = i64::from(result) as u64;
            self.store()
        }
    }

    pub fn install_filter(program: &[libc::sock_filter]) -> io::Result<()> {
        let program = libc::sock_fprog { len: program.len() as u16, filter: program.as_ptr().cast_mut() };
        // Without SPEC_ALLOW, kernels before 5.16 slow filtered programs down, which would skew times.
        let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: the kernel only reads the `len` instructions, and verifies them.
        unsafe {
            let mode = libc::SECCOMP_SET_MODE_FILTER as usize;
            call_with_secret(libc::SYS_seccomp, [mode, flags as usize, &raw const program as usize, 0, 0])
        }
        .map(drop)
    }

    /// The version of Landlock that the kernel offers.
    pub fn landlock_version() -> io::Result<c_long> {
        const ASK_VERSION: usize = 1;
        // SAFETY: asking for the version takes no pointer.
        checked(unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) })
    }

    pub fn mount_tmpfs(target: &CStr, options: &CStr) -> io::Result<()> {
        let kind = c"tmpfs".as_ptr() as usize;
        let flags = (libc::MS_NOSUID | libc::MS_NODEV) as usize;
        // SAFETY: all four pointers are to C strings.
        unsafe {
            call_with_secret(libc::SYS_mount, [kind, target.as_ptr() as usize, kind, flags, options.as_ptr() as usize])
        }
        .map(drop)
    }

    pub fn detach(target: &CStr) -> io::Result<()> {
        // SAFETY: the pointer is to a C string.
        unsafe { call_with_secret(libc::SYS_umount2, [target.as_ptr() as usize, libc::MNT_DETACH as usize, 0, 0, 0]) }
            .map(drop)
    }

    /// Makes every mount at and under `target` read-only, with no set-user-id programs.
    pub fn seal_mounts(target: &CStr) -> io::Result<()> {
        let attributes = [libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID, 0, 0, 0];
        let here = libc::AT_FDCWD as c_long;
        let whole = libc::AT_RECURSIVE as c_long;
        // SAFETY: `struct mount_attr` is four 64-bit words, and the path is a C string.
        checked(unsafe {
            libc::syscall(
                libc::SYS_mount_setattr,
                here,
                target.as_ptr(),
                whole,
                attributes.as_ptr(),
                size_of_val(&attributes),
            )
        })
        .map(drop)
    }
}
