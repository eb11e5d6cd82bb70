"""The best trials so far, and their model files."""

from salticid.atomic import write_whole
from salticid.hierarchy import Hierarchy
from salticid.screen.folder import RunFolder
from salticid.screen.records import FINALIST_COUNT, Trial, ranked
from salticid.screen.store import Store


class Leaders:
    """Records trials, and keeps the weights of the best five only: they take long to learn, and much room."""

    def __init__(self, folder: RunFolder, store: Store, trials: list[Trial]) -> None:
        self._folder = folder
        self._store = store
        self.trials = ranked(trials)[:FINALIST_COUNT]
        folder.finalists.mkdir(exist_ok=True)

    def record(self, trial: Trial, model: Hierarchy | None) -> None:
        """A model is saved before its trial is stored and deleted after, so no kill leaves a leader without one."""
        self.trials = ranked([*self.trials, trial])[:FINALIST_COUNT]
        leads = trial in self.trials
        if leads and model:
            model.save(self._folder.model(trial.index))
        self._store.add_trial(trial)
        if leads and not self.without_files():
            self.tidy()

    def without_files(self) -> list[Trial]:
        return [trial for trial in self.trials if not self._folder.model(trial.index).exists()]

    def tidy(self) -> None:
        """Copy the winner to its well-known name, and delete the models that no longer lead or were half saved."""
        kept = [self._folder.model(trial.index) for trial in self.trials]
        winner = kept[0].read_bytes()
        if not self._folder.best.exists() or self._folder.best.read_bytes() != winner:
            with write_whole(self._folder.best) as file:
                file.write(winner)
        for path in self._folder.finalists.iterdir():
            if path not in kept and (path.stem.isdigit() or path.suffix == ".partial"):
                path.unlink()
