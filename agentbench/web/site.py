"""What every page is given, and how it answers."""

import gc
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar
from urllib.parse import quote, urlencode

from pydantic import BaseModel, ValidationError
from starlette.requests import Request

from agentbench.errors import UsageError
from agentbench.records.report import Report
from agentbench.records.trial import Trial
from agentbench.reports.templating import environment, fill
from agentbench.web.children import Children
from agentbench.web.runs import Runs
from agentbench.web.suite_files import SuiteFiles

TEMPLATES = Path(__file__).with_name("templates")
T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)


class Site:
    def __init__(self, results: Path, suites: Path, base_url: list[str], sandbox: str | None) -> None:
        self.runs = Runs(results)
        self.children = Children(self.runs, sandbox)
        self.suites = SuiteFiles(suites)
        self.base_url, self.sandbox = base_url, sandbox


@dataclass
class Page(Generic[T]):
    items: Sequence[T]
    number: int
    last: int
    total: int


@dataclass
class Visit:
    """One request."""

    site: Site
    request: Request
    body: bytes = b""

    def query(self, name: str, default: str = "") -> str:
        return self.request.query_params.get(name) or default

    def sent(self, model: type[Model]) -> Model:
        try:
            return model.model_validate_json(self.body)
        except ValidationError as error:
            first = error.errors()[0]
            raise UsageError(f"{first['loc'][0] if first['loc'] else 'The request'}: {first['msg']}.") from None

    def page_of(self, items: Sequence[T], size: int) -> Page[T]:
        asked, last = self.query("page"), math.ceil(len(items) / size) or 1
        number = min(max(int(asked[:9]), 1), last) if asked.isdecimal() else 1
        return Page(items[(number - 1) * size : number * size], number, last, len(items))

    def link(self, **changes: object) -> str:
        """To this page, with its query changed."""
        return (
            f"?{urlencode({name: value for name, value in {**self.request.query_params, **changes}.items() if value})}"
        )

    def fill(self, template: str, **values: Any) -> str:
        return fill(template, TEMPLATES, **values, visit=self, address=address)


def warm_up() -> None:
    """Do now what would otherwise make the first page slow."""
    for templates in (environment(), environment(TEMPLATES)):
        for name in templates.list_templates(["html"]):
            templates.get_template(name)
    for record in (Report, Trial):
        record.model_rebuild()
    gc.freeze()


def address(*parts: str) -> str:
    return "".join(f"/{quote(part, safe='', errors='replace')}" for part in parts)
