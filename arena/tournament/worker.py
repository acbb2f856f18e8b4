"""Plays batches: in the caller's process, or as a supervised process of its own."""

import ctypes
import faulthandler
import os
import pickle
import signal
import socket
import sys
import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path

from arena.environment import installation, one_thread
from arena.errors import InputError
from arena.referee.clock import PAIRING, SEED, Clock, shared_progress
from arena.referee.outcomes import TIMEOUT
from arena.referee.pairing import Pairing
from arena.referee.referee import Referee
from arena.referee.turns import sampling_turns
from arena.tournament.child import parent_connection
from arena.tournament.job import Errand, Job
from arena.tournament.schedule import BATCH_SECONDS, Batch, Results, Schedule

IDLE_SECONDS = 60
_PR_SET_PDEATHSIG = 1


def play_batch(referee: Referee, pairings: Mapping[int, Pairing | Errand], batch: Batch) -> Results:
    """Play in order. Leave the rest after a timeout, or once the batch has far outrun its estimate."""
    results: Results = []
    deadline, progress = time.monotonic() + 4 * BATCH_SECONDS, referee.clock.progress

    def announced(pairing: int, seeds: list[int]) -> Iterator[int]:
        for seed in seeds:
            if results and time.monotonic() > deadline:
                return
            progress[PAIRING], progress[SEED] = pairing, seed
            yield seed

    for pairing, seeds in batch:
        work, due = pairings[pairing], announced(pairing, seeds)
        stream = referee.play(work, due) if isinstance(work, Pairing) else work.outcomes(referee, due)
        with closing(stream):
            for outcome in stream:
                results.append((pairing, outcome))
                if outcome.status == TIMEOUT:
                    deadline = 0
                    break
    progress[PAIRING] = 0
    return results


def play_in_process(
    pairings: Mapping[int, Pairing | Errand], schedule: Schedule, timeout: float
) -> Generator[Results, None, None]:
    with Clock(timeout) as clock, sampling_turns(clock.progress), one_thread():
        referee = Referee(clock)
        while batch := schedule.next_batch():
            yield schedule.record(batch, play_batch(referee, pairings, batch))


def _serve() -> None:
    if sys.platform == "linux":  # Die with the supervisor, even inside an endless compiled loop.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        with suppress(OSError):  # Short of memory, the kernel should end this process, and not Ray.
            Path("/proc/self/oom_score_adj").write_text("1000")
    connection = parent_connection()
    job: Job = connection.recv()
    here = installation(job.libraries) if job.versions else {}
    differences = [
        f"{name} {here.get(name, 'missing')}, not {one}"
        for name, one in job.versions.items()
        if here.get(name) != one
    ]
    if differences:
        message = f"A worker on {socket.gethostname()} has {'; '.join(differences)}."
        connection.send(InputError(f"{message} Install the same on every node."))
        return
    sys.path += [entry for entry in job.search_path if entry not in sys.path]
    pairings = pickle.loads(job.pairings)
    # From here on the log gets only a crash's traceback, whatever the players print.
    faulthandler.enable(os.dup(2))
    os.dup2(1, 2)
    with Clock(job.timeout, shared_progress(int(sys.argv[2]))) as clock, sampling_turns(clock.progress):
        referee = Referee(clock)
        while connection.poll(IDLE_SECONDS):
            if isinstance(request := connection.recv(), Job):
                pairings = pickle.loads(request.pairings)
            else:
                connection.send(play_batch(referee, pairings, request))


if __name__ == "__main__":
    _serve()
