"""Which servers there are, and which of them has a model."""

import contextlib
import os
import time
from dataclasses import dataclass, field

from agentbench.errors import UsageError, suggest
from agentbench.records.run import Config
from agentbench.records.subject import Box, Model, Target
from agentbench.runner.parallel import in_parallel
from agentbench.runner.targets_file import TargetsFile, find_targets_file
from agentbench.servers.address import Address
from agentbench.servers.detect import connect, usual_urls
from agentbench.servers.faults import Fault, Kind, WantsKey
from agentbench.servers.hosted import VENDORS
from agentbench.servers.server import Server

KEY_VARIABLE = "AGENTBENCH_API_KEY"
STARTING_S = 60
"""How long a server that the user named may take to load its model. One that was only found is not waited for."""


@dataclass
class Contact:
    target: Target
    address: Address
    server: Server | None = None
    problem: str | None = None
    passed_over: bool = False
    """Something serves models there, but wants a key or is still loading."""

    def reach(self, patience_s: float = STARTING_S) -> None:
        if self.target.box.busy:
            self.problem = "its box is marked busy"
            return
        until = time.monotonic() + patience_s
        while not self.server:
            try:
                server = connect(self.address, self.target.vendor)
                server.models  # noqa: B018 - a server counts as reached once it has listed them
                self.server = server
            except Fault as fault:
                busy = fault.kind is Kind.BUSY
                if not (busy and "loading" in fault.detail.lower() and time.monotonic() < until):
                    self.problem = _explained(fault, self.address.url)
                    self.passed_over = busy or isinstance(fault, WantsKey)
                    return
                time.sleep(0.5)

    def find(self, name: str) -> Model | None:
        return self.server.find(name) if self.server else None

    def describe(self, model: Model) -> Model:
        if self.server:
            with contextlib.suppress(Fault), self.server.well_formed():
                return self.server.describe(model)
        return model


@dataclass
class Roster:
    contacts: list[Contact] = field(default_factory=list)
    file: TargetsFile | None = None
    discovered: bool = False

    @classmethod
    def gather(cls, config: Config) -> "Roster":
        """The servers of --base-url, else of the targets file, else those on this machine's usual ports."""
        if config.base_url and config.config:
            raise UsageError("--base-url and --config both name the servers. Give one of them.")
        file = None if config.base_url else find_targets_file(config.config)
        if file:
            contacts = [Contact(target, Address.of(target)) for target in file.resolved()]
        else:
            keyed = len(config.base_url) == 1
            urls = config.base_url or usual_urls()
            contacts = list({each.target.url: each for each in (contact_at(url, keyed) for url in urls)}.values())
        roster = cls(contacts, file, discovered=not (file or config.base_url))
        roster.reach()
        for contact in contacts if config.base_url else []:
            if contact.problem:
                fix = "" if contact.passed_over else "\nStart it, or correct --base-url."
                raise UsageError(f"Can't use the server: {contact.problem.rstrip('.')}.{fix}")
        return roster

    def reach(self) -> None:
        in_parallel(lambda each: each.reach(0 if self.discovered else STARTING_S), self.contacts, threads=32)

    def survey(self) -> list[tuple[Contact, Model]]:
        """Every model on every server, with all that can be learnt without loading it."""
        listed = [(contact, model) for contact in self.contacts if contact.server for model in contact.server.models]
        return in_parallel(lambda pair: (pair[0], pair[0].describe(pair[1])), listed, threads=8)

    def contact(self, target: str | None) -> Contact | None:
        return next((each for each in self.contacts if each.target.name == target), None)

    def hosts_of(self, name: str) -> list[tuple[Contact, Model]]:
        """A name that a local server lists always wins over a vendor's prefix."""
        found = [(each, model) for each in self.contacts if not each.target.vendor and (model := each.find(name))]
        if found:
            return found[:1] if self.discovered else found
        vendor = name.partition("/")[0]
        if "/" in name and vendor in VENDORS:
            contact = self._vendor(vendor, name)
            if model := contact.find(name):
                return [(contact, model)]
            raise self.not_found(name, [contact])
        raise self.not_found(name, self.contacts)

    def not_found(self, name: str, contacts: list[Contact]) -> UsageError:
        servers = [contact.server for contact in contacts if contact.server]
        if not servers:
            return self.nobody()
        known = [model.name for server in servers for model in server.models]
        places = ", ".join(server.address.url for server in servers)
        unasked = "".join(f" Not asked: {each.problem}." for each in contacts if each.passed_over)
        return UsageError(
            f"There is no model `{name}` at {places}. {suggest(name, known)}{unasked}\n{servers[0].how_to_get(name)}"
        )

    def nobody(self) -> UsageError:
        if self.file:
            causes = "; ".join(f"{each.target.name}: {each.problem}" for each in self.contacts)
            return UsageError(
                f"No target can be asked for its models ({causes}).\nStart one, or list the model in the targets file."
            )
        tried = ", ".join(contact.target.name for contact in self.contacts) or "any port"
        start = "Start one, for example with `ollama serve`, or point to it with --base-url."
        fix = next((f"{each.problem}." for each in self.contacts if each.passed_over), start)
        return UsageError(f"No model server answers at {tried}.\n{fix}")

    def close(self) -> None:
        for contact in self.contacts:
            if contact.server:
                contact.server.http.close()

    def _vendor(self, vendor: str, name: str) -> Contact:
        if contact := next((each for each in self.contacts if each.target.vendor == vendor), None):
            return contact
        target = VENDORS[vendor].target()
        if not os.environ.get(target.key_variable or "", "").strip():
            local = [model.name for each in self.contacts if each.server for model in each.server.models]
            raise UsageError(
                f"No server here lists `{name}`. {suggest(name, local) if local else ''}".strip()
                + f"\nTo use the hosted model, set {target.key_variable}."
            )
        contact = Contact(target, Address.of(target))
        contact.reach()
        if contact.problem:
            raise UsageError(
                f"Can't use {vendor}: {contact.problem.rstrip('.')}.\nCheck {target.key_variable} and the network."
            )
        self.contacts.append(contact)
        return contact


def _explained(fault: Fault, url: str) -> str:
    if fault.kind is Kind.HUNG:
        return f"{url} doesn't answer"
    if fault.kind is Kind.BUSY:
        return f"{url} is not ready: {fault.detail}. Try again in a moment"
    return fault.detail if url in fault.detail else f"{url}: {fault.detail}"


def contact_at(url: str, keyed: bool) -> Contact:
    address = Address.parse(url)
    box = Box(id=address.machine)
    target = Target(
        name=address.url.partition("://")[2],
        url=address.url,
        box=box,
        key_variable=KEY_VARIABLE if keyed else None,
    )
    return Contact(target, Address.of(target, url))
