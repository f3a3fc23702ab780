"""What a sandbox lets in, whichever back end enforces it."""

import os
import shlex
import shutil
import site
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from agentbench.errors import UsageError

MIB = 2**20
LIMITS = {
    "output_bytes": 32 * MIB,
    "kept_bytes": 32 * 1024,
    "memory_bytes": 4096 * MIB,
    "file_bytes": 256 * MIB,
    "disk_bytes": 2048 * MIB,
    "processes": 256,
}

SYSTEM = "/usr /bin /sbin /lib /lib32 /lib64 /libx32 /nix/store".split()  # noqa: SIM905
# The rest of /etc can hold secrets, which root could read.
SETTINGS = [
    "alternatives",
    "ld.so.cache",
    "ld.so.conf",
    "ld.so.conf.d",
    "passwd",
    "group",
    "nsswitch.conf",
    "hosts",
    "localtime",
    "mime.types",
    "os-release",
    "protocols",
    "services",
    "ssl/certs",
    "ssl/openssl.cnf",
]
MACOS = "/System /Library/Developer /Library/Frameworks /Applications/Xcode.app /opt/homebrew /private/var/select"
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
SHELL = "/bin/bash" if os.path.exists("/bin/bash") else "/bin/sh"

HOW_TO_GET = {
    "bun": "Install it with `npm install -g bun` or `micromamba install -c conda-forge bun`",
    "opencode": "Install it with `npm install -g opencode-ai`",
    "rg": "Install ripgrep",
    "mini": "Install it with `pipx install mini-swe-agent`",
}


@dataclass(frozen=True)
class Toolchain:
    """What a suite or an agent needs beyond the system's own programs."""

    python: str | None = None
    programs: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    endpoint: bool = False
    """Whether one port on loopback, which agentbench serves, can be reached."""

    @property
    def interpreter(self) -> str:
        return self.python or sys.executable

    def locate(self) -> dict[str, Path]:
        found = {}
        for name in ("git", *self.programs):
            if "/" in name or not (path := shutil.which(name)):
                fix = HOW_TO_GET.get(name, "Install it")
                raise UsageError(f"{name} is needed, and is not on the PATH. {fix}, then run this again.")
            found[name] = Path(path).absolute()
        return found

    def readable(self) -> list[Path]:
        paths = [*map(Path, SYSTEM), *(Path("/etc", name) for name in SETTINGS)]
        if sys.platform == "darwin":
            paths += map(Path, MACOS.split())
        # The warden runs on agentbench's own interpreter.
        for python in {sys.executable, self.interpreter}:
            paths += _installation(Path(python))
        if not self.python and site.getusersitepackages() in sys.path:
            paths.append(Path(site.getusersitepackages()))
        for program in (*self.locate().values(), *map(Path, self.files)):
            paths += _installation(program)
        return sorted({path for path in paths if path.exists()}, key=lambda path: (len(path.parts), path))

    def write_launchers(self, folder: Path) -> None:
        """Put each program on the sandbox's PATH without the rest of the user's."""
        python = shlex.quote(self.interpreter)
        for name, command in (("python", python), ("python3", python), ("pytest", f"{python} -m pytest")):
            (folder / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
            (folder / name).chmod(0o755)
        for name, path in self.locate().items():
            if not (folder / name).exists():
                (folder / name).symlink_to(path)

    def environment(self, workspace: str, tmp: str, launchers: str) -> dict[str, str]:
        own = [os.path.dirname(self.python)] if self.python else []
        env = {
            "PATH": ":".join([launchers, *own, SYSTEM_PATH]),
            "HOME": tmp,
            "TMPDIR": tmp,
            "LC_CTYPE": "C.UTF-8",
            "TZ": "UTC",
            "TERM": "dumb",
            "NO_COLOR": "1",
            "PYTHONPATH": f"{workspace}:{workspace}/src",
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONHASHSEED": "0",
            "PYTHONUSERBASE": site.getuserbase(),
            # Banners and long tracebacks cost prompt tokens. The fixture's own options still apply.
            "PYTEST_ADDOPTS": "--no-header --tb=short",
            "COLUMNS": "160",
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_EDITOR": "true",
            "GIT_PAGER": "cat",
        }
        if not self.python:
            # Plugins that happen to be installed beside agentbench must not change a score.
            env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        for role in ("AUTHOR", "COMMITTER"):
            env[f"GIT_{role}_NAME"] = "Developer"
            env[f"GIT_{role}_EMAIL"] = "developer@example.invalid"
            env[f"GIT_{role}_DATE"] = "2024-01-01T00:00:00Z"
        return env


def _installation(program: Path) -> Iterator[Path]:
    """The program and the libraries installed with it, through each link and interpreter. Nothing is run."""
    for _ in range(16):
        yield program
        prefix = program.parent.parent
        if "node_modules" in program.parts:
            yield Path(*program.parts[: program.parts.index("node_modules") + 1])
        elif program.parent.name == "bin" and prefix not in (Path.home(), *Path.home().parents):
            yield from (prefix / name for name in ("bin", "lib", "lib64", "libexec", "pyvenv.cfg", "Python"))
            yield prefix / "share" / "git-core"
            if (settings := prefix / "pyvenv.cfg").exists():
                lines = (line.partition("=") for line in settings.read_text(errors="replace").splitlines())
                for home in (Path(value.strip()) for key, _, value in lines if key.strip() == "home"):
                    if not (home.parent / "pyvenv.cfg").exists():
                        yield from _installation(home / "python3")
        if program.is_symlink():
            program = Path(os.path.normpath(program.parent / program.readlink()))
        elif (words := shebang(program)) and words[0].startswith("/") and shutil.which(words[0]):
            program = Path(words[0])
        else:
            return


def shebang(script: Path) -> list[str]:
    """The interpreter that a script's first line names, and its arguments."""
    if not (script.is_file() and os.access(script, os.R_OK)):
        return []
    with script.open("rb") as file:
        line = file.readline(512)
    return os.fsdecode(line[2:]).split() if line.startswith(b"#!") and b"\0" not in line else []


@dataclass
class Policy:
    """One cell's view of the machine."""

    workspace: Path
    tmp: Path
    launchers: Path
    toolchain: Toolchain
    readable: list[Path]
    hidden: list[Path]
    """Real paths that stay out of sight even inside a readable folder."""
    port: int | None = None

    def hidden_in(self, folder: Path) -> list[Path]:
        inside = [path for path in self.hidden if folder in path.parents]
        return [path for path in inside if not any(other in path.parents for other in inside)]


@dataclass
class Launch:
    """How a back end has the warden started and its commands confined."""

    workspace: str
    tmp: str
    launchers: str
    wrapper: list[str] = field(default_factory=list)
    warden_folder: str = os.path.dirname(__file__)
    prefix: list[str] = field(default_factory=list)
    sealed: list[str] = field(default_factory=list)
    """Mounts that the warden makes read-only before it drops its privileges."""
    ruleset: int | None = None
    filter: bytes = b""
    command_filter: bytes = b""

    @classmethod
    def in_place(cls, policy: Policy) -> "Launch":
        return cls(str(policy.workspace), str(policy.tmp), str(policy.launchers))
