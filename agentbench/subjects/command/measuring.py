"""One run of a command: its folder, its variables, the clock, the evaluator and what it leaves."""

import contextlib
import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from pydantic_core import to_json

from agentbench.records.command import SCHEMA_VERSION, Command, CommandRun, Emitted, Evaluation
from agentbench.records.trial import Attempt
from agentbench.subjects.assignment import Assignment
from agentbench.subjects.command import watching
from agentbench.subjects.command.emitted import Reader
from agentbench.subjects.command.folders import empty_folder, new_file, own_folder, remove, stays_in, write
from agentbench.subjects.command.shell import Shell, size_of, tail
from agentbench.subjects.command.sitting import Sitting, sitting_of
from agentbench.subjects.sampler import Sample, Sampler

MOST_OUTPUT_BYTES = 64 * 2**20
MOST_STORED_SAMPLES = 2000
TAKE_NO_FOLDER = ("echo", "printf", "test", "[", "exit", "fi", "done", "esac", "}")
_QUOTED = re.compile(r""""(?:\\.|[^"\\])*"|'[^']*'""")


def run_command(assignment: Assignment, attempt: Attempt) -> None:
    assert assignment.subject.command and assignment.folder
    sitting = sitting_of(assignment.folder)
    with sitting.turn:
        _run_once(assignment.subject.command, sitting, assignment, attempt)


def _run_once(command: Command, sitting: Sitting, assignment: Assignment, attempt: Attempt) -> None:
    memo = assignment.memo
    memo["ready"] = shell, parent = memo.get("ready") or _get_ready(command, sitting, assignment)
    run = _Run(command, sitting, shell, parent, assignment.repeat)
    facts, output, samples = run.measure()
    if assignment.repeat == assignment.limits.runs:
        # A resume may redo this run before others, which then get a set-up of their own.
        memo.clear()
        facts.notes += sitting.leave("variant", command, shell.cancel)
    attempt.duration_s = facts.duration_s
    attempt.stop = "timeout" if facts.timed_out else "finished"
    attempt.metrics |= facts.reported
    for name, usage in facts.processes.items():
        attempt.metrics |= {f"{name}.cpu_percent": usage.cpu_percent, f"{name}.memory_mb": usage.memory_mb}
    attempt.trace.data |= {"run": facts.model_dump(), "output": output} | ({"samples": samples} if samples else {})
    (run.folder / "INCOMPLETE").unlink(missing_ok=True)


def _get_ready(command: Command, sitting: Sitting, assignment: Assignment) -> tuple[Shell, Path]:
    """Sets a variant up and warms it up. Gives its shell, and the folder for its runs."""
    assert assignment.folder
    root = assignment.folder.absolute()
    home = own_folder(root, *command.place)
    shell = Shell(command.cwd, sitting.env, assignment.deadline.cancel, command.timeout)
    shell = _with(shell, {"BENCH_RUNS": assignment.limits.runs})
    sitting.enter("experiment", command, shell, root)
    shell = _with(shell, command.env | ({"BENCH_VARIANT": command.variant} if command.variant else {}))
    sitting.enter("variant", command, shell, home)
    for number in range(1, command.warmup + 1):
        _Run(command, sitting, _with(shell, {"BENCH_WARMUP": 1}), own_folder(home, "warmup"), number).warm_up()
    parent = own_folder(home, "runs")
    _recall_units(parent, assignment.repeat, sitting)
    return shell, parent


