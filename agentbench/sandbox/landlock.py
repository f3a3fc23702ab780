"""Confinement by Landlock and seccomp, which need neither a program nor a privilege."""

import ctypes
import os
import struct
from collections.abc import Iterator
from pathlib import Path

from agentbench.sandbox import seccomp
from agentbench.sandbox.policy import Launch, Policy

CREATE_RULESET, ADD_RULE = 444, 445
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1, 2, 4, 8
MAKE_DEVICES, TRUNCATE = 1 << 6 | 1 << 11, 1 << 14
READ = EXECUTE | READ_FILE | READ_DIR
FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE
BIND_AND_CONNECT, CONNECT = 3, 2
SIGNALS_AND_ABSTRACT_SOCKETS = 3

DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")
HARDWARE = ("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu")


def _call(number: int, *arguments: int | bytes) -> int:
    words = [ctypes.c_long(each) if isinstance(each, int) else each for each in (number, *arguments)]
    if (result := ctypes.CDLL(None, use_errno=True).syscall(*words)) < 0:
        raise OSError(f"the kernel refuses Landlock ({os.strerror(ctypes.get_errno())})")
    return int(result)


def kernel_abi() -> int:
    return _call(CREATE_RULESET, 0, 0, 1)


def launch(policy: Policy, abi: int | None = None) -> Launch:
    abi = abi or kernel_abi()
    if policy.port and abi < 4:
        raise OSError("Landlock can hold an agent to one port only from Linux 6.7")
    rules = seccomp.EVERYWHERE + seccomp.METADATA + (seccomp.TCP if policy.port else []) + seccomp.SOCKETS
    launch = Launch.in_place(policy)
    launch.filter = seccomp.program(rules + (seccomp.TRUNCATION if abi < 3 else []))
    # The warden itself must still be able to kill, so this one is for its children alone.
    launch.command_filter = seccomp.program(seccomp.SIGNALS) if abi < 6 else b""
    launch.ruleset = _ruleset(policy, abi)
    return launch


def _ruleset(policy: Policy, abi: int) -> int:
    handled = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(abi, 16)) - 1
    network, scopes = BIND_AND_CONNECT * (abi >= 4), SIGNALS_AND_ABSTRACT_SOCKETS * (abi >= 6)
    ruleset = _call(CREATE_RULESET, struct.pack("QQQ", handled, network, scopes), 24, 0)
    for path, rights in _grants(policy):
        try:
            target = os.open(path, os.O_PATH)
        except OSError:
            continue
        rights &= handled if os.path.isdir(path) else handled & FILE_RIGHTS
        _call(ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, target), 0)
        os.close(target)
    if policy.port:
        _call(ADD_RULE, ruleset, 2, struct.pack("QQ", CONNECT, policy.port), 0)
    return ruleset


def _grants(policy: Policy) -> Iterator[tuple[str | Path, int]]:
    yield from ((folder, ~MAKE_DEVICES) for folder in (policy.workspace, policy.tmp))
    yield from ((device, READ_FILE | WRITE_FILE | TRUNCATE) for device in DEVICES)
    yield from ((path, READ) for path in (policy.launchers, *HARDWARE))
    if policy.toolchain.programs or policy.toolchain.endpoint:
        # JavaScript runtimes don't start without /proc/self, which no narrower rule can name.
        yield "/proc", READ_FILE | READ_DIR
    for path in {path.resolve() for path in policy.readable}:
        yield from _around_hidden(policy, path)


def _around_hidden(policy: Policy, path: Path) -> Iterator[tuple[str | Path, int]]:
    """Landlock can only allow, so a folder that holds something hidden is allowed entry by entry."""
    if not (hidden := policy.hidden_in(path)):
        yield path, READ
        return
    yield path, READ_DIR
    ways_in = {secret.relative_to(path).parts[0] for secret in hidden}
    for entry in os.scandir(path):
        if entry.name not in ways_in:
            if not entry.is_symlink():
                yield entry.path, READ
        elif Path(entry.path) not in hidden:
            yield from _around_hidden(policy, Path(entry.path))
