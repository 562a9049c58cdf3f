"""Confinement on Linux: Landlock for files and signals, seccomp and rlimits for the rest."""

import contextlib
import ctypes
import errno
import os
import socket
import struct
import sys
import tempfile
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from autograde.model.limits import Limits

OLDEST_LANDLOCK = 3  # Linux 6.2: the first that can forbid truncating a file
SCOPED_SIGNALS = 6  # Linux 6.12: the first Landlock that keeps signals inside
MOST_OPEN_FILES = 256
REFUSED = """
    socket connect io_uring_setup ptrace process_vm_readv process_vm_writev pidfd_getfd unshare
    setns bpf keyctl add_key request_key memfd_create shmget shmat shmctl msgget msgsnd msgctl
    semget semop semctl mq_open mq_unlink ioprio_set sched_setscheduler sched_setattr sched_setparam
"""
# Landlock does not cover these. They succeed without effect, so that shutil.copy still works.
IGNORED = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr setsid setpgid setpriority
"""
SIGNALLING = "kill tkill tgkill pidfd_send_signal rt_sigqueueinfo rt_tgsigqueueinfo"
# By number, as older libseccomp has no names for them: clone3 (its callers fall back to clone),
# fchmodat2, setxattrat, removexattrat, file_setattr. They are the same on every architecture.
ABSENT = [435, 452, 463, 466, 469]
# Requests that have the kernel signal a process: F_SETOWN, F_SETOWN_EX, FIOSETOWN, SIOCSPGRP.
SETTING_OWNER = [("fcntl", 8), ("fcntl", 15), ("ioctl", 0x8901), ("ioctl", 0x8902)]

# From linux/capability.h and linux/seccomp.h.
CAPABILITY_VERSION_3 = 0x20080522
CAPABILITY_DATA_BYTES = 24
SET_MODE_FILTER = 1
FILTER_FLAG_SPEC_ALLOW = 4
FILTER_FLAG_NEW_LISTENER = 8
INSTRUCTION_BYTES = 8
IOCTL_NOTIF_RECV = 0xC0502100
IOCTL_NOTIF_SEND = 0xC0182101
NOTIF_BYTES = 80
USER_NOTIF_FLAG_CONTINUE = 1


def obstacle() -> str | None:
    """Why this system cannot confine student code, if it cannot."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    try:
        import py_landlock
        import pyseccomp  # noqa: F401

        version = py_landlock.get_abi_version()
    except Exception as error:  # no libseccomp, or a kernel or container without Landlock
        return f"Landlock or libseccomp is not available ({error})"
    return None if version >= OLDEST_LANDLOCK else "confinement needs Linux 6.2 or later"


def restrict_files(
    read: Iterable[Path], write: Iterable[Path], browse: Iterable[Path] = ()
) -> None:
    """Allow only these paths, to this process and its descendants. A later call can only narrow."""
    from py_landlock import AccessFs, Landlock

    rules = Landlock(strict=False)
    for path in read:
        listing = AccessFs.READ_DIR if path.is_dir() else AccessFs(0)
        rules.add_path_rule(path, access=AccessFs.READ_FILE | AccessFs.EXECUTE | listing)
    rules.add_path_rule(*browse, access=AccessFs.READ_DIR)
    rules.add_path_rule(*write, access=~(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK))
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    rules.apply()


def drop_privileges() -> None:
    """Drop all capabilities. Root keeps its files, but can no longer raise its own limits."""
    header = ctypes.create_string_buffer(struct.pack("Ii", CAPABILITY_VERSION_3, 0))
    no_capabilities = bytes(CAPABILITY_DATA_BYTES)
    _checked(_libc().capset(header, no_capabilities))


@cache
def call_filter() -> tuple[int, bytes]:
    """The number of the seccomp call, and the compiled filter to give it."""
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for rule in _call_rules():
        rules.add_rule(*rule)
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, "seccomp"), file.read()


def _call_rules() -> Iterator[tuple]:
    """Each is an action, a system call, and perhaps a condition on its arguments."""
    from py_landlock import get_abi_version
    from pyseccomp import ERRNO, MASKED_EQ, NE, NOTIFY, Arg

    refuse = ERRNO(errno.EPERM)
    yield from ((refuse, name) for name in REFUSED.split())
    yield from ((ERRNO(0), name) for name in IGNORED.split())
    yield from ((NOTIFY, name) for name in ("fork", "vfork", "clone"))
    yield from ((ERRNO(errno.ENOSYS), number) for number in ABSENT)
    for name in ("prlimit64", "sched_setaffinity"):  # on itself only
        yield refuse, name, Arg(0, NE, 0)
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):  # such a pair could send to any address
        yield refuse, "socketpair", Arg(1, MASKED_EQ, 0xF, kind)
    if get_abi_version() < SCOPED_SIGNALS:
        yield from ((refuse, name) for name in SIGNALLING.split())
        for name, request in SETTING_OWNER:
            yield refuse, name, Arg(1, MASKED_EQ, 0xFFFFFFFF, request)


def restrict_calls() -> int:
    """Install the filter. Each new process or thread then waits on the descriptor returned."""
    number, code = call_filter()
    program = ctypes.create_string_buffer(code)
    header = struct.pack("HP", len(code) // INSTRUCTION_BYTES, ctypes.addressof(program))
    flags = FILTER_FLAG_NEW_LISTENER | FILTER_FLAG_SPEC_ALLOW
    return _checked(_libc().syscall(number, SET_MODE_FILTER, flags, header))


def answer_fork(listener: int, allow: bool) -> None:
    """Let one waiting fork go on, or fail it as a full process table would."""
    import fcntl

    error = 0 if allow else -errno.EAGAIN
    flags = USER_NOTIF_FLAG_CONTINUE if allow else 0
    notice = bytearray(NOTIF_BYTES)
    with contextlib.suppress(FileNotFoundError):  # the caller died while it waited
        fcntl.ioctl(listener, IOCTL_NOTIF_RECV, notice)
        notice_id = bytes(notice[:8])
        fcntl.ioctl(listener, IOCTL_NOTIF_SEND, struct.pack("8sqiI", notice_id, 0, error, flags))


def restrict_resources(limits: Limits, already_mapped: int) -> None:
    import resource

    for kind, most in [
        (resource.RLIMIT_AS, already_mapped + limits.memory_mb * 2**20),
        (resource.RLIMIT_FSIZE, limits.files_mb * 2**20),
        (resource.RLIMIT_NOFILE, MOST_OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ]:
        with contextlib.suppress(ValueError):  # the system's own limit is lower still
            resource.setrlimit(kind, (int(most), int(most)))


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
