"""Unsupervised learning from video, one layer after another from the bottom up."""

from collections.abc import Callable, Sequence
from itertools import chain, islice

import numpy as np

from salticid.hierarchy.correlation import Correlation
from salticid.hierarchy.engine import Engine
from salticid.hierarchy.filters import standardize
from salticid.hierarchy.frames import Images, split_runs
from salticid.hierarchy.plan import plan
from salticid.kernels.buffers import Floats
from salticid.kernels.compete import NO_WINNER, Competition
from salticid.spec import Learn, Shape, Spec

UPDATES_BETWEEN_CHECKS = 100
"""For each filter: how many updates go by before the wins are checked for balance."""

JITTER = 0.1


def learn(
    spec: Spec,
    filters: Sequence[Floats],
    clips: list[Images],
    rng: np.random.Generator,
    threads: int,
    progress: Callable[[int], object],
) -> list[Floats]:
    """The banks after each layer that has a rule has learned from its own run of the clips' frames."""
    banks = list(filters)
    learners = [(index, layer, layer.learn) for index, layer in enumerate(spec.layers) if layer.learn]
    for (index, layer, rule), run in zip(learners, split_runs(clips, len(learners)), strict=True):
        learner = Learner(rule, banks[index], layer.filtered_shape(spec.shapes[index]), rng)
        maps = chain.from_iterable(Engine(spec, banks[:index]).stream(run, threads))
        for clip in run:
            learner.start_clip()
            for source in islice(maps, len(clip)):
                learner.see(source)
                progress(1)
        banks[index] = learner.bank
    return banks


class Learner:
    """One layer's filters, while they learn."""

    def __init__(self, rule: Learn, bank: Floats, responses: Shape, rng: np.random.Generator) -> None:
        self._rule, self._rng, self._shape = rule, rng, bank.shape
        self._state = state = Competition.allocate(rule, bank, responses)
        self._weights = state.bank[:, :, : state.span]
        self._moved = np.zeros(len(bank), bool)
        _, size, _, depth = bank.shape
        tiling = plan(responses, size, depth, learning=True, share_read=(state.run / state.period) ** 2)
        self._correlation = Correlation(bank, tiling)
        self._compete, _ = self._correlation.into(state)

    @property
    def bank(self) -> Floats:
        """The filters. Those that moved are standardized afresh, since rounding has let their means drift."""
        bank = self._weights.copy()
        bank[self._moved] = standardize(bank[self._moved].astype(np.float64))
        return bank.reshape(self._shape)

    def start_clip(self) -> None:
        self._state.last_winners.fill(NO_WINNER)

    def see(self, source: Floats) -> None:
        """Learn from one frame's map, which must have a vector of readable memory after it."""
        wins = self._state.wins
        before = wins.copy()
        self._compete(source[None], source[None])
        changed = wins != before
        if (updates := wins.sum()) >= UPDATES_BETWEEN_CHECKS * len(wins):
            losers = wins * len(wins) / updates < self._rule.rebalance_below
            if losers.any():
                self._respawn(np.flatnonzero(losers), int(wins.argmax()))
                changed |= losers
            wins.fill(0)
        self._moved |= changed
        self._correlation.refresh(self._state.bank, changed)

    def _respawn(self, losers: np.ndarray, champion: int) -> None:
        jitter = standardize(self._rng.standard_normal((len(losers), *self._weights.shape[1:]), np.float32))
        self._weights[losers] = standardize(self._weights[champion] + np.float32(JITTER) * jitter)
        self._state.moments[losers] = 0, 1
