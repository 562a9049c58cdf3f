"""Confinement on Linux: Landlock for files and signals, seccomp and rlimits for the rest."""

import contextlib
import ctypes
import errno
import os
import socket
import struct
import sys
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from autograde.model.limits import Limits

OLDEST_LANDLOCK = 3  # Linux 6.2: the first that can forbid truncating a file
SCOPED_SIGNALS = 6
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
F_SETOWN, F_SETOWN_EX, FIOSETOWN, SIOCSPGRP = 8, 15, 0x8901, 0x8902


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
    """For good, and for all descendants. Each call can only narrow the one before."""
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
    """Root keeps its files but loses its powers, such as raising its own limits."""
    header, none = struct.pack("Ii", 0x20080522, 0), bytes(24)
    _checked(_libc().capset(ctypes.create_string_buffer(header), none))


@cache
def call_filter() -> tuple[int, bytes]:
    """The number of the seccomp call, and the compiled filter to give it."""
    import py_landlock
    import pyseccomp as sc

    rules, refuse = sc.SyscallFilter(sc.ALLOW), sc.ERRNO(errno.EPERM)
    actions = dict.fromkeys(REFUSED.split(), refuse)
    actions |= {name: sc.ERRNO(0) for name in IGNORED.split()}
    actions |= dict.fromkeys(("fork", "vfork", "clone"), sc.NOTIFY)
    if py_landlock.get_abi_version() < SCOPED_SIGNALS:
        actions |= dict.fromkeys(SIGNALLING.split(), refuse)
        owners = {F_SETOWN: "fcntl", F_SETOWN_EX: "fcntl", FIOSETOWN: "ioctl", SIOCSPGRP: "ioctl"}
        for request, name in owners.items():
            rules.add_rule(refuse, name, sc.Arg(1, sc.MASKED_EQ, 0xFFFFFFFF, request))
    for name, action in actions.items():
        rules.add_rule(action, name)
    for number in ABSENT:
        rules.add_rule(sc.ERRNO(errno.ENOSYS), number)
    for name in ("prlimit64", "sched_setaffinity"):  # on itself only
        rules.add_rule(refuse, name, sc.Arg(0, sc.NE, 0))
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):  # such a pair could send to any address
        rules.add_rule(refuse, "socketpair", sc.Arg(1, sc.MASKED_EQ, 0xF, kind))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return sc.resolve_syscall(sc.Arch.NATIVE, "seccomp"), file.read()


def restrict_calls() -> int:
    """Install the filter. Each new process or thread then waits on the descriptor returned."""
    number, code = call_filter()
    program = ctypes.create_string_buffer(code)
    header = struct.pack("HP", len(code) // 8, ctypes.addressof(program))
    set_filter, new_listener, keep_speculation = 1, 8, 4
    return _checked(_libc().syscall(number, set_filter, new_listener | keep_speculation, header))


def answer_fork(listener: int, allow: bool) -> None:
    """Let one waiting fork go on, or fail it as a full process table would."""
    import fcntl

    receive, send, notice = 0xC0502100, 0xC0182101, bytearray(80)
    with contextlib.suppress(FileNotFoundError):  # the caller died while it waited
        fcntl.ioctl(listener, receive, notice)
        reply = struct.pack("8sqiI", bytes(notice[:8]), 0, 0 if allow else -errno.EAGAIN, allow)
        fcntl.ioctl(listener, send, reply)


def restrict_resources(limits: Limits, already_mapped: int) -> None:
    import resource

    for kind, most in [
        (resource.RLIMIT_AS, already_mapped + limits.memory_mb * 2**20),
        (resource.RLIMIT_FSIZE, limits.files_mb * 2**20),
        (resource.RLIMIT_NOFILE, 256),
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
