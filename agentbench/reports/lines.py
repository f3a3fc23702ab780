"""A run's progress as plain lines."""

from agentbench.checks.valid_run import standing
from agentbench.records.trial import Trial
from agentbench.reports.text import duration, one_line, points
from agentbench.runner.events import Began, Event, Loaded, Loading, Note, TrialEnded


def outcome(trial: Trial) -> str:
    """How a trial ended, in a few words."""
    if trial.status != "graded":
        return trial.status
    if trial.kind == "recording":
        return "replayed"
    if trial.kind == "command":
        return standing(trial).status
    return ("solved" if trial.solved else "not solved") + (f", {trial.stop}" if trial.stop != "finished" else "")


def line_for(event: Event) -> str | None:
    match event:
        case Note():
            line = event.text
        case Began():
            line = f"Run {event.run_id}"
        case Loading():
            line = f"Loading {event.model} ..."
        case Loaded():
            context = f", with a context of {event.serving.context}" if event.serving.context else ""
            line = f"Loaded {event.model} in {duration(event.serving.load_s)}{context}. That time is not counted."
        case TrialEnded(trial=trial):
            earned = "" if trial.kind == "command" else f"{points(trial.score, event.max_score)} "
            result = f"error: {trial.error}" if trial.error else earned + outcome(trial)
            what = f"{trial.subject}, {trial.suite} task {trial.task} #{trial.repeat}"
            line = f"{trial.id} {what}: {result} ({duration(trial.duration_s)})"
        case _:
            return None
    return one_line(line)
