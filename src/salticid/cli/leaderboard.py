"""A run's results as tables for a terminal."""

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Column, Table

from salticid.scoring import Evaluation
from salticid.screen import Results, Validation
from salticid.screen.folder import RunFolder


def finish_screen(results: Results) -> None:
    """Show the leaderboard and write the report."""
    # `salticid results` uses this module too, and should not wait for Matplotlib.
    from salticid.report import write_report

    print_leaderboard(results)
    print(f"The report is {write_report(results.folder)}")


def print_leaderboard(results: Results) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    failed = sum(trial.status == "failed" for trial in results.trials)
    tally = f"{len(results.trials):,} of {results.planned:,} models screened"
    console.print(tally + (f"; {failed:,} failed (--json gives the reasons)." if failed else "."))
    if not results.winner:
        return
    for validation in results.validations:
        classes = f"{len(validation.classes)} classes, chance {validation.chance:.1%}"
        console.print(f"\n{validation.name} ({classes})", style="bold", soft_wrap=True)
        console.print(_table(results, validation))
    console.print("\nBalanced accuracy in percent, with 95% intervals.")
    console.print("Screening scores chose the models, so they run high. Report the held-out ones.")
    if not results.finished:
        console.print("The run is not finished. Held-out scores come at its end.")
    console.print(f"The winner is model {results.winner.index}: {RunFolder(results.folder).best}", soft_wrap=True)


def _table(results: Results, validation: Validation) -> Table:
    numbers = (
        Column(heading, justify="right", no_wrap=True) for heading in ("screening", "held out", "winner minus this")
    )
    table = Table(Column("", overflow="fold"), *numbers, box=SIMPLE_HEAD, show_edge=False, pad_edge=False)
    winner = validation.finalists.get(results.finalists[0].index)

    def add(name: str, evaluation: Evaluation | None, screening: float | None = None) -> None:
        score = "" if screening is None else f"{100 * screening:.1f}"
        accuracy = _percent("{:.1f} ({:.1f} to {:.1f})", *evaluation.accuracy) if evaluation else ""
        lead = ""
        if winner and evaluation and evaluation is not winner:
            lead = _percent("{:+.1f} ({:+.1f} to {:+.1f})", *winner.minus(evaluation))
        table.add_row(name, score, accuracy, lead)

    for trial in results.finalists:
        add(f"model {trial.index}", validation.finalists.get(trial.index), trial.score)
        if control := validation.controls.get(trial.index):
            add("  random filters", control)
    if validation.blend:
        add(f"blend of {len(results.finalists)}", validation.blend)
    for name, evaluation in validation.baselines.items():
        add(name, evaluation)
    return table


def _percent(template: str, *fractions: float) -> str:
    return template.format(*(100 * fraction for fraction in fractions))
