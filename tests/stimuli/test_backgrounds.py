import numpy as np
import pytest
from PIL import Image

from salticid.stimuli import scenery
from salticid.stimuli.backgrounds import backgrounds_from


@pytest.mark.parametrize("scene", [scenery.landscape, scenery.dead_leaves, scenery.fractal])
def test_power_falls_with_frequency_as_in_natural_scenes(scene):
    rng = np.random.default_rng(0)
    pictures = np.array([scene(rng, 200) for _ in range(12)])
    windowed = (pictures - pictures.mean(axis=(1, 2), keepdims=True)) * np.outer(np.hanning(200), np.hanning(200))
    power = (np.abs(np.fft.fft2(windowed)) ** 2).mean(axis=0)
    cycles = np.hypot(*np.meshgrid(*[np.fft.fftfreq(200, 1 / 200)] * 2))
    band = (cycles > 3) & (cycles < 50)
    slope, _ = np.polyfit(np.log(cycles[band]), np.log(power[band]), 1)
    assert -2.8 < slope < -1.7


def test_photos_are_cropped_upright_and_named(tmp_path):
    (tmp_path / "trip").mkdir()
    Image.linear_gradient("L").save(tmp_path / "trip" / "dusk.png")
    draw, rng = backgrounds_from(tmp_path, 32), np.random.default_rng(0)
    names, crops = zip(*(draw(rng) for _ in range(5)), strict=True)
    assert set(names) == {"trip/dusk.png"}
    assert (np.diff(crops, axis=1) > 0).all()
    assert len({crop.tobytes() for crop in crops}) == 5
