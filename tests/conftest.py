from pathlib import Path

import pytest
from hypothesis import settings
from samples import noise, write_clip, write_gratings

import salticid

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data() -> Path:
    """Real images and video, which are kept beside the repository because their licences vary."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data sets are not on this machine")
    return folder


@pytest.fixture(scope="session")
def screen_options(tmp_path_factory) -> dict:
    """The arguments of a tiny screen that uses video and a further set. Tests must leave its files as they are."""
    folder = tmp_path_factory.mktemp("inputs")
    for seed in range(2):
        write_clip(folder / "clips" / f"{seed}.mkv", noise(seed, (9, 48, 64)))
    return {
        "images": write_gratings(folder / "images", count=9),
        "video": folder / "clips",
        "validate": write_gratings(folder / "further", count=4, seed=1, classes=("=1+1", "[bold]", "<script>")),
        "frames": 18,
        "models": 7,
        "seed": 3,
    }


@pytest.fixture(scope="session")
def finished_run(screen_options, tmp_path_factory):
    """The results of that screen, run unbroken on one worker. Tests must leave its folder as it is."""
    return salticid.screen.run_screen(out=tmp_path_factory.mktemp("finished") / "run", jobs=1, **screen_options)
