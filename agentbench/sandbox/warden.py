"""Runs one cell's commands, one at a time, and leaves nothing of them behind.

This is a program of its own, on the standard library alone. It outlives many trials, so entering
the sandbox costs no more than starting a process. Under bubblewrap it is process 1 inside; elsewhere
it stays outside and confines each child. It ends with its socket, however agentbench ends.
"""

import errno
import marshal
import os
import resource
import select
import signal
import sys
import time

TICK_S = 0.1
DISK_TICK_S = 1.0
PR_SET_DUMPABLE, PR_SET_SECCOMP, PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS = 4, 22, 36, 38
SYS_MOUNT_SETATTR, SYS_LANDLOCK_RESTRICT_SELF = 442, 446
IGNORED_BY_PYTHON = (signal.SIGPIPE, signal.SIGXFSZ)
NOT_STARTED = 127
LINUX = sys.platform == "linux"

# Importing typing would add a third to this program's start-up.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def send(channel: int, message: "Any") -> None:
    data = marshal.dumps(message)
    rest = memoryview(len(data).to_bytes(4) + data)
    while rest:
        rest = rest[os.write(channel, rest) :]


def receive(channel: int) -> "Any":
    def exactly(size: int) -> bytes:
        data = b""
        while len(data) < size:
            if not (chunk := os.read(channel, size - len(data))):
                raise EOFError
            data += chunk
        return data

    return marshal.loads(exactly(int.from_bytes(exactly(4))))


