"""The search: propose candidates, run their trials on workers, and keep the leaders."""

from collections.abc import Callable

from salticid.errors import RunError
from salticid.progress import note, track
from salticid.screen.folder import RunFolder
from salticid.screen.leaders import Leaders
from salticid.screen.records import Settings, Trial
from salticid.screen.seeds import Purpose, stream
from salticid.screen.space import SPACES
from salticid.screen.store import Store
from salticid.screen.trial import Bench, Candidate
from salticid.screen.workers import Crash, Workers


def random_candidate(settings: Settings, index: int) -> Candidate:
    """A function of the seed and the index alone. With and without video, it differs only in whether it learns."""
    spec = SPACES[settings.space].draw(stream(settings.seed, Purpose.SPEC, index))
    return Candidate(index, spec if settings.frames else spec.without_learning())


SEARCHES: dict[str, Callable[[Settings, int], Candidate]] = {"random": random_candidate}


def find_finalists(
    settings: Settings, models: int, bench: Bench, folder: RunFolder, store: Store, workers: Workers
) -> list[Trial]:
    """Run whichever of the first `models` trials the store lacks. Returns the best five, whose models are saved."""
    earlier = store.trials()
    missing = sorted(set(range(models)) - {trial.index for trial in earlier})
    store.set_facts(planned=len(earlier) + len(missing))
    if earlier:
        note(f"Resuming {folder.path}: {len(earlier):,} trials are stored and {len(missing):,} are to run")

    leaders = Leaders(folder, store, earlier)
    candidates = (SEARCHES[settings.search](settings, index) for index in missing)
    with track("Screening", len(earlier) + len(missing), done=len(earlier)) as advance:
        for candidate, outcome in workers.run(bench.run, candidates):
            trial, model = (candidate.failed(outcome.reason), None) if isinstance(outcome, Crash) else outcome
            leaders.record(trial, model)
            if trial.error:
                note(f"Model {trial.index} failed: {trial.error}")
            advance(status="".join(f"best {best.score:.1%} (model {best.index})" for best in leaders.trials[:1]))

    if not leaders.trials:
        raise RunError(f"every trial in {folder.path} failed; the first with: {store.trials()[0].error}")
    _restore_models(leaders.without_files(), bench, folder, workers)
    leaders.tidy()
    return leaders.trials


def _restore_models(trials: list[Trial], bench: Bench, folder: RunFolder, workers: Workers) -> None:
    """Fit again any finalist whose file was deleted. It comes out the same."""
    with track("Restoring deleted finalists", len(trials)) as advance:
        for candidate, model in workers.run(bench.fit, (Candidate(trial.index, trial.spec) for trial in trials)):
            if isinstance(model, Crash):
                raise RunError(f"model {candidate.number} could not be fitted again: {model.reason}")
            model.save(folder.model(candidate.number))
            advance()
