"""The system calls that a confined kernel may make. Linux only.

Landlock guards the contents of files. This closes what it leaves open: sockets, files' modes and
times, shared memory, and other processes.
"""

import errno
import fcntl
import functools
import os
import socket
import termios

from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NE, Arch, Arg, SyscallFilter, resolve_syscall

ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek _llseek
    open openat creat close close_range dup dup2 dup3 pipe pipe2 fcntl fcntl64 fsync fdatasync
    ftruncate ftruncate64 sendfile sendfile64 copy_file_range fadvise64 umask
    stat lstat fstat newfstatat statx statfs fstatfs stat64 lstat64 fstat64 fstatat64
    access faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat
    brk mmap mmap2 munmap mremap mprotect madvise msync mincore membarrier
    fork vfork execve exit exit_group wait4 waitid arch_prctl set_tid_address set_robust_list rseq
    futex futex_time64 sched_yield sched_getaffinity sched_getparam sched_getscheduler getcpu
    sched_get_priority_min sched_get_priority_max getpriority getrlimit ugetrlimit getrusage
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait
    sigreturn sigaltstack restart_syscall kill tgkill pause alarm getitimer setitimer
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    nanosleep clock_nanosleep clock_gettime clock_gettime64 clock_getres gettimeofday time times
    getpid getppid gettid getpgrp getpgid getsid getuid geteuid getgid getegid getgroups
    getresuid getresgid uname sysinfo getrandom
    sendto recvfrom shutdown getsockname getpeername getsockopt
"""
# These report success and do nothing. Copying a file sets its mode and times, and a process
# that stays in the kernel's group is sure to be ended with it.
IGNORED = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat futimesat
    setsid setpgid setpriority sched_setaffinity flock
"""
UNSUPPORTED = "getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr"
HARMLESS_IOCTLS = ("FIONREAD", "FIONBIO", "FIOCLEX", "FIONCLEX", "TCGETS", "TIOCGWINSZ")
NEW_NAMESPACE_OR_PARENT = 0x7E028000
LOW_32_BITS = 0xFFFFFFFF


@functools.cache
def allow_list() -> SyscallFilter:
    """Any call that is not named here, such as one added by a later Linux, seems not to exist."""
    rules = SyscallFilter(ERRNO(errno.ENOSYS))
    actions = {
        ALLOWED: ALLOW,
        IGNORED: ERRNO(0),
        UNSUPPORTED: ERRNO(errno.ENOTSUP),
        "socket connect bind": ERRNO(errno.EACCES),
    }
    for names, action in actions.items():
        for name in names.split():
            if resolve_syscall(Arch.NATIVE, name) >= 0:
                rules.add_rule(action, name)
    for name in HARMLESS_IOCTLS:
        rules.add_rule(ALLOW, "ioctl", Arg(1, EQ, getattr(termios, name)))
    # asyncio needs a pair. Unlike a datagram socket, a connected stream can reach nobody else.
    stream = Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM)
    rules.add_rule(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), stream)
    rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, NEW_NAMESPACE_OR_PARENT, 0))
    rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0))
    return rules


def restrict(landlock_abi: int) -> None:
    """Load the allow list, and a second filter for arguments and for what old Landlocks lack."""
    rules = SyscallFilter(ALLOW)
    refuse = ERRNO(errno.EACCES)
    # Signals by way of a file, and locks or leases that would stall others who use a library.
    set_owner_ex, notify = 15, 1026
    for command in (fcntl.F_SETOWN, set_owner_ex, fcntl.F_SETLEASE, notify):
        rules.add_rule(refuse, "fcntl", Arg(1, MASKED_EQ, LOW_32_BITS, command))
    if landlock_abi < 3:  # It does not see truncation by an open that is not for writing.
        for name, flags in (("open", 1), ("openat", 2)):
            for mode in (os.O_RDONLY, os.O_ACCMODE):
                truncating = Arg(flags, MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, mode | os.O_TRUNC)
                rules.add_rule(refuse, name, truncating)
    if landlock_abi < 6:  # It does not keep signals in.
        for name in ("kill", "tgkill"):
            rules.add_rule(ERRNO(errno.ESRCH), name, Arg(0, NE, os.getpid()))
    rules.load()
    allow_list().load()
