"""Does the paper's learning rule help? Each model is compared with itself, by layer and by rate."""

from collections.abc import Sequence
from pathlib import Path

from salticid.data.video import DEFAULT_FRAMES
from salticid.experiments.findings import Findings
from salticid.experiments.folder import save_figure
from salticid.experiments.learning.study import run_study
from salticid.experiments.learning.summary import draw, remarks, table


def reproduce_learning(
    images: Sequence[str | Path],
    video: str | Path,
    out: str | Path,
    *,
    models: int = 24,
    frames: int = DEFAULT_FRAMES,
    jobs: int | None = None,
) -> Findings:
    """Measure what learning from `video` does to accuracy on each set of `images`. The same call resumes in `out`."""
    sets = [Path(source) for source in images]
    scores, names = run_study(sets, Path(video), Path(out), models, frames, jobs), [source.stem for source in sets]
    return Findings(
        table(scores, names), remarks(scores, names), save_figure(draw(scores, names), Path(out, "learning.png"))
    )
