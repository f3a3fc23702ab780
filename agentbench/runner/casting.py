"""From the names that the user gave to the models that servers really have."""

from typing import NamedTuple

from agentbench.errors import UsageError, suggest
from agentbench.records.run import DEFAULT_CONTEXT, Config
from agentbench.records.subject import Model, Target
from agentbench.runner.roster import Contact, Roster
from agentbench.subjects.scripted import BUILT_IN


class Candidate(NamedTuple):
    """A model at one context on one target: what is loaded once."""

    name: str
    model: Model | None = None
    """None for a script."""
    target: Target | None = None
    context: int | None = None
    baseline: bool = False


def needs_servers(config: Config) -> bool:
    return bool(config.judge or config.baseline or not config.models) or not all(map(_is_built_in, config.models))


def cast(config: Config, roster: Roster) -> list[Candidate]:
    """Raises UsageError for the first name that isn't found, before anything is loaded."""
    candidates = [each for name in dict.fromkeys(config.models) for each in _named(name, config, roster)]
    if not config.models and roster.file:
        candidates = [each for each in _from_file(config, roster) if not roster.file.keeps(each.name)]
    if not candidates:
        raise UsageError("There is no model to run. Name some with --models; `agentbench scan` lists them.")
    if config.baseline:
        contact, model = roster.hosts_of(config.baseline)[0]
        candidates.append(_candidates(config.baseline, contact, model, config.context[:1])[0]._replace(baseline=True))
    same = {
        (each.model.name if each.model else each.name, each.target and each.target.name, each.context): each
        for each in candidates
    }
    return list(same.values())


def _is_built_in(name: str) -> bool:
    return name.startswith("builtin/")


def _named(name: str, config: Config, roster: Roster) -> list[Candidate]:
    if _is_built_in(name):
        if name not in BUILT_IN:
            raise UsageError(f"There is no built-in subject `{name}`. {suggest(name, BUILT_IN)}")
        return [Candidate(name)]
    if profiled := _profiles(config, roster, name):
        return profiled
    return [
        each for contact, model in roster.hosts_of(name) for each in _candidates(name, contact, model, config.context)
    ]


def _from_file(config: Config, roster: Roster) -> list[Candidate]:
    assert roster.file
    if roster.file.models:
        return _profiles(config, roster)
    local = [(contact, model) for contact, model in roster.survey() if model.chats and not model.remote]
    return [each for contact, model in local for each in _candidates(model.name, contact, model, config.context)]


def _profiles(config: Config, roster: Roster, only: str | None = None) -> list[Candidate]:
    """A target that is busy or can't be reached keeps its profiles, so that `--resume` can run them."""
    candidates = []
    for profile in roster.file.models if roster.file else []:
        contact = roster.contact(profile.target)
        assert contact and roster.file
        if profile.id != only if only else roster.file.keeps(profile.id):
            continue
        model = contact.find(profile.id) if contact.server else Model(name=profile.id)
        if model is None:
            raise roster.not_found(profile.id, [contact])
        candidates += _candidates(profile.id, contact, model, config.context or [profile.context or DEFAULT_CONTEXT])
    return candidates


def _candidates(name: str, contact: Contact, model: Model, contexts: list[int]) -> list[Candidate]:
    model = contact.describe(model)
    sizes: list[int | None] = [None] if contact.target.vendor else [*(contexts or [DEFAULT_CONTEXT])]
    return [Candidate(name, model, contact.target, size) for size in sizes]
