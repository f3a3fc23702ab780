"""Confinement by namespaces: the sandbox has its own files, processes and network."""

import os
import shutil
from pathlib import Path

from agentbench.sandbox import seccomp
from agentbench.sandbox.policy import Launch, Policy

WARDEN = Path(__file__).with_name("warden.py")


def launch(policy: Policy) -> Launch:
    if not (program := shutil.which("bwrap")):
        raise OSError("bwrap is not installed")
    # In a container, the toolchain itself is often under /workspace.
    taken = {each.parts[1] for path in policy.readable for each in (path, path.resolve())}
    workspace = next(name for name in ("workspace", "project", "sandboxed-project") if name not in taken)
    inside = Launch(f"/{workspace}", "/tmp", "/run/bin", warden_folder="/run")
    inside.filter = seccomp.program(seccomp.EVERYWHERE)
    inside.wrapper = [
        *(program, "--unshare-all", "--as-pid-1", "--new-session", "--cap-drop", "ALL"),
        *("--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev"),
        *("--bind", str(policy.workspace), inside.workspace),
        *("--bind", str(policy.tmp), inside.tmp),
        *("--bind", str(policy.tmp), "/dev/shm"),
        *("--ro-bind", str(policy.launchers), inside.launchers),
        *("--ro-bind", str(WARDEN), f"{inside.warden_folder}/{WARDEN.name}"),
        *_mounts(policy),
        # Root could otherwise write to /proc/sys.
        *("--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/"),
    ]
    if os.getuid() == 0:
        # These are the machine's own nodes, so root could chmod them, and bwrap can't bind them read-only.
        inside.sealed = [f"/dev/{name}" for name in ("null", "zero", "full", "random", "urandom", "tty")]
        inside.wrapper += ["--cap-add", "CAP_SYS_ADMIN"]
    return inside


def _mounts(policy: Policy) -> list[str]:
    options: list[str] = []
    shown: list[Path] = []
    blank: list[Path] = []
    paths = {*policy.readable, *(path.resolve() for path in policy.readable)}
    for path in sorted(paths, key=lambda path: (len(path.parts), path)):
        above = next((parent for parent in path.parents if parent in shown or parent in blank), None)
        if above in shown:
            continue
        if above is None and path.parts[1] == "tmp" and len(path.parts) > 3:
            # The folders that lead to it would be writable, since they lie in the private /tmp.
            blank.append(Path(*path.parts[:3]))
            options += ["--tmpfs", str(blank[-1])]
        real = path.resolve()
        shown.append(path)
        if path.is_symlink() and real.is_file():
            options += ["--symlink", str(real), str(path)]
            continue
        options += ["--ro-bind", str(real), str(path)]
        for secret in policy.hidden_in(real):
            mask = path / secret.relative_to(real)
            if secret.is_dir():
                blank.append(mask)
                options += ["--tmpfs", str(mask)]
            else:
                options += ["--ro-bind", "/dev/null", str(mask)]
    return options + [word for folder in blank for word in ("--remount-ro", str(folder))]
