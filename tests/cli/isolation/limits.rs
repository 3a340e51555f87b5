//! Limits cover the whole process tree. Every fork here is bounded.

use super::{Tier, c_program, expecting_ok};

in_every_tier! {
    the_process_limit_is_exact,
    cpu_time_cannot_be_hidden_in_children,
    memory_cannot_be_hidden,
    shared_pages_count_once,
    a_small_program_shows_its_own_memory,
}

const FILL: &str =
    "char *fill(char *p, long size) { for (long i = 0; i < size; i += 4096) ((volatile char *)p)[i] = 1; return p; }
char *hold(long size) { return fill(malloc(size), size); }
void *hog(void *unused) { hold(96 * MIB); sleep(3); return 0; }";

fn the_process_limit_is_exact(tier: Tier) {
    let course = expecting_ok("limits = { processes = 8 }", 2);
    let started = |child: &str| {
        format!(
            "int n = 0; for (int i = 0; i < 30; i++) {{ int p = fork(); if (!p) {{ {child} _exit(0); }} n += p > 0; }} REFUTE(n != 7)"
        )
    };
    course.submit("sleepers.c", c_program("", &started("sleep(3);")));
    let pools = "pthread_t t[7]; for (int i = 0; i < 210; i++) { if (i >= 7) pthread_join(t[i % 7], 0); REFUTE(pthread_create(t + i % 7, 0, idle, 0)) }";
    course.submit("pools.c", c_program("void *idle(void *p) { return p; }", pools));
    course.submit("zombies.c", c_program("", &started("")));
    course.submit(
        "in-turn.c",
        c_program("", "for (int i = 0; i < 100; i++) { if (!fork()) _exit(0); REFUTE(wait(0) < 0) }"),
    );
    tier.assert_verdicts(&course, "accepted");
}

fn cpu_time_cannot_be_hidden_in_children(tier: Tier) {
    let course = expecting_ok("limits = { time = '200ms', wall = '20s' }", 1);
    let unwaited = "signal(SIGCHLD, SIG_IGN); for (int i = 0; i < 100; i++) { if (!fork()) { while (clock() < 3000); _exit(0); } wait(0); }";
    let orphaned = "int p[2]; pipe(p); if (!fork()) { if (!fork()) while (clock() < 300000); _exit(0); } close(p[1]); read(p[0], p, 1);";
    course.submit("unwaited.c", c_program("", unwaited)).submit("orphaned.c", c_program("", orphaned));
    tier.assert_verdicts(&course, "time-limit");
}

fn memory_cannot_be_hidden(tier: Tier) {
    let course = expecting_ok("limits = { time = '10s', memory = '64MiB' }", 1);
    let write = "char *b = hold(MIB); for (int i = 0; i < 96; i++) write(fd, b, MIB);";
    for (name, body) in [
        (
            "children",
            "for (int i = 0; i < 4; i++) if (!fork()) { hold(24 * MIB); sleep(3); _exit(0); } while (wait(0) > 0);"
                .into(),
        ),
        ("file", format!("int fd = creat(\"f\", 0600); {write}")),
        ("deleted-file", format!("int fd = creat(\"f\", 0600); unlink(\"f\"); {write} sleep(3);")),
        ("file-and-heap", "write(creat(\"f\", 0600), hold(40 * MIB), 40 * MIB); sleep(3);".into()),
        ("leaderless", "pthread_t t; pthread_create(&t, 0, hog, 0); pthread_exit(0);".into()),
        ("brief", "free(hold(80 * MIB));".into()),
    ] {
        course.submit(&format!("{name}.c"), c_program(FILL, &body));
    }
    tier.assert_verdicts(&course, "memory-limit");
}

fn shared_pages_count_once(tier: Tier) {
    let course = expecting_ok("limits = { time = '10s', memory = '64MiB' }", 1);
    let fork = "for (int i = 0; i < 6; i++) if (!fork()) { usleep(100000); _exit(0); } while (wait(0) > 0);";
    let map = "int fd = open(\"f\", O_RDWR | O_CREAT, 0600); ftruncate(fd, 40 * MIB); fill(mmap(0, 40 * MIB, 3, MAP_SHARED, fd, 0), 40 * MIB);";
    course.submit("forked.c", c_program(FILL, &format!("hold(40 * MIB); {fork}")));
    course.submit("vforked.c", c_program(FILL, "hold(40 * MIB); if (!vfork()) { usleep(100000); _exit(0); }"));
    course.submit("mapped.c", c_program(FILL, &format!("{map} {fork}")));
    for result in tier.assert_verdicts(&course, "accepted") {
        assert!((40 << 10..48 << 10).contains(&result["memory_kib"].as_u64().unwrap()), "{result}");
    }
}

fn a_small_program_shows_its_own_memory(tier: Tier) {
    let course = expecting_ok("", 1);
    course.submit("a.c", c_program("", ""));
    let memory = tier.assert_verdicts(&course, "accepted")[0]["memory_kib"].as_u64().unwrap();
    assert!((100..3000).contains(&memory), "{memory}");
}
