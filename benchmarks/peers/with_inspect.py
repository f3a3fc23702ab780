"""The workload through Inspect AI, unconfined and with its logging at its quickest: URL TRIALS JOBS."""

import sys
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import get_model
from inspect_ai.scorer import Score, mean, scorer
from inspect_ai.solver import generate, solver, use_tools
from inspect_ai.tool import bash
from inspect_ai.util import sandbox

COMMIT = "git init -q; git add .; git -c user.name=b -c user.email=b@example.invalid commit -qm start"


@solver
def committed():
    async def commit(state, _):
        await sandbox().exec(["sh", "-c", COMMIT])
        return state

    return commit


@scorer(metrics=[mean()])
def has_the_fix():
    async def look(*_):
        return Score(value=int((await sandbox().exec(["grep", "-q", "FIXED", "calc.py"])).success))

    return look


url, trials, jobs = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
project = {file.name: str(file.resolve()) for file in Path("project").iterdir()}
samples = [Sample("calc.py has a bug. Fix it.", files=project) for _ in range(trials)]
(log,) = inspect_ai.eval(
    inspect_ai.Task(
        samples, solver=[committed(), use_tools(bash()), generate()], scorer=has_the_fix(), sandbox="local"
    ),
    model=get_model("openai-api/scripted/scripted", base_url=f"{url}/v1", api_key="none"),
    **dict.fromkeys(("max_samples", "max_connections", "max_subprocesses"), jobs),
    **dict.fromkeys(("log_realtime", "log_model_api", "score_display", "ctl_server"), False),
    display="none",
    log_buffer=1000,
    log_header_only=True,
)
sys.exit(log.status != "success" or log.results.scores[0].metrics["mean"].value != 1)
