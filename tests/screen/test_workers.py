import os
import signal

import pytest
from threadpoolctl import threadpool_info

from salticid.screen.workers import Crash, Workers


def test_a_crash_is_blamed_on_its_own_call_and_only_if_it_recurs(tmp_path):
    def call(item):
        first_attempt = not (tmp_path / item).exists()
        (tmp_path / item).touch()
        if item == "fatal" or (item == "accident" and first_attempt):
            os.kill(os.getpid(), signal.SIGKILL)
        if item == "faulty":
            raise OSError("disk full")
        return max(library["num_threads"] for library in threadpool_info())

    with Workers(2, prepare=lambda: None) as workers:
        outcomes = dict(workers.run(call, ["fatal", "accident", "sound"]))
        assert outcomes == {"fatal": Crash("the worker process died with SIGKILL(-9)"), "accident": 1, "sound": 1}
        with pytest.raises(OSError, match="disk full"):
            list(workers.run(call, ["faulty"]))
