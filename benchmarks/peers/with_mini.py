"""The workload through mini-swe-agent's own loop, with no sandbox and nothing stored: URL TRIALS JOBS."""

import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

# It and litellm read these as they are imported. They keep both off the network.
os.environ |= {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "LITELLM_MODE": "PRODUCTION", "MSWEA_SILENT_STARTUP": "1"}

import litellm
from minisweagent.agents.default import DefaultAgent
from minisweagent.config import get_config_from_spec
from minisweagent.environments.local import LocalEnvironment
from minisweagent.models.litellm_model import LitellmModel

COMMIT = "git init -q; git add .; git -c user.name=b -c user.email=b@example.invalid commit -qm start"
NAME = "openai/scripted"

url, trials, jobs = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
# With a price, it is spared a slow search for one after every reply.
prices = {f"{kind}_cost_per_token": 1e-9 for kind in ("input", "output")}
prices |= {f"cache_{kind}_input_token_cost": 1e-9 for kind in ("read", "creation")}
litellm.register_model({NAME: {"litellm_provider": "openai", "mode": "chat", **prices}})
settings = get_config_from_spec("mini.yaml")
settings["model"]["model_kwargs"] |= {"api_base": f"{url}/v1", "api_key": "none"}
model = LitellmModel(model_name=NAME, cost_tracking="ignore_errors", **settings["model"])


def solved(_):
    with tempfile.TemporaryDirectory() as parent:
        folder = shutil.copytree("project", f"{parent}/project")
        subprocess.run(COMMIT, shell=True, cwd=folder, check=True)
        shell = LocalEnvironment(cwd=folder, **settings["environment"])
        DefaultAgent(model, shell, **settings["agent"]).run("calc.py has a bug. Fix it.")
        return not subprocess.call(["grep", "-q", "FIXED", "calc.py"], cwd=folder)


with ThreadPoolExecutor(jobs) as threads:
    sys.exit(not all(threads.map(solved, range(trials))))