class _Run:
    def __init__(self, command: Command, sitting: Sitting, shell: Shell, parent: Path, number: int) -> None:
        self.command, self.sitting = command, sitting
        self.folder = folder = empty_folder(parent / str(number))
        os.mkdir(f"{folder}/artifacts")
        variables = {
            "BENCH_RUN_DIR": folder,
            "BENCH_RESULT_JSON": f"{folder}/result.json",
            "BENCH_METRICS": f"{folder}/metrics.jsonl",
            "BENCH_ARTIFACTS": f"{folder}/artifacts",
            "BENCH_RUN_NUMBER": number,
        }
        self.shell = _with(shell, variables)

    def warm_up(self) -> None:
        self.sitting.enter("run", self.command, self.shell, self.folder)
        with new_file(self._beside("log")) as log:
            self.shell.run(self.command.line, log, log, tick=lambda: _cut(log))
            _cut(log)
        self.sitting.leave("run", self.command, self.shell.cancel)

    def measure(self) -> tuple[CommandRun, str, dict[str, list[Sample]]]:
        """The facts, the end of the output, and the samples of watched processes."""
        write(self.folder / "INCOMPLETE", b"")
        self.sitting.enter("run", self.command, self.shell, self.folder)
        try:
            with new_file(self._beside("stdout")) as out, new_file(self._beside("stderr")) as err:
                facts, samples = self._time(out, err)
                self._judge(facts)
                output = self._keep_output(facts, out, err)
        except OSError:
            self.sitting.leave("run", self.command, self.shell.cancel)
            raise
        facts.notes += self.sitting.leave("run", self.command, self.shell.cancel)
        return facts, output, samples

    def _time(self, out: BinaryIO, err: BinaryIO) -> tuple[CommandRun, dict[str, list[Sample]]]:
        command, known = self.command, self.sitting.processes
        known |= {each.name: watching.find(each, known.get(each.name)) for each in command.watched}
        processes = {name: process for name, process in known.items() if process}
        # An evaluator may need all of the output, so then it is cut only afterwards.
        tick = None if command.evaluate else lambda: _cut(out, err)
        with Sampler(processes, command.metrics_interval_ms / 1000) as sampler:
            ended = self.shell.run(command.line, out, err, tick=tick)
            sampler.sample()
        facts = CommandRun(
            started=ended.started,
            duration_s=ended.duration_s,
            exit_code=ended.code,
            expect_exit=command.expect_exit,
            timed_out=ended.timed_out,
            stdout_bytes=_written(out),
            stderr_bytes=_written(err),
            emitted=Emitted(),
            require=command.require,
        )
        samples = {name: each for name, each in sampler.since(0).items() if each}
        for name, each in samples.items():
            facts.processes[name] = watching.usage_of(processes[name].pid, sampler.first[name], each)
            write(self._beside(f"{name}.metrics"), watching.as_lines(each))
        facts.notes += [
            f"The watched process `{name}` ended, so its CPU and memory are missing"
            for name in known
            if name in sampler.ended or name not in processes
        ]
        return facts, {name: each[:: 1 + len(each) // MOST_STORED_SAMPLES] for name, each in samples.items()}

    def _judge(self, facts: CommandRun) -> None:
        reader = Reader(self.folder, self.sitting.units)
        facts.emitted = reader.read("result.json", "metrics.jsonl")
        if self.command.evaluate and facts.exited_as_expected:
            facts.evaluation = self._evaluate(self.command.evaluate, facts.exit_code)
        facts.missing_artifacts = [
            path
            for path in self.command.require_artifacts
            if not any(
                stays_in(self.folder, place) and os.path.exists(self.folder / place)
                for place in (path, f"artifacts/{path}")
            )
        ]
        normalised = {"schema_version": SCHEMA_VERSION, **facts.emitted.model_dump(), "source": reader.source}
        write(self.folder / "metrics.json", to_json(normalised, indent=2, inf_nan_mode="null") + b"\n")

    def _evaluate(self, line: str, exit_code: int) -> Evaluation:
        folder, result, events = self.folder, "evaluation.json", "evaluation.jsonl"
        # The command must not have written its own evaluation.
        remove(folder / result)
        remove(folder / events)
        variables = {
            "BENCH_RESULT_JSON": folder / result,
            "BENCH_METRICS": folder / events,
            "BENCH_EXIT_CODE": exit_code,
            "BENCH_STDOUT": self._beside("stdout"),
            "BENCH_STDERR": self._beside("stderr"),
        }
        with new_file(folder / "evaluator.stdout") as out, new_file(folder / "evaluator.stderr") as err:
            ended = _with(self.shell, variables).run(
                _given_folder(line), out, err, [str(folder)], lambda: _cut(out, err)
            )
            _cut(out, err)
        found = Reader(folder, self.sitting.units).read(result, events)
        return Evaluation(**dict(found), exit_code=ended.code, timed_out=ended.timed_out)

    def _keep_output(self, facts: CommandRun, out: BinaryIO, err: BinaryIO) -> str:
        if max(facts.stdout_bytes, facts.stderr_bytes) > MOST_OUTPUT_BYTES:
            _cut(out, err)
            facts.notes.append(f"Only the first {MOST_OUTPUT_BYTES // 2**20} MiB of each stream of output are kept")
        streams = [each for each in (out, err) if size_of(each)]
        with new_file(self._beside("log")) as log:
            for stream in streams:
                # Opened anew, since a process left in the background still writes at the shared offset.
                with open(stream.name, "rb") as source:
                    shutil.copyfileobj(source, log)
        return "".join(map(tail, streams))

    def _beside(self, ending: str) -> Path:
        return self.folder.with_suffix(f".{ending}")


def _with(shell: Shell, variables: Mapping[str, object]) -> Shell:
    return replace(shell, env=shell.env | {name.encode(): os.fsencode(str(each)) for name, each in variables.items()})


def _given_folder(line: str) -> str:
    """A program gets the run's folder as its last argument. A line of shell finds it in `$1`."""
    expanded = _QUOTED.sub(lambda found: found[0] if found[0][0] == '"' else "_", line)
    last_command = re.split(r"[;|\n]|&&", _QUOTED.sub("_", line.strip()))[-1].split()
    is_shell = re.search(r"\$\{?[1@*]", expanded) or not last_command or last_command[0] in TAKE_NO_FOLDER
    return line if is_shell else f'{line.rstrip()} "$1"'


def _cut(*files: BinaryIO) -> None:
    """The writer goes on undisturbed past the end, which leaves a hole that takes no room."""
    for file in files:
        if size_of(file) > MOST_OUTPUT_BYTES:
            os.ftruncate(file.fileno(), MOST_OUTPUT_BYTES)


def _written(file: BinaryIO) -> int:
    return max(size_of(file), os.lseek(file.fileno(), 0, os.SEEK_CUR))


def _recall_units(parent: Path, repeat: int, sitting: Sitting) -> None:
    """After a resume, a metric is still held to the unit that it had before."""
    for number in range(1, repeat):
        with contextlib.suppress(OSError):
            Reader(parent / str(number), sitting.units).read("result.json", "metrics.jsonl")
            Reader(parent / str(number), sitting.units).read("evaluation.json", "evaluation.jsonl")
