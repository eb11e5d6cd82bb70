import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from salticid.screen import SPACES
from salticid.screen.records import Settings
from salticid.screen.search import random_candidate
from salticid.screen.space import parameters_of

PAPER = SPACES["paper"]


def test_the_space_has_the_papers_size():
    assert len(PAPER.choices) == 52
    assert PAPER.size == 28_079_296_819_683_655_680_000_000


def test_the_largest_output_is_the_papers():
    smallest_windows = {name: values[-1 if name.endswith("count") else 0] for name, values in PAPER.choices.items()}
    spec = PAPER.build(smallest_windows)
    assert (spec.shapes[-1], spec.feature_count) == ((17, 17, 256), 73_984)


def test_draws_reach_every_choice():
    rng = np.random.default_rng(0)
    points = [parameters_of(PAPER.draw(rng).to_dict()) for _ in range(200)]
    assert {name: {point[name] for point in points} for name in points[0]} == {
        name: set(values) for name, values in PAPER.choices.items()
    }


@given(seed=st.integers(0, 2**63), index=st.integers(0, 10**6))
def test_a_candidate_depends_on_seed_and_index_and_video_only_adds_learning(seed, index):
    def spec(seed, index, frames):
        return random_candidate(Settings(seed, "paper", "random", frames), index).spec

    learned = spec(seed, index, 30)
    assert learned == spec(seed, index, 15_000) == PAPER.build(parameters_of(learned.to_dict()))
    assert learned != spec(seed, index, None) == learned.without_learning()
    assert spec(seed + 1, index, 30) != learned != spec(seed, index + 1, 30)
