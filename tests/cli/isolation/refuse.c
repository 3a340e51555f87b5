/* refuse WHAT COMMAND...: runs a command on a kernel that refuses user namespaces, as default Docker
   does. If WHAT is "everything", it has no Landlock either. If it is "auxv", it lacks only
   PR_GET_AUXV, as before Linux 6.4. */
#define _GNU_SOURCE
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define GET_AUXV 0x41555856

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define IF_EQUAL(value, then_skip, else_skip) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, then_skip, else_skip)
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, action)

int main(int argc, char **argv) {
    if (argc < 3) return 125;
    unsigned missing = strcmp(argv[1], "everything") ? SYS_clone3 : SYS_landlock_create_ruleset;
    struct sock_filter rules[] = {
        LOAD(nr),
        IF_EQUAL(SYS_clone3, 1, 0),
        IF_EQUAL(missing, 0, 1),
        RETURN(SECCOMP_RET_ERRNO | ENOSYS),
        IF_EQUAL(SYS_unshare, 1, 0),
        IF_EQUAL(SYS_clone, 0, 3),
        LOAD(args[0]),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, CLONE_NEWUSER, 0, 1),
        RETURN(SECCOMP_RET_ERRNO | EPERM),
        RETURN(SECCOMP_RET_ALLOW),
    };
    struct sock_filter no_auxv[] = {
        LOAD(nr),
        IF_EQUAL(SYS_prctl, 0, 3),
        LOAD(args[0]),
        IF_EQUAL(GET_AUXV, 0, 1),
        RETURN(SECCOMP_RET_ERRNO | EINVAL),
        RETURN(SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    if (!strcmp(argv[1], "auxv")) filter = (struct sock_fprog){sizeof no_auxv / sizeof *no_auxv, no_auxv};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) return 125;
    execv(argv[2], argv + 2);
    return 127;
}
