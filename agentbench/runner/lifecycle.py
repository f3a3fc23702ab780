"""Loads a model, says what was really loaded, and unloads it."""

import contextlib
import hashlib
import os
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from agentbench.records.run import Config, Machine
from agentbench.records.subject import Serving
from agentbench.runner.events import Listener, Loaded, Loading, Note
from agentbench.runner.roster import Contact
from agentbench.servers.deadline import Deadline
from agentbench.servers.exchange import Request
from agentbench.servers.faults import Fault, Kind
from agentbench.servers.openai import OpenAI
from agentbench.servers.server import LOAD_S, Server
from agentbench.subjects.sampler import listener_on

UNLOAD_S, HURRIED_UNLOAD_S = 60, 0.3
TUNNELS = ("ssh", "sshd", "sshd-session", "autossh", "socat", "kubectl", "cloudflared", "tailscaled", "code")


class Host:
    """A target for the length of a run."""

    def __init__(self, contact: Contact, config: Config, machine: Machine, emit: Listener) -> None:
        self.contact, self._config, self._emit = contact, config, emit
        self.slots = threading.Semaphore(config.jobs)
        self.process: psutil.Process | None = None
        """The server's own, where it runs on this machine."""
        self.hardware = contact.target.box.hardware or _unnamed(contact)
        self._users_own: list[str] | None = None
        self._lock = threading.Lock()
        if contact.server and contact.address.loopback and not contact.target.vendor:
            process = listener_on(contact.address.port)
            # A port on loopback may be the near end of a tunnel to another machine.
            if process is None or _name_of(process) not in TUNNELS:
                self.process, self.hardware = process, contact.target.box.hardware or machine.label

    def introduce(self, serving: Serving) -> None:
        """Note what is known of a model's server before anything is loaded."""
        serving.problem = None
        serving.hardware = "a hosted service" if serving.model.remote else self.hardware
        if server := self.contact.server:
            serving.server, serving.tools_advice = server.kind, server.tools_advice

    @contextlib.contextmanager
    def loaded(self, serving: Serving, request: Request, cancel: threading.Event) -> Iterator[Server]:
        """Warm the model up with the very options of `request`. Raises a Fault if it can't be."""
        server, name = self.contact.server, serving.model.name
        if server is None or self.contact.problem:
            raise Fault(Kind.SETUP, self.contact.problem or "")
        deadline = Deadline(LOAD_S, cancel)
        users_own = server.retrying(lambda: self._make_room(server, deadline), deadline)
        # The server may since have evicted a model that the user had loaded.
        stays = name in users_own and name in server.retrying(server.resident, deadline)
        serving.server_version = server.retrying(server.version, deadline)
        self._emit(Loading(request.model))
        try:
            started = time.monotonic()
            server.warm_up(serving, request, deadline)
            serving.load_s = time.monotonic() - started
            serving.beside = [other for other in server.retrying(server.resident, deadline) if other != name]
            self._emit(Loaded(request.model, serving))
            if (alias := server.answers_as.get(request.model, name)) != name and server.kind == OpenAI.kind:
                self._emit(Note(f"The server answers for {name} as {alias}. Make sure that they are one model."))
            yield server
        finally:
            serving.refused_settings = sorted(server.refused_settings[request.model])
            if not self._config.keep_loaded:
                hurried = cancel.is_set() or self.contact.problem
                with contextlib.suppress(Fault), server.well_formed():
                    server.release(name, stays, Deadline(HURRIED_UNLOAD_S if hurried else UNLOAD_S))

    def _make_room(self, server: Server, deadline: Deadline) -> list[str]:
        """The models that the user had loaded, and that stay."""
        with self._lock:
            if self._users_own is None:
                names = server.resident()
                if names and self._config.unload_others:
                    self._emit(Note(f"Unloading {', '.join(names)}."))
                    while names:
                        server.unload(names.pop(), deadline)
                elif names:
                    self._emit(
                        Note(f"Already loaded, and left so: {', '.join(names)}. --unload-others frees that memory.")
                    )
                self._users_own = names
            return self._users_own


def _name_of(process: psutil.Process) -> str:
    try:
        return process.name()
    except psutil.Error:
        return ""


def _unnamed(contact: Contact) -> str:
    """Tells other machines apart in a published table, by a mark that doesn't give their address away."""
    where = contact.target.url if contact.address.loopback else contact.address.host
    mark = hashlib.sha256(os.fsencode(f"{os.uname().nodename} {Path.home()} {where}")).hexdigest()[:4]
    return f"remote machine {mark}"
