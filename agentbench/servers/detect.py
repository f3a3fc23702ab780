"""Tells servers apart by their answers, since ports are shared and some answer any path with 200."""

import os
import re

from agentbench.errors import UsageError
from agentbench.servers.address import OLLAMA_PORT, Address, ollama_url
from agentbench.servers.deadline import Deadline
from agentbench.servers.faults import Fault, Kind, WantsKey
from agentbench.servers.hosted import VENDORS
from agentbench.servers.http import Http, Page
from agentbench.servers.llama_server import LlamaServer
from agentbench.servers.lm_studio import TOKEN_VARIABLE, LmStudio
from agentbench.servers.mlx import Mlx
from agentbench.servers.ollama import Ollama
from agentbench.servers.openai import OpenAI
from agentbench.servers.server import Server
from agentbench.servers.vllm import Vllm

USUAL_PORTS = (OLLAMA_PORT, 1234, 8080, 9931, 8000)
PORTS_VARIABLE = "AGENTBENCH_PORTS"
PROBE_S = 5
_LM_STUDIO_SAYS = re.compile(r"LM ?Studio|Unexpected endpoint or method", re.IGNORECASE)


def usual_urls() -> list[str]:
    """Where to look on this machine. OLLAMA_HOST stands in for Ollama's own port."""
    ports = os.environ.get(PORTS_VARIABLE, ",".join(map(str, USUAL_PORTS))).replace(",", " ").split()
    if not all(port.isdecimal() and len(port) < 6 and 0 < int(port) < 65536 for port in ports):
        raise UsageError(f"{PORTS_VARIABLE} should list ports, like 11434,8080.")
    named = [ollama_url(os.environ["OLLAMA_HOST"])] if os.environ.get("OLLAMA_HOST", "").strip() else []
    local = [f"http://127.0.0.1:{port}" for port in ports if not (named and int(port) == OLLAMA_PORT)]
    return list(dict.fromkeys(named + local))


def connect(address: Address, vendor: str | None = None) -> Server:
    """Raises a Fault if nothing there serves models."""
    if vendor:
        return VENDORS[vendor](Http(address, proxied=not address.loopback))
    http = Http(address)

    def get(path: str) -> Page:
        return http.page(path, deadline=Deadline(PROBE_S))

    listing = get("/v1/models")
    owners = {str(entry.get("owned_by") or "") for entry in _entries(listing, "data")}
    if listing.headers.get("server") == "llama.cpp" or "llamacpp" in owners:
        return LlamaServer(http)
    if "vllm" in owners:
        return Vllm(http)
    root = get("/")
    if root.text.strip() == "Ollama is running" or (
        "version" in get("/api/version").data and "models" in get("/api/tags").data
    ):
        return Ollama(http)
    managed = get("/api/v1/models")
    # Its token goes only to a server that has shown itself to be LM Studio.
    asks_for_token = managed.status in (401, 403) and bool(_LM_STUDIO_SAYS.search(managed.text + root.text))
    if asks_for_token and address.use_key(TOKEN_VARIABLE):
        managed = get("/api/v1/models")
    if any("key" in entry for entry in _entries(managed, "models")) or any(
        "state" in entry for entry in _entries(get("/api/v0/models"), "data")
    ):
        if "Authorization" not in address.headers:
            address.use_key(TOKEN_VARIABLE)
        return LmStudio(http)
    if asks_for_token:
        raise WantsKey(address.url, f"Set {TOKEN_VARIABLE}")
    if isinstance(listing.data.get("data"), list):
        is_mlx = owners <= {""} and (managed.status, managed.text.strip()) == (404, "Not Found")
        return Mlx(http) if is_mlx else OpenAI(http)
    if listing.status in (401, 403):
        raise WantsKey(address.url)
    if listing.status in (429, 503):
        raise http.fault(listing.text, listing.status)
    if isinstance(get("/models").data.get("data"), list):
        server = OpenAI(http)
        server.api = ""
        return server
    raise Fault(Kind.REFUSED, f"{address.url} answers, but lists no models (HTTP {listing.status})")


def _entries(page: Page, key: str) -> list[dict[str, object]]:
    entries = page.data.get(key)
    return [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []
