import definition
import models
import numpy as np
import pytest

from salticid import Hierarchy
from salticid.errors import DataError
from salticid.spec import Normalize

FRAMES = np.random.default_rng(0).random((9, 40, 46), np.float32)


def initial(spec):
    return Hierarchy(spec.without_learning(), random_state=0).fit().filters_


def test_layers_learn_bottom_up_from_their_own_runs_and_forget_winners_between_clips():
    rule = models.rule(temporal_advantage=4)
    spec = models.spec(models.layer(learn=rule), models.layer(20, learn=rule))
    runs = [[FRAMES[:2], FRAMES[2:5]], [FRAMES[5:7], FRAMES[7:]]]
    expected = []
    for bank, run in zip(initial(spec), runs, strict=True):
        maps = [[definition.output(frame, spec, expected) for frame in clip] for clip in run]
        expected.append(definition.learned(maps, bank, rule))

    def errors(frames):
        banks = Hierarchy(spec, random_state=0).fit(frames).filters_
        return [definition.error(*each) for each in zip(banks, expected, initial(spec), strict=True)]

    assert max(errors([FRAMES[:2], FRAMES[2:7], FRAMES[:0], FRAMES[7:]])) < 1e-3
    assert min(errors(FRAMES)) > 0.02


def test_a_layer_without_a_rule_keeps_its_filters_and_leaves_its_frames_to_the_others():
    spec, seen = models.spec(models.layer(), models.layer(learn=models.rule())), []
    start = initial(spec)
    first, second = Hierarchy(spec, filters=start).fit(FRAMES, progress=seen.append).filters_
    expected = definition.learned(
        [[definition.output(frame, spec, [first]) for frame in FRAMES]], start[1], models.rule()
    )
    assert np.array_equal(first, start[0])
    assert np.array_equal(start[1], initial(spec)[1])
    assert definition.error(second, expected, start[1]) < 1e-3
    assert sum(seen) == len(FRAMES)


def test_given_filters_need_not_be_standardized():
    spec = models.spec(models.layer(learn=models.rule()))
    start = 3 * initial(spec)[0] + 0.2
    expected = definition.learned([[definition.output(frame, spec, []) for frame in FRAMES]], start, models.rule())
    assert definition.error(Hierarchy(spec, filters=[start]).fit(FRAMES).filters_[0], expected) < 1e-5


def test_flat_frames_teach_nothing():
    spec = models.spec(models.layer(learn=models.rule(rebalance_below=0.5)))
    assert np.array_equal(Hierarchy(spec, random_state=0).fit(np.full_like(FRAMES, 0.3)).filters_[0], initial(spec)[0])


@pytest.mark.parametrize("size", [3, 9], ids=["direct", "Fourier"])
def test_rounding_noise_on_a_flat_region_is_not_learned_by_the_layer_above(size):
    amplify = Normalize(size=3, center=False, gain=10, threshold=1)
    layers = models.layer(32, size, exponent=1, normalize=amplify), models.layer(learn=models.rule())
    spec = models.spec(*layers, size=(100, 100), normalize=amplify)
    frame = np.random.default_rng(0).random((100, 100), np.float32)
    frame[:, 30:] = 0.7
    first, second = initial(spec)
    exact = first - first.mean(axis=(1, 2, 3), keepdims=True, dtype=float)
    expected = definition.learned([[definition.output(frame, spec, [exact])]], second, models.rule())
    assert definition.error(Hierarchy(spec, random_state=0).fit(frame[None]).filters_[1], expected, second) < 1e-3


@pytest.mark.parametrize(("frames", "below", "respawned"), [(2, 0.1, True), (1, 0.1, False), (2, 0, False)])
def test_a_filter_that_never_wins_restarts_beside_the_top_winner_once_enough_updates_are_made(frames, below, respawned):
    """A frame has 17 x 20 tiles, and four filters are checked after 400 updates."""
    spec = models.spec(models.layer(4, learn=models.rule(rate=1e-4, rebalance_below=below)))
    start = initial(spec)[0]
    start[1] *= 2
    start[3] = 0
    bank = Hierarchy(spec, filters=[start], random_state=0).fit(FRAMES[:frames]).filters_[0]
    if respawned:
        distances = np.linalg.norm((bank[:3] - bank[3]).reshape(3, -1), axis=1)
        assert 0.03 < distances.min() < 0.105
        assert (bank[3].mean(), np.linalg.norm(bank[3])) == pytest.approx((0, 1), abs=1e-6)
    else:
        assert not bank[3].any()


def test_filters_stay_standardized_over_a_million_updates():
    rule = models.rule(rate=1e-4, unit_patches=False, competition_size=1, competition_stride=1)
    bank = Hierarchy(models.spec(models.layer(3, learn=rule)), random_state=0).fit([FRAMES] * 75).filters_[0]
    assert np.abs(bank.mean(axis=(1, 2, 3))).max() < 1e-7
    assert np.linalg.norm(bank.reshape(3, -1), axis=1) == pytest.approx(1, abs=1e-6)


def test_one_seed_gives_the_same_filters_on_any_number_of_threads():
    rule = models.rule(competition_stride=1, rebalance_below=0.5)
    spec = models.spec(models.layer(17, learn=rule), models.layer(learn=rule))
    one, three = (Hierarchy(spec, random_state=1, n_jobs=jobs).fit([FRAMES] * 6).filters_ for jobs in (1, 3))
    assert all(map(np.array_equal, one, three))


@pytest.mark.parametrize("frames", [None, FRAMES[:1]])
def test_too_few_frames(frames):
    with pytest.raises(DataError, match="at least 2 frames"):
        Hierarchy(models.spec(*[models.layer(learn=models.rule())] * 2)).fit(frames)
