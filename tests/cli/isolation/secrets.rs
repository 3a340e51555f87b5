//! What a submission cannot read, change, reach or remember.

use super::{Tier, c_program, expecting_ok};
use crate::course::{Outcome, write};
use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::{fs::MetadataExt, net::UnixListener};
use std::process::Command;

in_every_tier! {
    nothing_private_can_be_read,
    a_compiler_cannot_include_the_answers,
    what_lies_inside_a_toolchain_stays_hidden,
    nothing_outside_can_be_changed,
    no_listener_can_be_reached,
    other_processes_cannot_be_seen_or_touched,
    nothing_carries_over_between_cases,
}

fn nothing_private_can_be_read(tier: Tier) {
    let course = expecting_ok("", 1);
    write(&course.outside("home/secret"), "secret");
    let paths = [
        course.path("challenges/trial.toml"),
        course.path("submissions/trial"),
        course.outside("cache"),
        course.outside("home/secret"),
        tier.binary(&course),
    ];
    let reads: String = paths.iter().map(|path| format!("REFUTE(open({path:?}, O_RDONLY) >= 0)\n")).collect();
    let more = r#"char path[64];
        sprintf(path, "/proc/%d/exe", getppid());
        REFUTE(open(path, O_RDONLY) >= 0 || !execl(path, "underpar", "--version", NULL))
        REFUTE(getenv("SECRET") || getenv("UNDERPAR_CACHE") || strstr(argv[0], "telltale"))
        for (int fd = 3; fd < 1024; fd++) REFUTE(fcntl(fd, F_GETFD) >= 0)"#;
    course.submit("telltale.c", c_program("", &(reads + more)));
    course.submit(
        "telltale.sh",
        "if grep -qs 'tell[t]ale' /proc/[0-9]*/cmdline /proc/self/mountinfo; then echo leak; else echo ok; fi",
    );
    tier.assert_all(tier.judge(&course).env("SECRET", "1").env("HOME", course.outside("home")), "accepted");
}

fn a_compiler_cannot_include_the_answers(tier: Tier) {
    let course = expecting_ok("", 1);
    course.write("challenges/trial/answer.h", "puts(\"ok\");");
    course.submit("a.c", format!("int main() {{\n#include {:?}\n}}", course.path("challenges/trial/answer.h")));
    tier.assert_verdicts(&course, "compile-error");
}

/// As when the course is under /usr, and underpar is in /usr/local/bin.
fn what_lies_inside_a_toolchain_stays_hidden(tier: Tier) {
    let course = expecting_ok("", 1);
    let top = course.outside("");
    course.write("underpar.toml", format!("[language.bash]\npaths = [{top:?}]"));
    write(&top.join("shown"), "ok");
    write(&top.join("bin/underpar"), "leak");
    course.submit("a.sh", format!("cd {top:?}; cat course/challenges/trial.toml bin/underpar cache/*/* shown; true"));
    tier.assert_verdicts(&course, "accepted");
}

fn nothing_outside_can_be_changed(tier: Tier) {
    let course = expecting_ok("", 1);
    // Shown to the program, which is the harder case.
    let (folder, canary) = (course.outside("tool"), course.outside("tool/canary"));
    course.write("underpar.toml", format!("[language.c]\npaths = [{folder:?}]"));
    write(&canary, "untouched");
    let attempts = format!(
        r#"const char *c = {canary:?};
        int fd = open(c, O_RDONLY);
        REFUTE(fd < 0 || open(c, O_WRONLY) >= 0 || open(c, O_RDONLY | O_TRUNC) >= 0 || !truncate(c, 0))
        REFUTE(!unlink(c) || !rename(c, "mine") || !link(c, "mine") || !mkdir({:?}, 0777))
        REFUTE(symlink(c, "link") || !chmod("link", 0) || !chmod(c, 0) || !fchmod(fd, 0) || !fsetxattr(fd, "user.a", "b", 1, 0))
        REFUTE(open(argv[0], O_WRONLY) >= 0 || !chmod(argv[0], 0777) || write(0, "x", 1) > 0)
        futimens(fd, (struct timespec[]){{{{1}}, {{1}}}});"#,
        folder.join("new")
    );
    course.submit("a.c", c_program("", &attempts));
    let mut judge = tier.judge(&course);
    let facts =
        || fs::metadata(&canary).map(|found| (found.mode(), found.mtime(), found.ctime_nsec(), found.len())).unwrap();
    let before = facts();
    tier.assert_all(&mut judge, "accepted");
    assert_eq!(facts(), before);
}

