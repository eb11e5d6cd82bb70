import sys

import pytest

from salticid.cli import main
from salticid.stimuli import render_images, render_video


@pytest.fixture
def render(monkeypatch, tmp_path):
    """Run the command in a temporary folder, and return what it exits with."""

    def run(arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["salticid", "render", *arguments.split(), "--out", "out"])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code

    return run


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_images_are_those_of_the_function(render, tmp_path):
    assert render("cars face3 --count 3 --size 32 --seed 5 --exemplars 2 --variation low") == 0
    expected = render_images(
        ["cars", "face3"], tmp_path / "api", count=3, size=32, seed=5, exemplars=2, variation="low"
    )
    assert contents(tmp_path / "out") == contents(expected)


def test_video_is_that_of_the_function(render, tmp_path):
    assert render("animals --frames 4 --style drama --size 32") == 0
    expected = render_video(["animals"], tmp_path / "api", frames=4, style="drama", size=32)
    assert contents(tmp_path / "out") == contents(expected)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("[bold]trains", "[bold]trains: no such file"),
        ("cars --count 0", "count must be"),
        ("cars --backgrounds nowhere", "nowhere: no such file"),
        ("cars --count 3 --frames 3", "not both"),
        ("cars --style drama", "needs --frames"),
    ],
)
def test_bad_input_is_explained(render, capsys, tmp_path, arguments, message):
    code = render(arguments)
    assert code
    assert message in f"{code} {capsys.readouterr().err}"
    assert not list(tmp_path.iterdir())
