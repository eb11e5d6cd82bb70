"""Pinto, Doukhan, DiCarlo and Cox 2009: do the best of many random models beat V1-like on new tasks?"""

from pathlib import Path

from salticid.experiments.findings import Findings
from salticid.experiments.folder import save_figure
from salticid.experiments.pinto2009.protocol import PAPER_FRAMES, PAPER_MODELS, run_protocol
from salticid.experiments.pinto2009.summary import draw, remarks, table
from salticid.report import write_report


def reproduce_pinto2009(
    out: str | Path,
    *,
    models: int = PAPER_MODELS,
    random_models: int = 1000,
    frames: int = PAPER_FRAMES,
    jobs: int | None = None,
) -> Findings:
    """Run the paper's protocol in `out`, or resume or extend it there. Each of its four screens gets a report.

    `models` learn from `frames` frames each, a third of them on each of three videos. `random_models` do not learn.
    """
    screens = run_protocol(Path(out), models, random_models, frames, jobs)
    for results in screens.values():
        write_report(results.folder)
    return Findings(table(screens), remarks(screens), save_figure(draw(screens), Path(out, "pinto2009.png")))
