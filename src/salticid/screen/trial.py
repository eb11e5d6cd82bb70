"""One trial: learn a model's filters, compute its features, and score them."""

from dataclasses import dataclass
from time import process_time
from typing import NamedTuple

import numpy as np

from salticid.data import Video
from salticid.data.cache import Stack
from salticid.hierarchy import Hierarchy
from salticid.scoring import Task, linear_kernel
from salticid.screen.records import Seconds, Trial
from salticid.screen.seeds import Purpose, stream
from salticid.spec import Spec

MOST_FEATURES = 5000


class Candidate(NamedTuple):
    number: int
    spec: Spec

    def failed(self, reason: str) -> Trial:
        return Trial(self.number, self.spec.model_dump_json(), error=reason)


@dataclass(frozen=True)
class Bench:
    """All that a trial depends on besides its candidate. `images` holds the task's rows, and none that is held out."""

    seed: int
    images: Stack
    task: Task
    video: Video | None

    def fit(self, candidate: Candidate) -> Hierarchy:
        """The candidate's model. Its initial filters depend on its number, and not on whether it learns."""
        random_state = int(stream(self.seed, Purpose.FILTERS, candidate.number).integers(2**32))
        frames = self.video.pieces() if self.video and candidate.spec.learns else None
        return Hierarchy(candidate.spec, random_state=random_state, n_jobs=1).fit(frames)

    def run(self, candidate: Candidate) -> tuple[Trial, Hierarchy | None]:
        """The trial, with its model unless it failed."""
        try:
            started = process_time()
            model = self.fit(candidate)
            learned = process_time()
            features = self.features(model, candidate.number)
            transformed = process_time()
            score = self.task.score(linear_kernel(features))
        except OSError:
            raise  # A lost file or a full disk is no fault of the model, and would fail every later trial too.
        except Exception as error:
            return candidate.failed(f"{type(error).__name__}: {error}"), None
        seconds = Seconds(learned - started, transformed - learned, process_time() - transformed)
        return Trial(candidate.number, candidate.spec.model_dump_json(), score, seconds=seconds), model

    def features(self, model: Hierarchy, number: int) -> np.ndarray:
        """The random sample of a candidate's features on which it is scored."""
        count, rng = model.spec_.feature_count, stream(self.seed, Purpose.FEATURES, number)
        columns = np.sort(rng.choice(count, min(count, MOST_FEATURES), replace=False))
        return model.transform(self.images.open(), columns=columns)
