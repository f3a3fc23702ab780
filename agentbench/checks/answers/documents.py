"""The check on an answer that is a JSON document."""

import functools
import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

from pydantic import AfterValidator, Field, JsonValue

from agentbench.checks.answers import wording
from agentbench.checks.answers.code import fenced_blocks
from agentbench.checks.answers.extract import explicit_answer
from agentbench.checks.base import REGEX_TIMEOUT_S, Check, Evidence, Outcome
from agentbench.records.replies import without_thinking

if TYPE_CHECKING:
    from jsonschema.protocols import Validator

_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|[\[\]{}]')
_OPENING = re.compile(r"[\[{]")


@functools.lru_cache(256)
def _validator(schema_text: str) -> "Validator":
    import jsonschema
    import referencing
    import regex

    def pattern(_: object, wanted: str, value: object, __: object) -> Iterator[Exception]:
        if isinstance(value, str) and not regex.search(wanted, value, timeout=REGEX_TIMEOUT_S):
            yield jsonschema.ValidationError(f"{wording.shown(value)} does not match {wanted!r}")

    schema = json.loads(schema_text)
    draft = jsonschema.validators.validator_for(schema, default=jsonschema.Draft202012Validator)
    draft.check_schema(schema)
    timed = jsonschema.validators.extend(draft, {"pattern": pattern})  # type: ignore[no-untyped-call]
    # An empty registry, unlike the default one, fetches nothing.
    validator: Validator = timed(schema, registry=referencing.Registry())
    return validator


@functools.lru_cache(256)
def _fault_of(schema_text: str) -> str | None:
    import jsonschema
    import referencing.exceptions
    import referencing.jsonschema

    schema = json.loads(schema_text)
    if not isinstance(schema.get("$schema", ""), str):
        return "$schema must be text"
    try:
        validator = _validator(schema_text)
        root = referencing.Resource.from_contents(schema, referencing.jsonschema.DRAFT202012)
        pending = [(referencing.Registry[Any]().resolver_with_root(root), root)]
        for resolver, part in pending:
            if isinstance(part.contents, dict):
                for key in part.contents.keys() & {"$ref", "$dynamicRef"}:
                    resolver.lookup(part.contents[key])
            pending += [(resolver.in_subresource(inner), inner) for inner in part.subresources()]
        validator.is_valid({})
    except jsonschema.SchemaError as error:
        return f"at {error.json_path}, {error.message}"
    except referencing.exceptions.Unresolvable as error:
        return f"$ref {error.ref!r} is not inside the schema, and nothing is fetched"
    except RecursionError:
        return "it refers to itself without end"
    return None


def _usable(schema: dict[str, JsonValue]) -> dict[str, JsonValue]:
    if fault := _fault_of(json.dumps(schema)):
        raise ValueError(f"is not a usable JSON Schema: {fault}")
    return schema


def _outermost(text: str) -> Iterator[str]:
    """What stands in outermost brackets, so that a sound part of a broken document is never taken for it."""
    position = 0
    while opening := _OPENING.search(text, position):
        depth, position = 0, len(text)
        for token in _TOKEN.finditer(text, opening.start()):
            depth += (token[0] in "[{") - (token[0] in "]}")
            if not depth:
                position = token.end()
                break
        yield text[opening.start() : position]


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON value")


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise ValueError("an object has the same key twice")
    return members


def _document(said: str) -> Any:
    """The JSON in a reply: all of it, else its final answer, its last code block, or its last object."""
    load = functools.partial(json.loads, parse_constant=_refuse, object_pairs_hook=_unique)
    try:
        return load(said)
    except json.JSONDecodeError:
        pass
    explicit = explicit_answer(said, firm=True) or ""
    blocks = [block.text for block in fenced_blocks(said) if block.language.lower() in ("", "json", "jsonc")]
    if _OPENING.search(explicit):
        said = explicit
    elif blocks:
        return load(blocks[-1])
    spans = list(_outermost(said))
    # Prose has brackets too, as in `[1]`, but seldom with a quotation inside.
    spans = [span for span in spans if '"' in span] or spans
    if spans[1:] and re.fullmatch(r"(?:[\s,]|or\b)*+", said.rpartition(spans[-1])[0].rpartition(spans[-2])[2]):
        raise ValueError("there are several documents in a row")
    return load(spans[-1] if spans else explicit or said)


def _difference(expected: Any, given: Any, path: str = "$") -> str | None:
    """The first place where the document lacks an expected value. It may have further keys."""
    if isinstance(expected, dict) and isinstance(given, dict):
        if missing := [key for key in expected if key not in given]:
            return f"{path}.{missing[0]} is missing"
        inner = (_difference(value, given[key], f"{path}.{key}") for key, value in expected.items())
    elif isinstance(expected, list) and isinstance(given, list):
        if len(given) != len(expected):
            return f"{path} has {len(given)} items, not {len(expected)}"
        inner = (_difference(value, given[index], f"{path}[{index}]") for index, value in enumerate(expected))
    elif _comparable(expected) == _comparable(given):
        return None
    else:
        got, wanted = (wording.shown(json.dumps(value, ensure_ascii=False)) for value in (given, expected))
        return f"{path} is {got}, not {wanted}"
    return next(filter(None, inner), None)


def _comparable(value: Any) -> tuple[bool, Any]:
    return isinstance(value, bool), wording.unified(value).casefold() if isinstance(value, str) else value


class JsonSchema(Check):
    """Passes when the reply's JSON fits the schema and holds the `expected` values."""

    schema_: Annotated[dict[str, JsonValue], AfterValidator(_usable), Field(alias="schema")]
    expected: JsonValue = None

    @property
    def expected_text(self) -> str:
        return json.dumps(self.schema_ if self.expected is None else self.expected, ensure_ascii=False)

    def run(self, evidence: Evidence) -> Outcome:
        if not (said := without_thinking(evidence.answer)):
            return Outcome(0, "no answer")
        try:
            document = _document(said)
            error = next(iter(_validator(json.dumps(self.schema_)).iter_errors(document)), None)
            difference = None if self.expected is None else _difference(self.expected, document)
        except (ValueError, OverflowError) as fault:
            return Outcome(0, f"not valid JSON: {fault}")
        except RecursionError:
            return Outcome(0, "the JSON is nested too deeply")
        if error:
            return Outcome(0, f"breaks the schema at {wording.shown(error.json_path)}: {error.message[:200]}")
        return Outcome(0, difference) if difference else Outcome(1, "fits the schema")
