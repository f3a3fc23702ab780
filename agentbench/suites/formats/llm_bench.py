"""The question sets of llm-bench: `questions/*.json`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from agentbench.records.base import Text
from agentbench.records.suite import Name
from agentbench.suites.formats.source import Foreign, JsonDocument, check_spec, files_at, refuse_repeats
from agentbench.suites.loader import CheckTypes
from agentbench.suites.writing import ASK_FOR_FINAL_ANSWER, QUESTION_DEFAULTS, Draft


class Match(Foreign):
    type: Literal["number", "fraction", "list", "text", "keyword_all", "keyword_any", "judge"]
    expected: Any = None
    tolerance: Any = None
    accept: Any = None
    keywords: Any = None


class Question(Foreign):
    qid: Name
    category: Text | None = None
    text: Annotated[Text, Field(min_length=1)]
    answer: Text | None = None
    match: Match


class QuestionSet(Foreign):
    description: Text | None = None
    questions: Annotated[list[Question], Field(min_length=1)]


def convert(path: Path, check_type: CheckTypes) -> Draft:
    files, tasks = files_at(path, "questions", ".json"), []
    for file in files:
        document = JsonDocument(file)
        found = document.parse(QuestionSet)
        refuse_repeats([question.qid for question in found.questions], document, "questions")
        for index, question in enumerate(found.questions):
            kind, options = question.match.type, question.match.model_dump(exclude={"type"}, exclude_none=True)
            if kind == "judge":
                if not question.answer:
                    document.fail(["questions", index], "a judged question needs an `answer`. Add one.")
                options = {"rubric": f"The final answer agrees with this answer key: {question.answer}"}
            check = check_spec(kind, options, check_type, document, ["questions", index, "match"])
            tasks.append(_task(question, check, f"{file.stem}-" if len(files) > 1 else ""))
    description = {"description": found.description} if found.description and len(files) == 1 else {}
    return Draft(description | {"defaults": QUESTION_DEFAULTS, "tasks": tasks})


def _task(question: Question, check: dict[str, Any], prefix: str) -> dict[str, Any]:
    text = question.text.replace("\r\n", "\n")
    task = {
        "id": prefix + question.qid,
        "category": question.category,
        "prompt": text if "FINAL ANSWER" in text else f"{text}\n\n{ASK_FOR_FINAL_ANSWER}",
        "checks": {"answer": check},
        "controls": question.answer
        and [{"name": "answer key", "score": 1, "reply": f"FINAL ANSWER: {question.answer}"}],
    }
    return {key: value for key, value in task.items() if value}
