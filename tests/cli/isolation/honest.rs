//! Honest programs keep working.

use super::{Tier, c_program, expecting_ok};
use crate::course::write;
use std::fs;
use std::os::unix::fs::PermissionsExt;

in_every_tier! {
    threads_signals_and_temporary_files_work,
    shell_plumbing_works,
    output_is_never_put_off,
    the_streams_have_names_and_the_input_cannot_be_changed,
    tmp_is_the_scratch_folder,
    node_php_and_lua_use_their_streams_and_tmp needs "Node.js, PHP and Lua",
    a_toolchain_in_a_private_home_works_and_the_home_stays_closed,
    multiprocessing_works needs "python3",
    the_jvm_and_go_run_threads needs "a JDK and Go",
}

fn threads_signals_and_temporary_files_work(tier: Tier) {
    let course = expecting_ok("limits.memory = '1000GiB'", 2);
    let body = r#"pthread_t t[20]; int status, child;
        for (int i = 0; i < 20; i++) REFUTE(pthread_create(t + i, 0, idle, 0))
        for (int i = 0; i < 20; i++) REFUTE(pthread_join(t[i], 0))
        signal(SIGUSR1, note); raise(SIGUSR1); REFUTE(!noted)
        if (!(child = fork())) { raise(SIGSTOP); pause(); }
        REFUTE(waitpid(child, &status, WUNTRACED) != child || !WIFSTOPPED(status))
        REFUTE(kill(child, SIGCONT) || kill(child, SIGTERM) || wait(&status) != child || WTERMSIG(status) != SIGTERM)
        if (!(child = fork())) _exit(0);
        usleep(20000); REFUTE(kill(child, SIGTERM) || wait(0) != child)
        REFUTE(!tmpfile() || shm_open("/mine", O_RDWR | O_CREAT, 0600) < 0 || shm_unlink("/mine"))
        REFUTE(memcmp(mmap(0, 6, PROT_READ, MAP_PRIVATE, 0, 0), "input\n", 6))"#;
    course.submit(
        "a.c",
        c_program(
            "volatile int noted; void note(int s) { noted = s; } void *idle(void *p) { usleep(5000); return p; }",
            body,
        ),
    );
    tier.assert_verdicts(&course, "accepted");
}

fn shell_plumbing_works(tier: Tier) {
    let course = expecting_ok("", 10);
    course.submit("pipes.sh", "cat /dev/stdin | tr a-z A-Z | sort | sed s/INPUT/o/ | tr -d '\\n' >/dev/stdout; cat <(yes k | head -1) >/dev/stdout");
    course.submit(
        "script.sh",
        "f=$(mktemp) && cat >$f <<<'echo ok' && chmod +x $f && touch $f && timeout 5 $f 2>/dev/stderr",
    );
    course.submit("dash", "#!/bin/sh\ntrue | true | true | true | true | echo ok");
    tier.assert_verdicts(&course, "accepted");
}

/// As Node does it: a write that would block is left for later, and later never comes.
pub const HASTY_WRITER: &str = r#"static char spaces[MIB]; int on = 1; memset(spaces, ' ', MIB);
    REFUTE(syscall(SYS_ioctl, 1, 0x5421, &on) || fcntl(1, F_SETFL, O_NONBLOCK) || fcntl(2, F_SETFL, O_NONBLOCK))
    REFUTE(write(1, spaces, MIB) != MIB || write(2, spaces, MIB) != MIB)"#;

fn output_is_never_put_off(tier: Tier) {
    let course = expecting_ok("compare = 'tokens'", 3);
    course.submit("a.c", c_program("", HASTY_WRITER));
    tier.assert_verdicts(&course, "accepted");
}

fn the_streams_have_names_and_the_input_cannot_be_changed(tier: Tier) {
    let course = expecting_ok("", 2);
    let body = r#"char *input = realpath("/dev/stdin", 0), *output = realpath("/dev/stdout", 0), line[9], beside[999];
        REFUTE(!input || !output || !fopen(output, "w") || strcmp(fgets(line, 9, fopen(input, "r")), "input\n"))
        REFUTE(!chmod(input, 0666) || !fchmod(0, 0666) || open(input, O_WRONLY) >= 0 || !truncate(input, 0) || !unlink(input))
        sprintf(beside, "%s.kept", input); REFUTE(open(beside, O_WRONLY | O_CREAT, 0600) >= 0)"#;
    course.submit("a.c", c_program("", body));
    tier.assert_verdicts(&course, "accepted");
}

