import sqlite3
from contextlib import closing

import pytest

from salticid.errors import RunError
from salticid.screen import Trial, read_results
from salticid.screen.folder import RunFolder
from salticid.screen.records import ranked
from salticid.screen.store import open_store


def test_ties_go_to_the_lower_index_and_failures_do_not_rank():
    trials = [Trial(3, "{}", 0.7), Trial(0, "{}", error="no"), Trial(2, "{}", 0.0), Trial(1, "{}", 0.7)]
    assert [trial.index for trial in ranked(trials)] == [1, 3, 2]


def test_a_folder_without_a_readable_store_is_named(tmp_path):
    path = RunFolder(tmp_path).store
    with pytest.raises(RunError, match="is not a run"):
        read_results(tmp_path)
    with open_store(path, write=True), pytest.raises(RunError, match="no results yet"):
        read_results(tmp_path)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(RunError, match="has format 99"):
        read_results(tmp_path)
    path.write_text("not a database" * 20)
    with pytest.raises(RunError, match=r"run\.sqlite: file is not a database"):
        read_results(tmp_path)
