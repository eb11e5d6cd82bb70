"""A run's SQLite file. Each write is one transaction, so a kill at any moment leaves it whole."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from salticid.errors import RunError
from salticid.screen.records import Role, Seconds, SetRecord, Subject, Trial

FORMAT_VERSION = 1
_PREDICTION_TYPE = "<i2"

_SCHEMA = f"""
BEGIN;
CREATE TABLE facts (key TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE trials (
    number INTEGER PRIMARY KEY, spec TEXT NOT NULL, score REAL, error TEXT,
    learn_seconds REAL NOT NULL, feature_seconds REAL NOT NULL, score_seconds REAL NOT NULL
);
CREATE TABLE sets (fingerprint TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE evaluations (
    fingerprint TEXT NOT NULL REFERENCES sets, role TEXT NOT NULL, name TEXT NOT NULL,
    splits INTEGER NOT NULL, predictions BLOB NOT NULL,
    PRIMARY KEY (fingerprint, role, name)
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Store:
    """The tables of an open store. `open_store` makes one."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def facts(self) -> dict[str, Any]:
        """What is known of the run as a whole. Empty until the run has read its data."""
        return {key: json.loads(text) for key, text in self._connection.execute("SELECT * FROM facts")}

    def set_facts(self, **facts: Any) -> None:
        rows = [(key, json.dumps(value, default=asdict)) for key, value in facts.items()]
        self._write("REPLACE INTO facts VALUES (?, ?)", *rows)

    def trials(self) -> list[Trial]:
        rows = self._connection.execute("SELECT * FROM trials ORDER BY number")
        return [Trial(index, spec, score, error, Seconds(*seconds)) for index, spec, score, error, *seconds in rows]

    def add_trial(self, trial: Trial) -> None:
        row = trial.index, trial.spec_json, trial.score, trial.error, *trial.seconds
        self._write("INSERT INTO trials VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def sets(self) -> list[SetRecord]:
        rows = self._connection.execute("SELECT json FROM sets ORDER BY rowid")
        return [SetRecord(**json.loads(text)) for (text,) in rows]

    def add_set(self, record: SetRecord) -> None:
        self._write("INSERT INTO sets VALUES (?, ?)", (record.fingerprint, json.dumps(asdict(record))))

    def predictions(self, fingerprint: str) -> dict[Subject, np.ndarray]:
        """The (splits, images) predictions of everything that has been evaluated on a set."""
        query = "SELECT role, name, splits, predictions FROM evaluations WHERE fingerprint = ?"
        return {
            Subject(Role(role), name): np.frombuffer(blob, _PREDICTION_TYPE).reshape(splits, -1)
            for role, name, splits, blob in self._connection.execute(query, (fingerprint,))
        }

    def add_predictions(self, fingerprint: str, subject: Subject, predictions: np.ndarray) -> None:
        blob = predictions.astype(_PREDICTION_TYPE).tobytes()
        row = fingerprint, subject.role.value, subject.name, len(predictions), blob
        self._write("INSERT INTO evaluations VALUES (?, ?, ?, ?, ?)", row)

    def _write(self, statement: str, *rows: tuple[Any, ...]) -> None:
        with self._connection:
            self._connection.executemany(statement, rows)


@contextmanager
def open_store(path: Path, *, write: bool = False) -> Iterator[Store]:
    """Open a store to write, making it if it is new; or to read, as it stands at one moment."""
    if not write and not path.is_file():
        raise RunError(f"{path.parent} is not a run: it has no {path.name}")
    try:
        # The default rollback journal is kept because, unlike write-ahead logging, it works on network file systems.
        with closing(sqlite3.connect(path, timeout=120)) as connection:
            if not write:
                connection.execute("BEGIN")
            _check_format(connection, path, write)
            yield Store(connection)
    except sqlite3.Error as error:
        raise RunError(f"{path}: {error}") from error


def _check_format(connection: sqlite3.Connection, path: Path, write: bool) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    (tables,) = connection.execute("SELECT count(*) FROM sqlite_master").fetchone()
    if not tables:
        if not write:
            raise RunError(f"the run in {path.parent} has no results yet")
        connection.executescript(_SCHEMA)
    elif version != FORMAT_VERSION:
        raise RunError(f"{path} has format {version}, and this version of salticid reads format {FORMAT_VERSION}")
