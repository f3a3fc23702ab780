"""The form that starts a run."""

from typing import Annotated, Any

from pydantic import Field

from agentbench.errors import UsageError
from agentbench.records.base import Record
from agentbench.records.run import DEFAULT_CONTEXT, DEFAULT_LIMITS, Config
from agentbench.runner.roster import Roster
from agentbench.subjects.persona import load_persona, persona_names
from agentbench.subjects.scripted import BUILT_IN
from agentbench.web.site import Visit, address

Values = list[Annotated[str, Field(max_length=10_000, pattern=r"^[^\x00]*$")]]


class Servers(Record):
    base_url: Values = []

    @property
    def urls(self) -> list[str]:
        return " ".join(self.base_url).split()


class Options(Servers):
    """The options of `agentbench run` that the form may set. That command checks their values."""

    models: Values = []
    suite: Values = []
    agent: Values = []
    tasks: Values = []
    context: Values = []
    runs: Values = []
    temperature: Values = []
    top_p: Values = []
    seed: Values = []
    think: Values = []
    max_tokens: Values = []
    timeout: Values = []
    judge: Values = []
    message: Values = []


def form(visit: Visit) -> str:
    return visit.fill(
        "new.html",
        suites=visit.site.suites.entries(),
        personas=[load_persona(name) for name in persona_names()],
        scripts=BUILT_IN,
        defaults=DEFAULT_LIMITS | {"context": DEFAULT_CONTEXT},
    )


def scan(visit: Visit) -> dict[str, Any]:
    roster = Roster.gather(Config(base_url=visit.sent(Servers).urls))
    try:
        if not any(contact.server for contact in roster.contacts):
            raise roster.nobody()
        return {"html": visit.fill("models.html", found=roster.survey())}
    finally:
        roster.close()


def start(visit: Visit) -> dict[str, Any]:
    sent = visit.sent(Options)
    for what, chosen in (("model", sent.models), ("suite", sent.suite), ("persona", sent.agent)):
        if not chosen:
            raise UsageError(f"Choose at least one {what}.")
    if strangers := set(sent.agent) - set(persona_names()):
        raise UsageError(f"There is no bundled persona `{min(strangers)}`.")
    sent.suite, sent.base_url = [visit.site.suites.argument(name) for name in sent.suite], sent.urls
    options = [(name.replace("_", "-"), value.strip()) for name, values in sent for value in values if value.strip()]
    return {"go": address("runs", visit.site.children.start(options).name)}
