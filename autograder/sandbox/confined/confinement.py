"""The kernel's restrictions. They are prepared once in the parent, and each child applies them to itself."""

import ctypes
import errno
import os
import resource
import signal
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from autograder.data.limits import Limits
from autograder.runner.watchdog import address_space

MAX_FILE_BYTES = 16 * 2**20

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 4, 22, 38
_PR_SET_SECUREBITS, _SECBIT_NO_SETUID_FIXUP = 28, 4
_SECCOMP_MODE_FILTER = 2
_CLONE3 = 435  # on every processor; an older libseccomp lacks the name
# A thread shares all of these with its process, and so its limits and its end. It can have no namespace of its own.
_THREAD, _THREAD_MAY_ADD = 0x10F00, 0x17C0000  # CLONE_VM, FS, FILES, SIGHAND and THREAD; what pthread_create adds
_CAPABILITIES_VERSION, _FILE_CAPABILITIES = 0x20080522, 0b1110  # root's rights to files, which Landlock narrows
# Only the rights of Landlock ABI 1 are used, on every kernel, so what is tested is what Ubuntu 22.04 runs.
_ABI_1_RIGHTS = 2**13 - 1
_HARMLESS_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 ftruncate fsync getdents64 getcwd
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat unlink unlinkat
    mkdir mkdirat rmdir rename renameat renameat2 chdir fchdir fdatasync umask
    set_robust_list rseq getcpu getppid
    mmap munmap mremap mprotect brk futex sched_yield sched_getaffinity getrandom uname sysinfo getrusage times
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer
    clock_gettime clock_getres gettimeofday time nanosleep clock_nanosleep select pselect6 poll ppoll
    getpid gettid getuid geteuid getgid getegid exit exit_group
"""

_libc = ctypes.CDLL(None, use_errno=True)


class Unavailable(Exception):
    """This machine cannot confine a process."""


class Confinement:
    """Landlock and a seccomp allow list. For root without Landlock, an unprivileged user stands in for it."""

    def __init__(self, scratch: Path, packages: list[Path]) -> None:
        if sys.platform != "linux":
            raise Unavailable("confinement needs Linux")
        self._filter = _seccomp_filter()
        self.without_landlock = ""
        # In systemd's range for passing users. Each parent has its own, so no child can reach another's folder.
        self._user = 61184 + os.getpid() % 4096
        try:
            self._ruleset = _landlock_ruleset(scratch, packages)
        except (OSError, ValueError) as error:  # the library cannot parse a kernel's name such as 6.1.123+
            self.without_landlock = (
                f"this kernel offers no Landlock ({os.strerror(ctypes.get_errno() or errno.ENOSYS)})"
            )
            if os.geteuid() != 0:
                raise Unavailable(self.without_landlock) from error
            os.chown(scratch, 0, self._user)  # its owner could move it away
            scratch.chmod(0o770)
        else:
            if os.geteuid() == 0:
                with suppress(OSError):  # in a user namespace, where the limit holds anyway
                    _count_as_user(self._user)

    def restrict_files(self) -> None:
        if self.without_landlock:
            os.setgroups([])
            os.setgid(self._user)
            os.setuid(self._user)
        else:
            ctypes.set_errno(0)  # the library takes any leftover value for a failure
            self._ruleset.apply()
        die_with_parent()  # a change of user clears it
        _prctl(_PR_SET_DUMPABLE, 0)

    def restrict_calls(self) -> None:
        _prctl(_PR_SET_NO_NEW_PRIVS, 1)
        _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(self._filter))


def _count_as_user(user: int) -> None:
    """Root is exempt from the limit on threads. This ends that, and gives up every capability but those for files."""
    _prctl(_PR_SET_SECUREBITS, _SECBIT_NO_SETUID_FIXUP)
    os.setresuid(user, 0, 0)
    header, sets = (ctypes.c_uint32 * 2)(_CAPABILITIES_VERSION, 0), (ctypes.c_uint32 * 6)()
    _libc.capget(header, sets)
    _libc.capset(header, (ctypes.c_uint32 * 6)(*[sets[1] & _FILE_CAPABILITIES] * 2))


def die_with_parent() -> None:
    if sys.platform == "linux":
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def resource_limits(limits: Limits) -> dict[int, tuple[int, int]]:
    """The kernel's limits for a child of this process. The judge stops a child well before its CPU time is up."""
    bounds = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: MAX_FILE_BYTES, resource.RLIMIT_NOFILE: 32}
    if sys.platform == "linux":
        bounds[resource.RLIMIT_AS] = address_space() + limits.memory_mb * 2**20
        # It counts all of the user's threads, so it starts from those that the machine has now.
        bounds[resource.RLIMIT_NPROC] = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2]) + 1024
    for kind, bound in bounds.items():
        if (ceiling := resource.getrlimit(kind)[1]) != resource.RLIM_INFINITY:
            bounds[kind] = min(bound, ceiling)
    seconds = 2 * limits.submission_seconds
    return {kind: (bound, bound) for kind, bound in bounds.items()} | {resource.RLIMIT_CPU: (seconds, seconds + 1)}


