"""One workspace in the sandbox, and the commands that run in it."""

import contextlib
import os
import socket
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from agentbench.records.files import Tree
from agentbench.sandbox import warden
from agentbench.sandbox.policy import LIMITS, MIB, SHELL, Launch, Policy
from agentbench.sandbox.scratch import remove
from agentbench.sandbox.workspace import Workspace

Backend = Callable[[Policy], Launch]

# When memory runs out, the kernel should take a command and spare the model server.
EXPENDABLE = ["/bin/sh", "-c", '{ echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null; exec "$@"', "sh"]
EXCESSES = {
    "output": f"printed more than {LIMITS['output_bytes'] // MIB} MiB",
    "memory": f"used more than {LIMITS['memory_bytes'] // MIB} MiB of memory",
    "disk": f"filled more than {LIMITS['disk_bytes'] // MIB} MiB of disk",
    "processes": f"had more than {LIMITS['processes']} processes",
}


class SandboxError(OSError):
    """The sandbox itself failed, which is never the subject's fault."""


class Completed(NamedTuple):
    code: int
    output: str
    stopped: str | None = None
    """Why it was ended, if it didn't end by itself."""
    timed_out: bool = False

    @property
    def ending(self) -> str:
        return f"was stopped: it {self.stopped}" if self.stopped else f"exited with status {self.code}"


class Cell:
    def __init__(self, backend: Backend, policy: Policy, own_network: bool) -> None:
        self.toolchain = policy.toolchain
        self.workspace = Workspace(policy.workspace)
        self.tmp = policy.tmp
        self.stopped = False
        self.listener: socket.socket | None = None
        if self.toolchain.endpoint and not own_network:
            self.listener = socket.create_server(("127.0.0.1", 0))
            policy.port = self.listener.getsockname()[1]
        self.inside = backend(policy)
        """Where the workspace and the temporary folder are, as commands see them."""
        self._start(listen=self.toolchain.endpoint and own_network)
        self._mount_points = set(os.listdir(self.tmp))

    def _start(self, listen: bool) -> None:
        inside = self.inside
        self._channel, theirs = socket.socketpair()
        passed = [theirs.fileno(), *([inside.ruleset] if inside.ruleset else [])]
        script = f"{inside.warden_folder}/warden.py"
        self._warden = subprocess.Popen(
            [*EXPENDABLE, *inside.wrapper, sys.executable, "-ISXutf8", script, str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            pass_fds=passed,
            env={},
            cwd="/",
            start_new_session=True,
        )
        theirs.close()
        if inside.ruleset:
            os.close(inside.ruleset)
        env = self.toolchain.environment(inside.workspace, inside.tmp, inside.launchers)
        try:
            warden.send(self._channel.fileno(), vars(inside) | LIMITS | {"env": env, "listen": listen})
            if listen:
                (descriptor,) = socket.recv_fds(self._channel, 1, 1)[1]
                self.listener = socket.socket(fileno=descriptor)
            warden.receive(self._channel.fileno())
        except (EOFError, OSError, ValueError):
            complaint = self._warden.communicate()[1].decode(errors="replace").strip().rpartition("\n")[2]
            self._channel.close()
            raise SandboxError(complaint or "it did not start") from None

    def lay(self, tree: Tree) -> None:
        """Start afresh: the workspace holds this tree, and the temporary folder is empty."""
        self.workspace.lay(tree)
        self.tmp.chmod(0o700)
        for name in set(os.listdir(self.tmp)) - self._mount_points:
            remove(self.tmp / name)

    def put(self, name: str, data: bytes) -> str:
        """Place a file in the temporary folder, and say where commands find it."""
        with (self.tmp / name).open("xb") as file:
            file.write(data)
        return f"{self.inside.tmp}/{name}"

    def take(self, name: str, most: int = 32 * MIB) -> bytes:
        """What a command wrote to that file in the temporary folder; nothing, unless it is a plain file."""
        path = Path(self.tmp, name)
        with contextlib.suppress(OSError):
            if path.is_file() and not path.is_symlink():
                with path.open("rb") as file:
                    return file.read(most)
        return b""

    def run(self, command: str, timeout: float, env: dict[str, str] | None = None) -> Completed:
        request = {"argv": [SHELL, "-c", command], "env": env or {}, "timeout": timeout}
        try:
            warden.send(self._channel.fileno(), request)
            code, output, limit = warden.receive(self._channel.fileno())
        except (EOFError, OSError):
            raise SandboxError("the sandbox stopped") from None
        stopped = f"ran for more than {timeout:.3g} s" if limit == "time" else EXCESSES.get(limit)
        return Completed(code, self.without_paths(output.decode(errors="replace")), stopped, limit == "time")

    def without_paths(self, text: str) -> str:
        """Temporary paths differ between trials, and would mislead a model and defeat the prompt cache."""
        if self.inside.wrapper:
            return text
        return text.replace(self.inside.workspace, ".").replace(self.inside.tmp, "$TMPDIR")

    def interrupt(self) -> None:
        """End the command that is running, from another thread."""
        with contextlib.suppress(OSError):
            warden.send(self._channel.fileno(), None)

    def stop(self) -> None:
        """Have the warden end whatever is running, and then itself. Safe from any thread."""
        self.stopped = True
        with contextlib.suppress(OSError):
            self._channel.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.stop()
        self._warden.wait()
        for handle in (self._warden.stderr, self._channel, self.listener):
            if handle:
                handle.close()