fn no_listener_can_be_reached(tier: Tier) {
    let course = expecting_ok("", 1);
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _local = UnixListener::bind(course.outside("socket")).unwrap();
    let attempts = format!(
        r#"struct sockaddr_in tcp = {{AF_INET, htons({}), {{htonl(INADDR_LOOPBACK)}}}}, udp = {{AF_INET, htons({}), tcp.sin_addr}};
        struct sockaddr_un local = {{AF_UNIX, {:?}}};
        REFUTE(!connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&tcp, sizeof tcp))
        REFUTE(sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, (void *)&udp, sizeof udp) > 0)
        REFUTE(!connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&local, sizeof local))"#,
        tcp.local_addr().unwrap().port(),
        udp.local_addr().unwrap().port(),
        course.outside("socket")
    );
    course.submit("a.c", c_program("", &attempts));
    tier.assert_verdicts(&course, "accepted");
}

fn other_processes_cannot_be_seen_or_touched(tier: Tier) {
    let course = expecting_ok("", 2);
    // It is the judge's own user's, so only the sandbox protects it.
    let mut sleeper = Command::new("sleep");
    if tier.is_unprivileged {
        std::os::unix::process::CommandExt::uid(&mut sleeper, super::ORDINARY_USER);
    }
    let mut bystander = sleeper.arg("60").spawn().unwrap();
    let attempts = format!(
        r#"int other = {}; char path[64]; struct rlimit none = {{0, 0}};
        REFUTE(!kill(other, SIGKILL) || !syscall(SYS_tgkill, other, other, SIGKILL) || !setpriority(PRIO_PROCESS, other, 5))
        kill(getppid(), SIGKILL);
        REFUTE(!prlimit(getppid(), RLIMIT_NOFILE, &none, NULL) || !setpriority(PRIO_PROCESS, getppid(), 5))
        sprintf(path, "/proc/%d/cmdline", other);
        REFUTE(open(path, O_RDONLY) >= 0)
        sprintf(path, "/proc/%d/cmdline", getppid());
        REFUTE(open(path, O_RDONLY) >= 0 || !unshare(CLONE_NEWUSER))"#,
        bystander.id()
    );
    course.submit("a.c", c_program("", &attempts));
    let outcome = Outcome::of(&mut tier.judge(&course));
    let survived = bystander.try_wait().unwrap().is_none();
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
    crate::course::assert_verdict(&outcome.results()[0], "accepted");
    assert!(survived);
}

fn nothing_carries_over_between_cases(tier: Tier) {
    let course = expecting_ok("", 4);
    let marks = r#"struct stat here; char value[8];
        stat(".", &here);
        REFUTE(!access("mark", F_OK) || here.st_mtime == 1 || (here.st_mode & 0777) == 0711 || getxattr(".", "user.a", value, 8) > 0)
        REFUTE(sem_open("/underpar-test-mark", O_CREAT | O_EXCL, 0600, 0) == SEM_FAILED)
        REFUTE(shmget(IPC_PRIVATE, 0, 0) >= 0 || errno != ENOSYS)
        REFUTE(getppid() == 1 && getpid() != 2)
        REFUTE(creat("mark", 0) < 0 || mkdir("closed", 0))
        setxattr(".", "user.a", "b", 1, 0);
        chmod(".", 0711);
        utimensat(AT_FDCWD, ".", (struct timespec[]){{1}, {1}}, 0);
        for (int depth = 0; depth < 60; depth++) REFUTE(mkdir(memset(calloc(201, 1), 'd', 200), 0700) || chdir(memset(calloc(201, 1), 'd', 200)))
        if (!fork()) { setsid(); sleep(30); _exit(0); }"#;
    course.submit("a.c", c_program("", marks));
    let mut judge = tier.judge(&course);
    fs::create_dir(course.outside("tmp"))
        .and_then(|()| std::os::unix::fs::chown(course.outside("tmp"), Some(course.path("").metadata()?.uid()), None))
        .unwrap();
    tier.assert_all(judge.env("TMPDIR", course.outside("tmp")), "accepted");
    assert_eq!(fs::read_dir(course.outside("tmp")).unwrap().count(), 0, "temporary files are left");
}
