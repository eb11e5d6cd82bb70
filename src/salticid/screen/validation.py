"""Scoring the finalists, their controls, their blend and the baselines on images that no selection saw."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from salticid.atomic import write_whole
from salticid.baselines import BASELINES, pretrained
from salticid.data.cache import Stack
from salticid.errors import RunError
from salticid.hierarchy import load
from salticid.progress import note, track
from salticid.scoring import Features, image_kernel
from salticid.screen.folder import RunFolder
from salticid.screen.records import Role, Subject, Trial
from salticid.screen.store import Store
from salticid.screen.tasks import ValidationSet
from salticid.screen.trial import Bench, Candidate
from salticid.screen.workers import Crash, Workers

# A recipe is light enough to send to a worker, and builds the features there.
Recipe = Callable[[], Features]


def register_sets(folder: RunFolder, store: Store, sets: list[ValidationSet]) -> None:
    """Add the sets that the run does not have yet. A known set may have moved, but may not have changed."""
    earlier = store.sets()
    fingerprints = {record.name: record.fingerprint for record in earlier}
    records = [validation_set.record for validation_set in sets]
    for validation_set, record in zip(sets, records, strict=True):
        if not folder.thumbnails(record.fingerprint).exists():
            _write_thumbnails(folder.thumbnails(record.fingerprint), validation_set)
        if record.fingerprint in fingerprints.values():
            continue
        if record.name in fingerprints:
            raise RunError(
                f"{folder.path} already has a set named {record.name!r}, with other images, labels or groups"
            )
        store.add_set(record)
        fingerprints[record.name] = record.fingerprint
    for record in earlier:
        if record.fingerprint not in (given.fingerprint for given in records):
            note(
                f"The set {record.name} keeps its results, but new finalists are scored on it only if it is given again"
            )


def subjects(folder: RunFolder, bench: Bench, finalists: list[Trial], hub_models: list[str]) -> dict[Subject, Recipe]:
    """Everything to evaluate but the blend, with the slowest first so that workers finish together."""
    recipes: dict[Subject, Recipe] = {Subject(Role.BASELINE, name): partial(pretrained, name) for name in hub_models}
    recipes |= {Subject(Role.BASELINE, name): partial(_baseline, name) for name in reversed(BASELINES)}
    for trial in finalists:
        recipes[Subject.of(Role.FINALIST, trial)] = partial(_saved, folder.model(trial.index).absolute())
        if trial.spec.learns:
            untrained = Candidate(trial.index, trial.spec.without_learning())
            recipes[Subject.of(Role.CONTROL, trial)] = partial(_fitted, bench, untrained)
    return recipes


def validate(
    validation_set: ValidationSet,
    recipes: Mapping[Subject, Recipe],
    finalists: list[Trial],
    store: Store,
    workers: Workers,
) -> None:
    """Store the predictions of each subject, and of the finalists' blend, that the store lacks for this set."""
    task, fingerprint = validation_set.task, validation_set.record.fingerprint
    stored = store.predictions(fingerprint)
    blend = Subject.of(Role.BLEND, *finalists)
    members = [] if blend in stored or len(finalists) < 2 else [Subject.of(Role.FINALIST, t) for t in finalists]
    jobs = [
        _KernelJob(subject, recipe, validation_set.images.stack, task.rows)
        for subject, recipe in recipes.items()
        if subject not in stored or subject in members
    ]

    kernels = {}
    with track(f"Validating on {validation_set.name}", len(jobs)) as advance:
        for job, kernel in workers.run(_KernelJob.run, jobs):
            if isinstance(kernel, Crash):
                raise RunError(f"{' '.join(job.subject)} was not scored on {validation_set.name}: {kernel.reason}")
            if job.subject not in stored:
                store.add_predictions(fingerprint, job.subject, task.predict(kernel))
            if job.subject in members:
                kernels[job.subject] = kernel
            advance()
    if members:
        store.add_predictions(fingerprint, blend, task.predict(*(kernels[member] for member in members)))


@dataclass(frozen=True)
class _KernelJob:
    subject: Subject
    recipe: Recipe
    images: Stack
    rows: np.ndarray

    def run(self) -> np.ndarray:
        # The system's temporary folder is often held in memory, and the cache's is not.
        return image_kernel(self.recipe(), self.images.open(), self.rows, scratch=self.images.path.parent)


def _baseline(name: str) -> Features:
    return BASELINES[name]


def _saved(path: Path) -> Features:
    return load(path).set_params(n_jobs=1).transform


def _fitted(bench: Bench, candidate: Candidate) -> Features:
    return bench.fit(candidate).transform


def _write_thumbnails(path: Path, validation_set: ValidationSet) -> None:
    images = validation_set.images.stack.open()
    height, width = (side // 2 for side in images.shape[1:])
    blocks = (images[row, : 2 * height, : 2 * width].reshape(height, 2, width, 2) for row in validation_set.task.rows)
    with write_whole(path) as file:
        np.save(file, np.array([np.rint(255 * block.mean(axis=(1, 3))).astype(np.uint8) for block in blocks]))
