import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

from salticid.errors import RunError
from salticid.screen import read_results, to_dict


def trial_count(run) -> int:
    with suppress(RunError):
        return len(read_results(run).trials)
    return 0


def without_times(results) -> dict:
    found = to_dict(results)
    return found | {"trials": [trial | {"seconds": None} for trial in found["trials"]]}


def test_a_screen_killed_and_interrupted_on_two_jobs_ends_as_an_unbroken_one_on_one(
    finished_run, screen_options, tmp_path
):
    run = tmp_path / "run"
    options = [f"--{name}={value}" for name, value in screen_options.items() if name != "images"]
    command = [sys.executable, "-m", "salticid", "screen", screen_options["images"], "--out", run, "--jobs=2", *options]

    def stop_after_a_trial(stop) -> tuple[int, str]:
        before = trial_count(run)
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
            while trial_count(run) == before:
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.02)
            stop(process.pid)
            # Workers hold this pipe too, so it stays open for as long as there is an orphan.
            errors = process.communicate(timeout=120)[1]
        assert not read_results(run).finished
        return process.returncode, errors

    stop_after_a_trial(lambda pid: os.kill(pid, signal.SIGKILL))
    status, errors = stop_after_a_trial(lambda pid: os.killpg(pid, signal.SIGINT))
    assert status == 130
    assert "the same command resumes" in errors
    assert "Traceback" not in errors

    kept = read_results(run).trials
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert set(kept) <= set(read_results(run).trials)
    assert without_times(read_results(run)) == without_times(finished_run)
    assert (run / "best.safetensors").read_bytes() == (finished_run.folder / "best.safetensors").read_bytes()
    assert f"The winner is model {finished_run.winner.index}" in output
    assert (run / "report.html").exists()
