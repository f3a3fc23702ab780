"""The JSON Schema of a suite file, for editors."""

from typing import Any, get_args

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from agentbench.checks import registry
from agentbench.records.base import OneOrMore, Text
from agentbench.records.suite import Suite
from agentbench.subjects.tools import TOOLS

_AS_TEXT, _AS_LIST = (get_args(kind)[1].func for kind in (Text, OneOrMore))
_UNQUOTED = ["string", "number", "boolean"]


class _AsWritten(GenerateJsonSchema):
    """Allows what a suite may say, such as `id: 1`, and not only what that is read as."""

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        inner, function = super().function_before_schema(schema), schema["function"]["function"]
        if function is _AS_TEXT:
            return inner | {"type": _UNQUOTED}
        return {"anyOf": [inner, inner["items"]]} if function is _AS_LIST else inner

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def suite_schema() -> dict[str, Any]:
    checks = {name: registry.check_type(name) for name in registry.check_names()}
    models = [(model, "validation") for model in (Suite, *checks.values())]
    references, whole = models_json_schema(models, schema_generator=_AsWritten)  # type: ignore[arg-type]
    parts = whole["$defs"]
    cases = []
    for name, check in checks.items():
        reference = references[check, "validation"]
        parts[reference["$ref"].rpartition("/")[2]]["properties"]["type"] = {"type": "string"}
        cases.append({"if": {"properties": {"type": {"const": name}}, "required": ["type"]}, "then": reference})
    parts["Task"]["properties"]["checks"]["additionalProperties"] = {
        "type": "object",
        "properties": {"type": {"enum": list(checks)}},
        "required": ["type"],
        "allOf": cases,
    }
    parts["Control"]["properties"]["steps"]["items"] = _closed({name: _arguments(name) for name in TOOLS})
    suite = parts.pop("Suite")
    return {"$schema": GenerateJsonSchema.schema_dialect, **suite, "title": "agentbench suite", "$defs": parts}


def _arguments(tool: str) -> dict[str, Any]:
    parameters = TOOLS[tool].parameters
    types = {each.name: {"type": ["string", "number"] if each.type == "string" else each.type} for each in parameters}
    required = [each.name for each in parameters if each.required]
    return _closed(types) | {"required": required, "description": TOOLS[tool].description}


def _closed(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "additionalProperties": False}
