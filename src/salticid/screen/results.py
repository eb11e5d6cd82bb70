"""Everything that a run has found so far, to read and never to change."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from salticid.errors import RunError
from salticid.scoring import Evaluation
from salticid.screen.folder import RunFolder
from salticid.screen.records import (
    FINALIST_COUNT,
    ImagesRecord,
    Role,
    SetRecord,
    Settings,
    Subject,
    Trial,
    VideoRecord,
    ranked,
)
from salticid.screen.store import open_store


@dataclass(frozen=True, eq=False)
class Validation:
    """The finalists and baselines on one set of images that no selection saw, all under the same splits.

    What is not evaluated yet is absent: during a screen the mappings are empty and `blend` is None.
    `validation.finalists[index].minus(validation.baselines["v1like"])` is a paired difference.

    Attributes:
        name: "held-out", or the name of a further set.
        classes: The class names, which labels and predictions index.
        names: Each image's file name, in the order of `labels` and of every `Evaluation`. The held-out
            set also lists the screening images that trained its classifiers; see `Evaluation.tested`.
        training_count: The number of training images in a typical split.
        finalists: By trial index, best screening score first.
        controls: By trial index, each learned finalist with its initial random filters.
        baselines: By name.
        blend: The finalists' summed kernel, where there are two or more.
    """

    name: str
    source: str
    classes: tuple[str, ...]
    names: tuple[str, ...]
    labels: np.ndarray
    groups: np.ndarray
    training_count: int
    finalists: Mapping[int, Evaluation]
    controls: Mapping[int, Evaluation]
    baselines: Mapping[str, Evaluation]
    blend: Evaluation | None
    thumbnails_path: Path

    @property
    def chance(self) -> float:
        return 1 / len(self.classes)

    @cached_property
    def thumbnails(self) -> np.ndarray:
        """(images, height, width) uint8 pictures of what the models saw, at half size."""
        return np.load(self.thumbnails_path, mmap_mode="r")


@dataclass(frozen=True, eq=False)
class Results:
    """A run at one moment, finished or not. `read_results` makes one.

    Attributes:
        video: None where filters stayed random.
        versions: Those of Python, salticid and its libraries when the run began.
        planned: The number of models asked for.
        trials: Every trial that has finished or failed, by index.
        finalists: The best five trials by screening score. That score is inflated by the selection
            itself, so the figure to report is in `held_out`.
        held_out: The third of the images that was set aside before screening.
        further: Any further sets, in the order in which they were added.
    """

    folder: Path
    settings: Settings
    images: ImagesRecord
    video: VideoRecord | None
    versions: Mapping[str, str]
    planned: int
    trials: tuple[Trial, ...]
    finalists: tuple[Trial, ...]
    held_out: Validation
    further: tuple[Validation, ...]

    @property
    def winner(self) -> Trial | None:
        """The trial with the best screening score, or None before any has finished."""
        return self.finalists[0] if self.finalists else None

    @property
    def validations(self) -> tuple[Validation, ...]:
        return self.held_out, *self.further

    @property
    def finished(self) -> bool:
        """Whether every planned trial has run and the held-out scores are in, of which the blend's comes last."""
        validated = self.held_out.blend if len(self.finalists) > 1 else self.held_out.finalists
        return len(self.trials) >= self.planned and bool(validated)

    def model_path(self, trial: Trial) -> Path:
        """A finalist's file, for `salticid.load`. A live screen deletes it when the trial drops out of the five."""
        return RunFolder(self.folder).model(trial.index)


def read_results(run: str | Path) -> Results:
    """The results in a run's folder. This is safe while a screen is writing there."""
    folder = RunFolder(Path(run))
    with open_store(folder.store) as store:
        facts, trials = store.facts(), store.trials()
        sets = [(record, store.predictions(record.fingerprint)) for record in store.sets()]
    if not sets:
        raise RunError(f"the run in {run} has no results yet")
    finalists = ranked(trials)[:FINALIST_COUNT]
    held_out, *further = (_validation(folder, record, predictions, finalists) for record, predictions in sets)
    return Results(
        folder=folder.path,
        settings=Settings(**facts["settings"]),
        images=ImagesRecord(**facts["images"]),
        video=VideoRecord(**facts["video"]) if facts["video"] else None,
        versions=facts["versions"],
        planned=facts["planned"],
        trials=tuple(trials),
        finalists=tuple(finalists),
        held_out=held_out,
        further=tuple(further),
    )


def _validation(
    folder: RunFolder, record: SetRecord, predictions: Mapping[Subject, np.ndarray], finalists: list[Trial]
) -> Validation:
    labels, groups = np.array(record.labels), np.array(record.groups)
    evaluations = {subject: Evaluation(predicted, labels, groups) for subject, predicted in predictions.items()}

    def by_index(role: Role) -> dict[int, Evaluation]:
        subjects = {trial.index: Subject.of(role, trial) for trial in finalists}
        return {index: evaluations[subject] for index, subject in subjects.items() if subject in evaluations}

    return Validation(
        name=record.name,
        source=record.source,
        classes=tuple(record.classes),
        names=tuple(record.names),
        labels=labels,
        groups=groups,
        training_count=record.training_count,
        finalists=by_index(Role.FINALIST),
        controls=by_index(Role.CONTROL),
        baselines={
            name: evaluations[Subject(role, name)] for role, name in sorted(evaluations) if role == Role.BASELINE
        },
        blend=evaluations.get(Subject.of(Role.BLEND, *finalists)),
        thumbnails_path=folder.thumbnails(record.fingerprint),
    )
