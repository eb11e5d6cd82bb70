import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter
from scipy.signal import correlate

from salticid.baselines import v1like
from salticid.data import list_images, read_image
from salticid.scoring import Task, image_kernel, paper_splits


def box_sum(maps, size):
    return correlate(maps, np.ones((size, size, 1)), mode="same")


def normalize(maps):
    count = 9 * maps.shape[2]
    total, square = (box_sum(values.sum(axis=2, keepdims=True), 3) for values in (maps, maps**2))
    length = np.sqrt(np.abs(square - total**2 / count))
    return (maps - total / count) / np.where(length < 1, 1, length)


def gabor(period, angle):
    y, x = np.mgrid[-21:22, -21:22]
    wave = np.cos(2 * np.pi * (x * np.cos(angle) + y * np.sin(angle)) / period)
    weights = np.exp(-np.pi * (x**2 + y**2) / 21**2) * wave
    return (weights - weights.mean()) / np.linalg.norm(weights - weights.mean())


def plain_v1like(image):
    """The published description, step by step in float64, with Pillow's resizing and whole 43 x 43 filters."""
    height, width = (max(1, round(side * 150 / max(image.shape))) for side in image.shape)
    image = np.asarray(Image.fromarray(image).resize((width, height), Image.Resampling.BICUBIC), np.float64)
    image = box_sum(image[..., None], 3) / 9
    image = normalize((image - image.mean()) / image.std())[..., 0]
    bank = [gabor(period, np.pi * step / 16) for period in (2, 3, 4, 6, 11, 18) for step in range(16)]
    responses = np.dstack([correlate(np.pad(image, 21), weights, mode="valid") for weights in bank])
    pooled = box_sum(normalize(responses.clip(0, 1)), 17)
    rows, columns = (np.round(np.arange(30) * (side - 1) / 29).astype(int) for side in (height, width))
    return pooled[rows][:, columns].ravel()


@pytest.mark.parametrize(
    ("shape", "blur"), [((200, 200), 0), ((200, 200), 6), ((97, 230), 2), ((64, 41), 1), ((150, 128), 1), ((2, 500), 0)]
)
def test_matches_the_plain_description(shape, blur):
    image = gaussian_filter(np.random.default_rng(0).random(shape, np.float32), blur)
    expected = plain_v1like(image)
    assert expected.shape == (86_400,)
    np.testing.assert_allclose(v1like(image[None])[0], expected, atol=2e-4 * abs(expected).max())


@pytest.mark.parametrize(("period", "band", "step"), [(11, 4, 0), (6, 3, 3), (11, 4, 8), (4, 2, 13)])
def test_a_grating_drives_its_own_channel_most(period, band, step):
    y, x = np.mgrid[:150, :150]
    angle = np.pi * step / 16
    grating = 0.5 + 0.05 * np.cos(2 * np.pi * (x * np.cos(angle) + y * np.sin(angle)) / period)
    channels = v1like(grating[None]).reshape(30, 30, 6, 16)[10:20, 10:20].mean(axis=(0, 1))
    assert np.unravel_index(channels.argmax(), channels.shape) == (band, step)


def test_a_black_image_has_no_response():
    assert not v1like(np.zeros((1, 50, 50))).any()


def test_tells_daisies_from_roses_under_the_paper_s_protocol(shared_data):
    classes = [list_images(shared_data / "flowers" / name) for name in ("daisy", "roses")]
    images = np.array([read_image(path, 200) for paths in classes for path in paths])
    labels, each = np.repeat([0, 1], list(map(len, classes))), np.arange(len(images))
    task = Task.from_splits(labels, each, paper_splits(labels, each, each, np.random.default_rng(0)))
    assert (len(task.splits), task.training_count, task.test_count) == (10, 150, 150)
    assert task.score(image_kernel(v1like, images, task.rows)) >= 0.66
