"""Where, and with what, a run was made."""

import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

import psutil

from agentbench.errors import UsageError
from agentbench.records.run import Checkout, Gpu, Machine, Provenance
from agentbench.version import __version__

_CREDENTIAL = re.compile(r"KEY|TOKEN|SECRET|PASSW|PASS$|_PWD|CREDENTIAL|AUTH|SESSION|COOKIE|PRIVATE", re.IGNORECASE)
_URL_SECRETS = re.compile(r"(?<=://)[^/\s]*@|(?<=[?&])[^&\s=]+=[^&\s]*")


def provenance(capture: list[str]) -> Provenance:
    for name in filter(_CREDENTIAL.search, capture):
        raise UsageError(f"--capture-env refuses {name}, which looks like a credential. Leave it out.")
    return Provenance(
        machine=this_machine(),
        versions={"agentbench": __version__, "python": platform.python_version()},
        git=_checkout(),
        environment={name: _URL_SECRETS.sub("", os.environ[name]) for name in capture if name in os.environ},
    )


def this_machine() -> Machine:
    system = os.uname()
    memory = psutil.virtual_memory().total
    if sys.platform == "darwin":
        cpu = _ask("sysctl", "-n", "machdep.cpu.brand_string")
        # Apple's GPUs have no memory of their own.
        gpus = [Gpu(name="its own GPU with shared memory")] if cpu.startswith("Apple") else []
    else:
        named = re.search(r"^(?:model name|Model|Hardware)\s*: (.+)", _read(Path("/proc/cpuinfo")), re.MULTILINE)
        cpu, gpus = named[1] if named else "", _nvidia() + _amd()
    return Machine(
        os=f"{system.sysname} {system.release} {system.machine}",
        cpu=" ".join(cpu.split()) or system.machine,
        cores=psutil.cpu_count(logical=False),
        threads=os.cpu_count(),
        memory_bytes=memory,
        gpus=gpus,
    )


def _nvidia() -> list[Gpu]:
    listing = _ask("nvidia-smi", "--query-gpu=name,memory.total", "--format=csv,noheader,nounits")
    cards = re.findall(r"^(.+), (\d+|\[N/A\])$", listing, re.MULTILINE)
    return [Gpu(name=name, memory_bytes=int(size) * 2**20 if size.isdigit() else None) for name, size in cards]


def _amd() -> list[Gpu]:
    sizes = sorted(Path("/sys/class/drm").glob("card[0-9]/device/mem_info_vram_total"))
    return [
        Gpu(name=_read(size.with_name("product_name")) or "AMD GPU", memory_bytes=int(_read(size) or 0))
        for size in sizes
    ]


def _checkout() -> Checkout | None:
    status = _ask(
        "git",
        "--no-optional-locks",
        "-c",
        "core.fsmonitor=false",
        "status",
        "--porcelain=v2",
        "--branch",
        "-uno",
    )
    commit = re.search(r"^# branch\.oid (\w+)$", status, re.MULTILINE)
    return commit and Checkout(commit=commit[1], dirty=any(not line.startswith("#") for line in status.split("\n")))


def _read(path: Path) -> str:
    return path.read_text(errors="replace").strip() if os.access(path, os.R_OK) else ""


def _ask(*command: str) -> str:
    """A program's output, or nothing where it is missing or fails."""
    if not shutil.which(command[0]):
        return ""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=10)
    except subprocess.TimeoutExpired:
        return ""
    return "" if done.returncode else done.stdout.decode(errors="replace").strip()
