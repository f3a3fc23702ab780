"""A run's SQLite file. It alone is enough to resume, regrade and report the run."""

import contextlib
import json
import sqlite3
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from agentbench.errors import UsageError
from agentbench.records.files import Changes, File, Tree
from agentbench.records.report import Headline, Report
from agentbench.records.run import STORE_FILE, Run
from agentbench.records.suite import Snapshot
from agentbench.records.trial import Message, Trace, Trial
from agentbench.store.lock import WriterLock
from agentbench.version import __version__

Model = TypeVar("Model", bound=BaseModel)
VERSION = 1
SUMMARY = f"summary by {__version__}"
SCHEMA = f"""
PRAGMA user_version = {VERSION};
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE suites (name TEXT PRIMARY KEY, snapshot TEXT NOT NULL);
CREATE TABLE suite_files (suite TEXT, role TEXT, folder TEXT, path TEXT, kind TEXT, data BLOB);
CREATE TABLE trials (id TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE traces (trial TEXT PRIMARY KEY, transcript TEXT, diff TEXT, tools_used TEXT, data TEXT);
CREATE TABLE changes (trial TEXT, path TEXT, kind TEXT, data BLOB, PRIMARY KEY (trial, path));
CREATE TABLE earlier (trial TEXT, replaced TEXT DEFAULT CURRENT_TIMESTAMP, why TEXT, record TEXT);
CREATE INDEX earlier_by_trial ON earlier (trial);
"""


class StoreError(OSError):
    """A write failed. Everything committed before it is intact."""


