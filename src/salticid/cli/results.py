"""`salticid results`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option


def results(
    run: Annotated[Path, Argument(help="A run's folder. The screen may still be running.")],
    as_json: Annotated[bool, Option("--json", help="Print everything as JSON.")] = False,
    as_csv: Annotated[bool, Option("--csv", help="Print a row for each trial, with its parameters.")] = False,
) -> None:
    """Show a run's leaderboard, or export its results."""
    if as_json and as_csv:
        raise BadParameter("give --json or --csv, not both")

    from salticid.cli.leaderboard import print_leaderboard
    from salticid.screen import read_results, to_csv, to_dict

    found = read_results(run)
    if as_json:
        print(json.dumps(to_dict(found)))
    elif as_csv:
        print(to_csv(found), end="")
    else:
        print_leaderboard(found)
