"""Results as JSON and as CSV, for other programs."""

import csv
import io
import json
from dataclasses import asdict
from typing import Any

from salticid.scoring import Evaluation
from salticid.screen.records import Seconds, Trial
from salticid.screen.results import Results, Validation

JSON_FORMAT = 1


def to_dict(results: Results) -> dict[str, Any]:
    """The JSON form. Scores are fractions, and one that is not known yet is None."""
    return {
        "format": JSON_FORMAT,
        "finished": results.finished,
        "planned": results.planned,
        "settings": asdict(results.settings),
        "images": asdict(results.images),
        "video": asdict(results.video) if results.video else None,
        "versions": dict(results.versions),
        **_validation(results, results.held_out),
        "validation": {each.name: _validation(results, each) for each in results.further},
        "trials": [_trial(trial) for trial in results.trials],
    }


def to_csv(results: Results) -> str:
    """A row for each trial, with its parameters, and its held-out score if it is a finalist."""
    parameters = list(dict.fromkeys(name for trial in results.trials for name in trial.parameters))
    held_out = {index: evaluation.accuracy for index, evaluation in results.held_out.finalists.items()}
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    scores = ["score", "held_out", "held_out_low", "held_out_high"]
    writer.writerow(
        ["index", "status", *scores, *(f"{step}_seconds" for step in Seconds._fields), *parameters, "error"]
    )
    # The only free text is the error, which begins with our own words, so no spreadsheet takes a cell for a formula.
    for trial in results.trials:
        estimate, values = held_out.get(trial.index, [None] * 3), map(trial.parameters.get, parameters)
        writer.writerow([trial.index, trial.status, trial.score, *estimate, *trial.seconds, *values, trial.error])
    return text.getvalue()


def _trial(trial: Trial) -> dict[str, Any]:
    return {
        "index": trial.index,
        "status": trial.status,
        "score": trial.score,
        "error": trial.error,
        "seconds": trial.seconds._asdict(),
        "spec": json.loads(trial.spec_json),
    }


def _validation(results: Results, validation: Validation) -> dict[str, Any]:
    winner = validation.finalists.get(results.winner.index) if results.winner else None

    def finalist(trial: Trial) -> dict[str, Any]:
        learned, control = validation.finalists.get(trial.index), validation.controls.get(trial.index)
        random_filters = _score(control) | {"learned_minus": _difference(learned, control)} if control else None
        return {"index": trial.index, "score": trial.score, **_score(learned), "random_filters": random_filters}

    def rival(evaluation: Evaluation) -> dict[str, Any]:
        return _score(evaluation) | {"winner_minus": _difference(winner, evaluation)}

    return {
        "classes": list(validation.classes),
        "chance": validation.chance,
        "finalists": [finalist(trial) for trial in results.finalists],
        "blend": rival(validation.blend) if validation.blend else None,
        "baselines": {name: rival(evaluation) for name, evaluation in validation.baselines.items()},
    }


def _score(evaluation: Evaluation | None) -> dict[str, Any]:
    if evaluation is None:
        return {"held_out": None, "interval": None}
    value, *interval = evaluation.accuracy
    return {"held_out": value, "interval": interval}


def _difference(first: Evaluation | None, second: Evaluation) -> dict[str, Any] | None:
    if first is None:
        return None
    value, *interval = first.minus(second)
    return {"value": value, "interval": interval}