class Store:
    def __init__(self, folder: Path, write: bool = False) -> None:
        self.folder = folder
        self._mutex = threading.RLock()
        if write and (folder / STORE_FILE).is_symlink():
            raise UsageError(f"{folder / STORE_FILE} is a link, and could lead anywhere. Name the run's own folder.")
        self._writer = WriterLock(folder) if write else None
        try:
            uri = f"{(folder / STORE_FILE).absolute().as_uri()}?mode={'rw' if write else 'ro'}"
            self._db = sqlite3.connect(uri, uri=True, check_same_thread=False, timeout=10)
            self._db.execute("PRAGMA trusted_schema = OFF")
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version == VERSION and write:
                # A commit then survives a kill at once, and a power cut never leaves the file broken.
                self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
                self._db.execute("PRAGMA cache_size = -256")  # KiB: a run appends, and reads nothing twice
        except sqlite3.Error as error:
            self._unlock()
            raise self._unreadable(error) from None
        if version != VERSION:
            self._unlock()
            raise UsageError(f"{folder} holds a run in format {version}, and this reads {VERSION}. Upgrade agentbench.")

    @classmethod
    def create(cls, folder: Path, run: Run, headline: Headline, snapshots: list[Snapshot]) -> Self:
        """The file gets its name only once it is whole, so no run is ever half made."""
        draft = folder / f"{STORE_FILE}.new"
        try:
            with contextlib.closing(sqlite3.connect(draft)) as db, db:
                db.executescript(f"PRAGMA journal_mode = OFF; BEGIN; {SCHEMA}")
                _put(db, run=run, headline=headline)
                for snapshot in snapshots:
                    _put_suite(db, snapshot)
        except sqlite3.Error as error:
            raise StoreError(str(error)) from None
        draft.rename(folder / STORE_FILE)
        return cls(folder, write=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._mutex:
            if self._writer:
                # Back to one file, which can be copied, and read where nothing may be written.
                with contextlib.suppress(sqlite3.Error):
                    self._db.executescript("PRAGMA busy_timeout = 200; PRAGMA journal_mode = DELETE")
            self._db.close()
            self._unlock()

    def run(self) -> Run:
        return self._parse(Run, self._meta("run"))

    def headline(self) -> Headline:
        return self._parse(Headline, self._meta("headline"))

    def activity(self) -> dict[str, Any]:
        """What the run was last seen doing, for anyone who watches from another process."""
        activity: dict[str, Any] = json.loads(self._meta("activity") or "{}")
        return activity

    def summary(self) -> Report | None:
        """The report without its trials, if this version saved one and nothing has been written since."""
        text = self._meta(SUMMARY)
        return self._parse(Report, text) if text else None

    def save_summary(self, report: Report) -> None:
        with self.transaction():
            _put(self._db, **{SUMMARY: report.model_copy(update={"trials": []})})

    def snapshots(self, with_files: bool = False) -> dict[str, Snapshot]:
        snapshots = {
            name: self._parse(Snapshot, text) for name, text in self._rows("SELECT * FROM suites ORDER BY rowid")
        }
        for suite, role, folder, path, kind, data in self._rows("SELECT * FROM suite_files") if with_files else []:
            trees: dict[str, Tree] = snapshots[suite].fixtures if role == "fixture" else snapshots[suite].hidden
            trees.setdefault(folder, {})[path] = File(data, kind)
        return snapshots

    def trials(self) -> list[Trial]:
        """In the order in which they ended."""
        rows = self._rows("SELECT record FROM trials ORDER BY rowid DESC")
        return [self._parse(Trial, rows.pop()[0]) for _ in range(len(rows))]

    def trial(self, trial_id: str) -> Trial | None:
        rows = self._rows("SELECT record FROM trials WHERE id = ?", trial_id)
        return self._parse(Trial, rows[0][0]) if rows else None

    def trial_count(self) -> int:
        return int(self._rows("SELECT count(*) FROM trials")[0][0])

    def trace(self, trial_id: str, with_files: bool = False) -> Trace:
        ((_, transcript, diff, tools_used, data),) = self._rows("SELECT * FROM traces WHERE trial = ?", trial_id)
        rows = self._rows("SELECT path, kind, data FROM changes WHERE trial = ?", trial_id) if with_files else []
        changes: Changes = {path: File(content, kind) if kind else None for path, kind, content in rows}
        messages = [Message.model_validate(message) for message in json.loads(transcript)]
        return Trace(messages, changes, diff, json.loads(tools_used), json.loads(data))

    def earlier(self, trial_id: str) -> list[tuple[str, str, Trial]]:
        """When and why each earlier record of a trial was replaced, oldest first."""
        rows = self._rows("SELECT replaced, why, record FROM earlier WHERE trial = ? ORDER BY rowid", trial_id)
        return [(when, why, self._parse(Trial, text)) for when, why, text in rows]

    def save(self, **records: BaseModel | dict[str, Any]) -> None:
        """Any of `run`, `headline` and `activity`."""
        with self.transaction():
            _put(self._db, **records)

    def add(self, trial: Trial, trace: Trace) -> None:
        """A trial that has ended. It replaces only one that ended in an error."""
        transcript = to_json([message.model_dump(exclude_defaults=True) for message in trace.transcript]).decode()
        files = [(trial.id, path, *(reversed(file) if file else (None, None))) for path, file in trace.changes.items()]
        with self.transaction():
            self._keep(trial.id, "run again")
            self._db.execute("DELETE FROM changes WHERE trial = ?", [trial.id])
            self._db.executemany("INSERT INTO changes VALUES (?, ?, ?, ?)", files)
            self._db.execute("REPLACE INTO trials VALUES (?, ?)", [trial.id, trial.model_dump_json()])
            details = [trial.id, transcript, trace.diff, json.dumps(trace.tools_used), json.dumps(trace.data)]
            self._db.execute("REPLACE INTO traces VALUES (?, ?, ?, ?, ?)", details)

    def revise(self, trial: Trial, why: str) -> None:
        """New verdicts on a stored trial. The earlier ones are kept."""
        with self.transaction():
            self._keep(trial.id, why)
            self._db.execute("UPDATE trials SET record = ? WHERE id = ?", [trial.model_dump_json(), trial.id])

    def replace_suite(self, snapshot: Snapshot) -> None:
        with self.transaction():
            self._db.execute("DELETE FROM suite_files WHERE suite = ?", [snapshot.suite.name])
            _put_suite(self._db, snapshot)

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the writes inside, or none."""
        with self._mutex:
            try:
                if self._db.in_transaction:
                    yield
                    return
                with self._db:
                    self._db.execute("BEGIN")
                    self._db.execute("DELETE FROM meta WHERE key GLOB 'summary *'")
                    yield
            except sqlite3.Error as error:
                raise StoreError(f"can't write {self.folder / STORE_FILE}: {error}") from None

    def _keep(self, trial_id: str, why: str) -> None:
        query = "INSERT INTO earlier (trial, why, record) SELECT id, ?, record FROM trials WHERE id = ?"
        self._db.execute(query, [why, trial_id])

    def _meta(self, key: str) -> str:
        return next((value for (value,) in self._rows("SELECT value FROM meta WHERE key = ?", key)), "")

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:
            with self._mutex:
                return self._db.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise self._unreadable(error) from None

    def _parse(self, model: type[Model], text: str) -> Model:
        try:
            return model.model_validate_json(text)
        except ValidationError as error:
            raise self._unreadable(f"{error.errors()[0]['loc']}: {error.errors()[0]['msg']}") from None

    def _unreadable(self, cause: object) -> UsageError:
        return UsageError(f"Can't open {self.folder / STORE_FILE} ({cause}). Check its permissions, or restore it.")

    def _unlock(self) -> None:
        if self._writer:
            self._writer.release()
            self._writer = None


def _put(db: sqlite3.Connection, **records: BaseModel | dict[str, Any]) -> None:
    db.executemany(
        "REPLACE INTO meta VALUES (?, ?)", [(key, to_json(value).decode()) for key, value in records.items()]
    )


def _put_suite(db: sqlite3.Connection, snapshot: Snapshot) -> None:
    name = snapshot.suite.name
    query = "INSERT INTO suites VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET snapshot = excluded.snapshot"
    db.execute(query, [name, snapshot.model_dump_json(exclude_none=True)])
    db.executemany(
        "INSERT INTO suite_files VALUES (?, ?, ?, ?, ?, ?)",
        (
            (name, role, folder, path, file.kind, file.data)
            for role, trees in (("fixture", snapshot.fixtures), ("hidden", snapshot.hidden))
            for folder, tree in trees.items()
            for path, file in tree.items()
        ),
    )