class Kernel:
    """The Linux calls that Python has no names for."""

    def __init__(self) -> None:
        import ctypes

        self.ctypes, self.libc = ctypes, ctypes.CDLL(None, use_errno=True)

    def call(self, name: str, *arguments: object) -> None:
        words = [self.ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
        if getattr(self.libc, name)(*words) < 0:
            raise OSError(self.ctypes.get_errno(), f"{name} failed")

    def prctl(self, option: int, value: int, pointer: object = 0) -> None:
        self.call("prctl", option, value, pointer, 0, 0)

    def filter_calls(self, program: bytes) -> None:
        code = self.ctypes.create_string_buffer(program)
        header = (self.ctypes.c_ulong * 2)(len(program) // 8, self.ctypes.addressof(code))
        self.prctl(PR_SET_SECCOMP, 2, header)

    def mount_read_only(self, path: str) -> None:
        change = (self.ctypes.c_uint64 * 4)(1)
        self.call("syscall", SYS_MOUNT_SETATTR, -1, path.encode(), 0, change, self.ctypes.sizeof(change))

    def drop_privileges(self) -> None:
        self.prctl(PR_SET_NO_NEW_PRIVS, 1)
        self.call("capset", (self.ctypes.c_uint32 * 2)(0x20080522, 0), (self.ctypes.c_uint32 * 6)())


class Warden:
    def __init__(self, channel: int) -> None:
        self.channel = channel
        self.settings: dict[str, Any] = receive(channel)
        self.wakeup, notify = os.pipe()
        os.set_blocking(notify, False)
        os.set_inheritable(channel, False)
        signal.set_wakeup_fd(notify, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        # Process 1 can be sent only the signals that it handles.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.umask(0o022)
        os.chdir(self.settings["workspace"])
        for limit, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_FSIZE, self.settings["file_bytes"])):
            ceiling = resource.getrlimit(limit)[1]
            resource.setrlimit(limit, (most if ceiling == resource.RLIM_INFINITY else min(most, ceiling),) * 2)
        if self.settings["listen"]:
            self.hand_over_listener()
        if LINUX:
            self.harden()

    def hand_over_listener(self) -> None:
        """A port in this network namespace, which agentbench serves from outside."""
        import socket

        with socket.create_server(("127.0.0.1", 0)) as listener:
            channel = socket.socket(fileno=self.channel)
            socket.send_fds(channel, [b"!"], [listener.fileno()])
            channel.detach()

    def harden(self) -> None:
        self.kernel = Kernel()
        for path in self.settings["sealed"]:
            self.kernel.mount_read_only(path)
        self.kernel.prctl(PR_SET_CHILD_SUBREAPER, 1)
        if self.settings["ruleset"] is not None:
            os.set_inheritable(self.settings["ruleset"], False)
        if self.settings["filter"]:
            self.kernel.drop_privileges()
            self.kernel.prctl(PR_SET_DUMPABLE, 0)
            self.kernel.filter_calls(self.settings["filter"])

    def serve(self) -> None:
        send(self.channel, "ready")
        while True:
            # An empty message is an interruption that came too late.
            if request := receive(self.channel):
                send(self.channel, self.run(**request))

    def start(self, argv: list[str], env: dict[str, str], output: int) -> int:
        argv, env = [*self.settings["prefix"], *argv], self.settings["env"] | env
        if self.settings["ruleset"] is None:
            # A child that needs no confining of its own is spared the copy of this process.
            streams = [(os.POSIX_SPAWN_DUP2, output, stream) for stream in (1, 2)]
            return os.posix_spawn(argv[0], argv, env, file_actions=streams, setsid=True, setsigdef=IGNORED_BY_PYTHON)
        if child := os.fork():
            return child
        try:
            os.setsid()
            os.dup2(output, 1)
            os.dup2(output, 2)
            for number in IGNORED_BY_PYTHON:
                signal.signal(number, signal.SIG_DFL)
            self.kernel.call("syscall", SYS_LANDLOCK_RESTRICT_SELF, self.settings["ruleset"], 0)
            if self.settings["command_filter"]:
                self.kernel.filter_calls(self.settings["command_filter"])
            os.execve(argv[0], argv, env)
        except (OSError, ValueError) as error:
            os.write(2, str(error).encode())
        finally:
            os._exit(NOT_STARTED)

    def run(self, argv: list[str], env: dict[str, str], timeout: float) -> tuple[int, bytes, str | None]:
        """The exit code, the output, and the limit that ended the command if one did."""
        reader, writer = os.pipe()
        output = Output(self.settings["kept_bytes"])
        try:
            # The writer stays open here, so that a command which closes its output can't spin the watch.
            leader = self.start(argv, env, writer)
            try:
                code, limit = self.watch(leader, reader, output, time.monotonic() + timeout)
            finally:
                self.end_everything(leader)
            while select.select([reader], [], [], 0)[0]:
                output.read(reader)
            return code, output.kept(), limit
        except (OSError, ValueError) as error:
            if isinstance(error, OSError) and error.errno != errno.E2BIG:
                raise
            return NOT_STARTED, str(error).encode(), None
        finally:
            os.close(reader)
            os.close(writer)

    def watch(self, leader: int, reader: int, output: "Output", deadline: float) -> tuple[int, str | None]:
        counted = weighed = time.monotonic()
        while True:
            ready = select.select([reader, self.wakeup, self.channel], [], [], TICK_S)[0]
            if self.channel in ready:
                receive(self.channel)
                return 128 + signal.SIGKILL, "interruption"
            if reader in ready:
                output.read(reader)
            if self.wakeup in ready:
                os.read(self.wakeup, 4096)
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == leader:
                    code = os.waitstatus_to_exitcode(ended[1])
                    return (code if code >= 0 else 128 - code), None
            now = time.monotonic()
            used = {"time": now - deadline, "output": output.size - self.settings["output_bytes"]}
            if now - counted > TICK_S:
                counted, memory = now, self.processes()
                used["processes"] = len(memory) - self.settings["processes"]
                used["memory"] = sum(memory.values()) - self.settings["memory_bytes"]
            if now - weighed > DISK_TICK_S:
                used["disk"] = self.disk_used() - self.settings["disk_bytes"]
                weighed = time.monotonic()
            if limit := next((name for name, excess in used.items() if excess > 0), None):
                return 128 + signal.SIGKILL, limit

    def end_everything(self, leader: int) -> None:
        """Orphans are adopted by this process, so on Linux no child left means no descendant left."""
        while True:
            try:
                while os.waitpid(-1, os.WNOHANG)[0]:
                    pass
            except ChildProcessError:
                if LINUX or not self.processes():
                    return
            if os.getpid() == 1:
                kill(-1)  # everything in this sandbox's own process namespace, at once
            else:
                kill(-leader)
                for pid in self.processes():
                    kill(pid)
            time.sleep(0.001)

    def processes(self) -> dict[int, int]:
        """The memory of each process that a command started."""
        return descendants() if LINUX else marked(f"TMPDIR={self.settings['env']['TMPDIR']} ")

    def disk_used(self) -> int:
        size, folders = 0, [self.settings["workspace"], self.settings["env"]["TMPDIR"]]
        while folders:
            try:
                for entry in os.scandir(folders.pop()):
                    size += max(4096, entry.stat(follow_symlinks=False).st_blocks * 512)
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
            except OSError:
                continue
        return size


class Output:
    """The two ends of what a command printed."""

    def __init__(self, keep: int) -> None:
        self.keep, self.size, self.head, self.tail = keep, 0, b"", b""

    def read(self, reader: int) -> None:
        chunk = os.read(reader, 65536)
        self.size += len(chunk)
        room = self.keep - len(self.head)
        self.head += chunk[:room]
        self.tail = (self.tail + chunk[room:])[-self.keep :]

    def kept(self) -> bytes:
        return self.head + (b"\n[...]\n" if self.size > 2 * self.keep else b"") + self.tail


def kill(pid: int) -> None:
    try:  # noqa: SIM105 - contextlib is slow to import
        os.kill(pid, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        pass


def descendants() -> dict[int, int]:
    children: dict[int, list[tuple[int, int]]] = {}
    for name in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{name}/stat", "rb", buffering=0) as stat:
                fields = stat.read().rpartition(b")")[2].split()
            memory = int(fields[21]) * resource.getpagesize()
            children.setdefault(int(fields[1]), []).append((int(name), memory))
        except (OSError, IndexError):
            continue
    found, parents = {}, [os.getpid()]
    while parents:
        for pid, memory in children.pop(parents.pop(), []):
            found[pid] = memory
            parents.append(pid)
    return found


def marked(mark: str) -> dict[int, int]:
    """macOS has no way to adopt orphans, so they are known by their environment."""
    with os.popen("/bin/ps -xEww -o pid=,rss=,command=") as listing:
        rows = [line.split(None, 2) for line in listing if mark in line.replace("\n", " ")]
    return {int(row[0]): int(row[1]) * 1024 for row in rows}


if __name__ == "__main__":
    try:
        Warden(int(sys.argv[1])).serve()
    except (EOFError, ConnectionError):
        os._exit(0)
