import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from salticid.errors import DataError
from salticid.scoring import paper_splits, set_aside, validation_splits
from salticid.scoring.splits import POOL_SIZE, groups_per_class


def ungrouped(*sizes):
    return np.repeat(np.arange(len(sizes)), sizes), np.arange(sum(sizes))


def screening_splits(labels, groups, seed=0):
    rng = np.random.default_rng(seed)
    screening, held_out = set_aside(labels, groups, rng)
    return paper_splits(labels, groups, screening, rng), held_out


@pytest.mark.parametrize(
    ("sizes", "held", "side"),
    [
        ((300, 300), [100, 100], [75, 75]),
        ((300, 300, 300), [100, 100, 100], [50, 50, 50]),
        ((30, 30), [10, 10], [10, 10]),
        ((4, 4), [2, 2], [1, 1]),
        ((30, 900), [10, 300], [10, 10]),
        ((6, 300, 300), [2, 100, 100], [2, 50, 50]),
        ((36,) * 60, [12] * 60, [10] * 60),
    ],
)
def test_sizes_are_the_papers_and_scale_with_the_set(sizes, held, side):
    labels, groups = ungrouped(*sizes)
    splits, held_out = screening_splits(labels, groups)
    assert np.bincount(labels[held_out]).tolist() == held
    assert len(splits) == 10
    assert len({tuple(split.train) for split in splits}) > 1
    assert all(np.bincount(labels[part]).tolist() == side for split in splits for part in split)


@given(
    sizes=st.lists(st.lists(st.integers(1, 30), min_size=4, max_size=7), min_size=2, max_size=4),
    spanning=st.booleans(),
    seed=st.integers(0, 99),
)
def test_no_group_is_on_two_sides_and_every_class_is_on_each(sizes, spanning, seed):
    cells = [(label, number, size) for label, counts in enumerate(sizes) for number, size in enumerate(counts)]
    labels, numbers = np.repeat(np.array(cells)[:, :2], [cell[2] for cell in cells], axis=0).T
    groups = numbers if spanning else 10 * labels + numbers
    splits, held_out = screening_splits(labels, groups, seed)
    further = validation_splits(labels, groups, np.arange(len(labels)), np.random.default_rng(seed))
    assert groups_per_class(labels[held_out], groups[held_out], len(sizes)).min() >= 2
    for parts in [(*split, held_out) for split in splits] + further:
        sides = [set(groups[part]) for part in parts]
        assert sum(map(len, sides)) == len(set.union(*sides))
        assert all(len(set(labels[part])) == len(sizes) for part in parts)


def test_a_large_set_is_thinned_in_its_largest_class():
    labels, groups = ungrouped(300, 12_000)
    screening, held_out = set_aside(labels, groups, np.random.default_rng(0))
    assert np.bincount(labels[screening]).tolist() == [200, POOL_SIZE - 200]
    assert np.bincount(labels[held_out]).tolist() == [100, POOL_SIZE - 100]


def test_groups_that_allow_no_split_are_refused():
    # Each pair of the three classes shares a group, and each class has only two.
    labels, groups = np.array([0, 1, 1, 2, 2, 0]), np.array([0, 0, 1, 1, 2, 2])
    with pytest.raises(DataError, match="no split leaves every class on both sides"):
        paper_splits(labels, groups, np.arange(6), np.random.default_rng(0))