fn tmp_is_the_scratch_folder(tier: Tier) {
    let course = expecting_ok("", 2);
    let body = r#"char name[] = "/tmp/own_XXXXXX", line[9]; FILE *file; struct stat found;
        REFUTE(close(mkstemp(name)) || !(file = fopen(name, "w")) || fputs("a", file) < 0 || fclose(file))
        REFUTE(stat(name, &found) || found.st_size != 1 || strcmp(fgets(line, 9, fopen(name, "r")), "a") || remove(name))"#;
    course.submit("a.c", c_program("", body));
    let folder = format!("/tmp/underpar-test-{}", std::process::id());
    let script = "mkdir $d && echo echo ok >$d/a && mv $d/a $d/b && chmod +x $d/b && test -x $d/b && cd $d && $d/b";
    course.submit("a.sh", format!("d={folder}; {script}"));
    tier.assert_verdicts(&course, "accepted");
    assert!(!fs::exists(folder).unwrap());
}

fn node_php_and_lua_use_their_streams_and_tmp(tier: Tier) {
    let course = expecting_ok("compare = 'tokens'\nexit_status = 'any'\nlimits.time = '10s'", 2);
    course.submit("exits.js", "console.log(' '.repeat(1e6)+'ok');process.exit()");
    course.submit("crashes.js", "for(i=1e4;i--;)console.log(' '.repeat(99));console.log('ok');x");
    course.submit("a.php", "<?file('/dev/stdin')[0]=='input\n'&&file_put_contents('/dev/stdout','ok');");
    course.submit(
        "a.lua",
        "n=os.tmpname()f=io.open(n,'w')f:write'ok'f:close()print(io.open(n):read()..(os.remove(n)and''or'!'))",
    );
    tier.assert_verdicts(&course, "accepted");
}

fn a_toolchain_in_a_private_home_works_and_the_home_stays_closed(tier: Tier) {
    let course = expecting_ok("", 1);
    let (home, real) = (course.outside("home"), course.outside("home/.versions/1/bin/tool"));
    let shim = home.join(".shims/tool");
    write(&shim, format!("#!/bin/sh\necho {real:?}"));
    write(&real, "#!/bin/sh\n. \"${0%/*}/../lib/prelude\"; . \"$1\"");
    write(&home.join(".versions/1/lib/prelude"), "word=ok");
    write(&home.join("secret"), "leak");
    for (path, mode) in [(&shim, 0o755), (&real, 0o755), (&home, 0o700)] {
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    }
    course.write("underpar.toml", "[language.tool]\nextensions = ['tool']\nprograms = ['~/.shims/tool']\nlocate = ['where']\nrun = ['{toolchain}', '{source}']");
    course.submit("a.tool", format!("cat {:?}; echo $word", home.join("secret")));
    tier.assert_all(tier.judge(&course).env("HOME", home), "accepted");
}

fn multiprocessing_works(tier: Tier) {
    let course = expecting_ok("limits = { time = '10s' }", 1);
    let source = "import multiprocessing as m
if __name__ == '__main__':
    shared = m.Value('i', 1)
    for way in 'fork', 'spawn':
        with m.get_context(way).Pool(2) as pool:
            assert pool.map(abs, [-1, -2]) == [1, 2]
    print('ok')";
    course.submit("a.py", source);
    tier.assert_verdicts(&course, "accepted");
}

fn the_jvm_and_go_run_threads(tier: Tier) {
    let course = expecting_ok("limits = { time = '10s' }", 1);
    course.submit("a.java", "class A { public static void main(String[] a) { if (java.util.stream.LongStream.range(0, 1000000).parallel().sum() > 0) System.out.print(\"ok\"); } }");
    course.submit("a.go", "package main\nimport (\"fmt\"; \"runtime\")\nfunc main() { go func() { for {} }(); for i := 0; i < 5; i++ { runtime.GC() }; fmt.Print(\"ok\") }");
    tier.assert_verdicts(&course, "accepted");
}
