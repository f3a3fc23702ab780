"""The processes that are sampled while a command runs."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from statistics import fmean

import psutil

from agentbench.errors import UsageError
from agentbench.records.command import LABEL, Usage, Watched
from agentbench.subjects.sampler import Sample, listener_on


def watched(pids: Iterable[str], ports: Iterable[str]) -> list[Watched]:
    """From the values of --pid and --port."""
    asked = [_parse("--pid", text) for text in pids] + [_parse("--port", text) for text in ports]
    names = [name for name, _, _ in asked if name]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise UsageError(f"Two watched processes are named `{twice}`. Give each a name of its own.")
    found = []
    for name, process, port in asked:
        try:
            if not name:
                stem = re.sub(r"[^A-Za-z0-9_.-]+", "-", process.name())[:80].strip(".-") or f"process-{process.pid}"
                numbered = (f"{stem}-{number}" for number in range(2, len(asked) + 2))
                names.append(name := next(each for each in (stem, *numbered) if each not in names))
            process.memory_info()
            found.append(Watched(name=name, pid=process.pid, port=port, created=process.create_time()))
        except psutil.Error:
            raise UsageError(
                f"Process {process.pid} has ended, or you may not look at it. Check whose it is."
            ) from None
    return found


def _parse(option: str, text: str) -> tuple[str, psutil.Process, int | None]:
    name, _, digits = text.strip().rpartition(":")
    if not re.fullmatch(r"[1-9][0-9]{0,8}", digits) or (name and not LABEL.fullmatch(name)):
        raise UsageError(
            f"Can't read {option} {text[:60]!r}. Give a number, or NAME:NUMBER with letters, digits, `.`, `_` and `-`."
        )
    number = int(digits)
    if option == "--port":
        if process := listener_on(number):
            return name, process, number
        raise UsageError(f"No process that you may see is listening on port {number}. Start it first, or use --pid.")
    try:
        return name, psutil.Process(number), None
    except psutil.Error:
        raise UsageError(f"There is no process {number}. Start it first, and give --pid its id.") from None


def find(target: Watched, last: psutil.Process | None) -> psutil.Process | None:
    """The same process as before. For a port, a server that was restarted will do."""
    try:
        process = last or psutil.Process(target.pid)
        # Creation times shift a little when the clock is set.
        same = process.is_running() if last else abs(process.create_time() - target.created) < 2
        if same and process.status() != psutil.STATUS_ZOMBIE:
            return process
    except psutil.Error:
        pass
    return listener_on(target.port) if target.port else None


def usage_of(pid: int, first: Sample, samples: Sequence[Sample]) -> Usage:
    """CPU use is weighted by time, since the last sample of a run covers more or less than the others."""
    spans = [max(now.time - then.time, 1e-6) for then, now in zip([first, *samples], samples, strict=False)]
    return Usage(
        pid=pid,
        seconds=sum(spans),
        cpu_percent=round(fmean([each.cpu_percent for each in samples], spans), 2),
        memory_mb=round(fmean(each.memory_mb for each in samples), 2),
        initial_memory_mb=first.memory_mb,
    )


def as_lines(samples: Iterable[Sample]) -> bytes:
    return "".join(
        f"{local_time(each.time)} cpu:{each.cpu_percent} mem:{each.memory_mb}\n" for each in samples
    ).encode()


def local_time(time: float) -> str:
    return datetime.fromtimestamp(time).isoformat(timespec="milliseconds")