def _prctl(option: int, second: int, third: int = 0) -> None:
    if _libc.prctl(option, *map(ctypes.c_ulong, (second, third, 0, 0))):
        raise OSError(ctypes.get_errno(), f"prctl({option}) failed")


class _Filter(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def _seccomp_filter() -> _Filter:
    """The compiled allow list. Any other system call fails with EPERM."""
    import fcntl

    try:
        import pyseccomp as seccomp
    except (ImportError, RuntimeError, OSError) as error:
        raise Unavailable(f"libseccomp cannot be loaded ({error}); install the package libseccomp2") from error

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    with suppress(OSError):  # a tree of comparisons is quicker to install than a list; libseccomp 2.5 can make one
        rules.set_attr(seccomp.Attr.CTL_OPTIMIZE, 2)

    def allow(call: str, *conditions: Any) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, call) >= 0:  # not every processor has every call
            rules.add_rule(seccomp.ALLOW, call, *conditions)

    for call in _HARMLESS_CALLS.split():
        allow(call)
    # On ABI 1, O_TRUNC empties a file that is opened for reading. Landlock does see it opened for writing.
    for call, flags in (("open", 1), ("openat", 2)):
        allow(call, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(call, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):  # F_SETOWN would send signals
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, ~_THREAD_MAY_ADD % 2**64, _THREAD))
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), _CLONE3)  # no filter can see its flags; on this answer libc uses clone
    rules.add_rule(seccomp.ERRNO(0), "sched_setaffinity")  # it does nothing, but MKL's OpenMP aborts on a refusal
    rules.add_rule(seccomp.ERRNO(errno.ENOTTY), "ioctl")  # on this answer Python tries another way
    allow("madvise", seccomp.Arg(2, seccomp.LT, 20))  # higher advice lets root take memory out of service
    allow("prlimit64", seccomp.Arg(2, seccomp.EQ, 0))  # reading a limit
    with os.fdopen(os.memfd_create("filter"), "w+b") as file:
        rules.export_bpf(file)
        file.seek(0)
        program = file.read()
    return _Filter(len(program) // 8, program)


def _landlock_ruleset(scratch: Path, packages: list[Path]) -> Any:
    from landlock import FSAccess, Ruleset

    ctypes.set_errno(0)
    ruleset = Ruleset(FSAccess(_ABI_1_RIGHTS))
    read = FSAccess.READ_FILE | FSAccess.READ_DIR
    for path in {*_interpreter_files(), *packages}:
        if path.exists():
            ruleset.allow(path, rules=read if path.is_dir() else FSAccess.READ_FILE)
    ruleset.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    write = FSAccess.WRITE_FILE | FSAccess.MAKE_REG | FSAccess.REMOVE_FILE | FSAccess.MAKE_DIR | FSAccess.REMOVE_DIR
    ruleset.allow(scratch, rules=read | write)
    return ruleset


def _interpreter_files() -> Iterator[Path]:
    """The standard library and the system's shared libraries, without any folder that may hold installed packages."""
    standard = Path(sysconfig.get_path("stdlib"))
    yield from (path for path in standard.iterdir() if not path.name.endswith("-packages"))
    yield from map(Path, ("/etc/ld.so.cache", "/dev/urandom"))
    mapped = (line.split(maxsplit=5)[-1] for line in Path("/proc/self/maps").read_text().splitlines())
    for folder in {Path(name).parent for name in mapped if ".so" in Path(name).name}:
        if not any(folder.is_relative_to(entry) for entry in sys.path if entry != "/"):
            holds_python = any(folder.glob("python*"))
            yield from folder.glob("*.so*") if holds_python else [folder]
