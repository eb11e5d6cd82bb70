"""What a run keeps: its settings, its trials, and the sets on which it is validated."""

import json
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Literal, NamedTuple

from salticid.screen.space import Value, parameters_of
from salticid.spec import Spec, as_spec

FINALIST_COUNT = 5
HELD_OUT = "held-out"


@dataclass(frozen=True)
class Settings:
    """What decides a run's trials, besides its data. `frames` is None where there is no video."""

    seed: int
    space: str
    search: str
    frames: int | None


@dataclass(frozen=True)
class ImagesRecord:
    """The labelled images of a screen. `training_count` and `test_count` are the sides of a typical split."""

    source: str
    fingerprint: str
    count: int
    group_count: int
    screening_count: int
    held_out_count: int
    split_count: int
    training_count: int
    test_count: int


@dataclass(frozen=True)
class VideoRecord:
    """The video of a screen. It was looped if `distinct_frames` is under the settings' `frames`."""

    source: str
    fingerprint: str
    clip_count: int
    distinct_frames: int


class Seconds(NamedTuple):
    """The CPU time of a trial's steps, which does not count waiting or a suspended machine."""

    learn: float = 0.0
    features: float = 0.0
    score: float = 0.0


@dataclass(frozen=True)
class Trial:
    """One screened model. It has a `score`, its balanced accuracy on the screening images, or else an `error`."""

    index: int
    spec_json: str
    score: float | None = None
    error: str | None = None
    seconds: Seconds = field(default_factory=Seconds)

    @property
    def status(self) -> Literal["done", "failed"]:
        return "failed" if self.score is None else "done"

    @cached_property
    def spec(self) -> Spec:
        return as_spec(json.loads(self.spec_json))

    @cached_property
    def parameters(self) -> dict[str, Value]:
        """The spec as a flat dict, with names such as `layer2.pool.size`."""
        return parameters_of(json.loads(self.spec_json))


def ranked(trials: list[Trial]) -> list[Trial]:
    """The finished trials, best first. Ties go to the lower index."""
    return sorted((trial for trial in trials if trial.score is not None), key=lambda t: (-(t.score or 0), t.index))


class Role(StrEnum):
    FINALIST = "finalist"
    CONTROL = "control"
    BLEND = "blend"
    BASELINE = "baseline"


class Subject(NamedTuple):
    """What is evaluated: a baseline by its name, or a finalist, its control or a blend by their trials' indices."""

    role: Role
    name: str

    @classmethod
    def of(cls, role: Role, *trials: Trial) -> "Subject":
        return cls(role, "+".join(str(trial.index) for trial in trials))


@dataclass(frozen=True)
class SetRecord:
    """The images that a validation task uses. `labels` index `classes`, and `fingerprint` covers the splits too."""

    name: str
    source: str
    fingerprint: str
    classes: list[str]
    names: list[str]
    labels: list[int]
    groups: list[int]
    training_count: int
