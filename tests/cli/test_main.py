import subprocess
import sys

import pytest

from salticid.cli import main


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "salticid", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "screen" in done.stdout
    assert not {"numpy", "numba", "pydantic"} & set(done.stderr.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["results", "absent"], "absent is not a run"),
        (["screen", "absent", "--out", "run"], "absent: no such file or folder"),
        (["screen", "{images}", "--out", "file/run"], "file/run: Not a directory"),
    ],
)
def test_a_fault_ends_in_a_message(arguments, message, screen_options, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["salticid", *(argument.format(**screen_options) for argument in arguments)])
    with pytest.raises(SystemExit, match=f"^Error: {message}"):
        main()
