import csv

import av
import numpy as np
import pytest
from PIL import Image

from salticid.errors import DataError
from salticid.stimuli import render_video
from salticid.stimuli.drawing import draw
from salticid.stimuli.latents import Latents
from salticid.stimuli.objects import build


def decoded(path):
    with av.open(str(path)) as container:
        return np.array([frame.to_ndarray(format="gray") for frame in container.decode(video=0)]) / 255


def table(folder):
    with (folder / "latents.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def test_clips_take_the_classes_in_turn_and_move_smoothly(tmp_path):
    steps = []
    out = render_video(["cars", "planes"], tmp_path / "out", frames=170, size=64, progress=steps.append)
    first, second = map(decoded, sorted(out.glob("*.mp4")))
    assert (first.shape, len(second), sum(steps)) == ((150, 64, 64), 20, 170)
    clips = [(row["path"], row["label"]) for row in table(out)]
    assert clips == 150 * [("clip0000.mp4", "cars")] + 20 * [("clip0001.mp4", "planes")]
    assert 0 < np.abs(first[1:] - first[:-1]).mean(axis=(1, 2)).max() < np.abs(first[40:] - first[:-40]).mean() / 2


def test_the_table_is_enough_to_draw_each_frame_again(tmp_path):
    Image.new("L", (9, 9), 51).save(tmp_path / "wall.png")
    out = render_video(
        ["face1"], tmp_path / "out", frames=80, size=64, style="drama", backgrounds=tmp_path / "wall.png"
    )
    expected, mesh = np.full((80, 64, 64), 0.2, np.float32), build("face", 1)
    for row in table(out):
        draw(expected[int(row["frame"])], mesh, Latents(*(float(row[name]) for name in Latents._fields)))
    assert np.abs(decoded(out / "clip0000.mp4") - expected).mean(axis=(1, 2)).max() < 0.008


def test_a_drama_jumps_at_its_cuts_and_nowhere_else(tmp_path):
    out = render_video(["faces", "animals"], tmp_path / "out", frames=150, size=64, style="drama")
    cuts = np.diff(list({row["frame"]: int(row["shot"]) for row in table(out)}.values())) > 0
    change = np.abs(np.diff(decoded(out / "clip0000.mp4"), axis=0)).mean(axis=(1, 2))
    assert change[cuts].min() > 1.5 * change[~cuts].max()


def test_a_class_that_never_appears_is_reported(tmp_path, capsys):
    render_video(["cars", "planes"], tmp_path / "out", frames=2, size=16)
    assert "too few to show planes" in capsys.readouterr().err


def test_the_seed_decides_the_video(tmp_path):
    first, again, other = (
        (render_video(["boats"], tmp_path / name, frames=5, size=32, seed=seed) / "clip0000.mp4").read_bytes()
        for name, seed in (("first", 0), ("again", 0), ("other", 1))
    )
    assert first == again != other


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"size": 33}, "even size"), ({"style": "noir"}, "'noir' is not one of"), ({"frames": 10**9}, "frames must be")],
)
def test_bad_arguments_are_named(tmp_path, arguments, message):
    with pytest.raises(DataError, match=message):
        render_video(["cars"], tmp_path / "out", **arguments)
