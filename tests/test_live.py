"""A real Ollama with a real, very small model. scripts/live-server.sh starts it."""

import os

import httpx
import pytest
from conftest import codes, require

pytestmark = pytest.mark.live


@pytest.fixture
def url():
    require(os.environ.get("AGENTBENCH_LIVE_URL"), "a real Ollama: see scripts/live-server.sh")
    return os.environ["AGENTBENCH_LIVE_URL"]


# One test, since tests run side by side and these would reload the model under one another.
def test_a_real_model_is_loaded_measured_graded_and_unloaded(cli, url):
    def run(*arguments):
        return cli("--base-url", url, "--runs", 1, "--max-tokens", 48, "--max-turns", 3, "--json", *arguments).json

    report = run("--models", "live-tools:135m,live-plain:135m", "--tasks", "3")
    tools, plain = report["results"]
    assert (tools["trials"], tools["errors"], tools["context"], tools["serving"]["model"]["quantisation"]) == (
        1,
        0,
        8192,
        "Q8_0",
    )
    assert "context_capped" in codes(tools)
    assert report["trials"][0]["metrics"]["prompt_tokens"] > 400, "the tools reached the prompt"
    assert report["trials"][0]["metrics"]["first_token_s"] > 0
    assert (plain["trials"], plain["score"], codes(plain)) == (0, None, ["tools_unsupported"])
    assert httpx.get(f"{url}/api/ps", trust_env=False).json()["models"] == []

    (cramped,) = run("--models", "live-tools:135m", "--tasks", "3", "--context", 256)["trials"]
    assert cramped["stop"] == "context_full"

    (embedding,) = run("--models", "live-tools:135m", "--suite", "embed", "--context", 2048)["results"]
    assert (embedding["errors"], embedding["trials"]) == (0, embedding["max_score"])
