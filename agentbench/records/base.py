"""What all records share."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict

T = TypeVar("T")


class Record(BaseModel):
    # Schemas are built on first use, so a command pays only for the records that it touches.
    model_config = ConfigDict(extra="forbid", defer_build=True, allow_inf_nan=False)


class WrittenFloat(float):
    """A number from a file that remembers its spelling, so that `1.10` can still be read as text."""

    text: str


def _as_written(value: Any) -> Any:
    if isinstance(value, WrittenFloat):
        return value.text
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else value


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Text = Annotated[str, BeforeValidator(_as_written)]
"""Text that a person may have left unquoted, such as `42` or `true`."""

OneOrMore = Annotated[list[T], BeforeValidator(_listed)]
"""A list that may be written without brackets when it has one item."""
