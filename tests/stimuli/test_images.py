import csv

import numpy as np
import pytest
from PIL import Image
from sklearn.svm import SVC

from salticid.data import read_image
from salticid.errors import DataError
from salticid.stimuli import render_images
from salticid.stimuli.drawing import draw
from salticid.stimuli.latents import Latents
from salticid.stimuli.objects import build


def table(folder):
    with (folder / "latents.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def files(folder):
    return {row["path"]: (folder / row["path"]).read_bytes() for row in table(folder)}


def test_the_table_lists_every_image_with_its_class_and_exemplar(tmp_path):
    steps = []
    out = render_images(["cars", "face7"], tmp_path / "a/b", count=5, size=33, exemplars=2, progress=steps.append)
    rows = table(out)
    assert list(rows[0])[:3] == ["path", "label", "exemplar"]
    assert sorted(out / row["path"] for row in rows) == sorted(out.glob("*/*"))
    assert all(row["path"].startswith(f"{row['label']}/{row['exemplar']}-") for row in rows)
    assert [row["exemplar"] for row in rows] == 3 * ["car0"] + 2 * ["car1"] + 5 * ["face7"]
    assert sum(steps) == 10
    with Image.open(out / rows[0]["path"]) as image:
        assert (image.mode, image.size) == ("L", (33, 33))


def test_the_table_is_enough_to_draw_each_image_again(tmp_path):
    Image.new("L", (9, 9), 51).save(tmp_path / "wall.png")
    out = render_images(["boat3"], tmp_path / "out", count=4, size=64, backgrounds=tmp_path / "wall.png")
    for row in table(out):
        canvas = np.full((64, 64), 0.2, np.float32)
        draw(canvas, build("boat", 3), Latents(*(float(row[name]) for name in Latents._fields)))
        np.testing.assert_allclose(read_image(out / row["path"]), canvas, atol=0.51 / 255)
        assert row["background"] == "wall.png"


def test_an_image_depends_only_on_seed_class_and_index(tmp_path):
    few = files(render_images(["planes"], tmp_path / "few", count=3, size=32))
    many = files(render_images(["cars", "planes"], tmp_path / "many", count=6, size=32))
    assert few.items() < many.items()
    assert len(set(many.values())) == 12


def test_another_seed_has_new_exemplars_unless_one_is_named(tmp_path):
    sets = [render_images(["cars", "face2"], tmp_path / str(seed), count=4, size=32, seed=seed) for seed in (0, 1)]
    assert set.intersection(*({row["exemplar"] for row in table(each)} for each in sets)) == {"face2"}
    assert set(files(sets[0]).values()).isdisjoint(files(sets[1]).values())


@pytest.mark.parametrize(("variation", "degrees"), [("none", 0), ("low", 30), ("medium", 60), ("high", 90)])
def test_variation_is_graded(tmp_path, variation, degrees):
    rows = table(render_images(["plane0"], tmp_path / "out", count=60, size=16, variation=variation))
    for name in ("yaw", "roll"):
        assert 0.9 * degrees <= max(abs(float(row[name])) for row in rows) <= degrees


@pytest.mark.parametrize(("variation", "lowest", "highest"), [("none", 0.95, 1), ("high", 0.38, 0.62)])
def test_pixels_tell_cars_from_planes_only_without_variation(tmp_path, variation, lowest, highest):
    def labelled(seed):
        out = render_images(["cars", "planes"], tmp_path / str(seed), count=75, size=64, variation=variation, seed=seed)
        return [read_image(out / row["path"]).ravel() for row in table(out)], [row["label"] for row in table(out)]

    assert lowest <= SVC(kernel="linear").fit(*labelled(0)).score(*labelled(1)) <= highest


@pytest.mark.parametrize("occupant", ["out", "out/notes.txt"])
def test_nothing_is_overwritten(tmp_path, occupant):
    (tmp_path / occupant).parent.mkdir(exist_ok=True)
    (tmp_path / occupant).write_text("mine")
    with pytest.raises(DataError, match="already exists"):
        render_images(["cars"], tmp_path / "out", count=1)
    assert (tmp_path / occupant).read_text() == "mine"


def test_an_empty_folder_is_filled(tmp_path):
    assert len(table(render_images(["cars"], tmp_path, count=1))) == 1


def test_an_interrupted_render_leaves_nothing(tmp_path):
    def interrupt(steps):
        assert list(tmp_path.rglob("*.png"))
        assert not (tmp_path / "out").exists()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        render_images(["cars"], tmp_path / "out", progress=interrupt)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"classes": []}, "no classes"),
        ({"classes": ["trains"]}, "trains: no such file or folder, and not one of cars"),
        ({"classes": ["cars", "cars"]}, "two classes are called cars"),
        ({"count": 0}, "count must be .* not 0"),
        ({"count": 2.5}, "count must be a whole number"),
        ({"size": 10**6}, "size must be .* to 2,048"),
        ({"seed": -1}, "seed must be"),
        ({"exemplars": 1001}, "exemplars must be"),
        ({"variation": "wild"}, "'wild' is not one of none, low"),
        ({"backgrounds": "nowhere"}, "nowhere: no such file"),
    ],
)
def test_bad_arguments_are_named(tmp_path, arguments, message):
    with pytest.raises(DataError, match=message):
        render_images(**{"classes": ["cars"], "out": tmp_path / "out"} | arguments)
    assert not list(tmp_path.iterdir())
