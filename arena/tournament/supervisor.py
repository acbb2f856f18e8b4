"""Runs on a Ray worker. It plays batches in a subprocess, so a hang or a crash has one culprit.

The subprocess keeps its pairing, seed, round and turn in shared memory, where they outlive it.
"""

import os
import signal
import tempfile
from contextlib import suppress
from typing import NamedTuple

import psutil

from arena.errors import Interrupted
from arena.referee.clock import PAIRING, ROLES, ROUND, SEED, TURN, elapsed, shared_progress, slower_role
from arena.referee.outcomes import CRASH, TIMEOUT, Outcome, out_of_memory, timed_out, when
from arena.tournament.child import Child
from arena.tournament.job import Job
from arena.tournament.schedule import Batch, Results

WATCH_SECONDS, DATA_COPIES = 0.02, 30
MEMORY_SHARE = 0.6
"""Of the machine, at most. Ray's own monitor, which would retry without end, acts at 95%."""
GRACE_SECONDS = 1.0
"""Past the time limit, for the subprocess to stop the match itself and report where it was."""
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Death(NamedTuple):
    pairing: int
    """0 if no match was being played."""
    outcome: Outcome


class Supervisor:
    def __init__(self, job: Job, hash_seed: int = 0) -> None:
        self.job, self._hashing = job, {"PYTHONHASHSEED": str(hash_seed)}
        self._child: Child | None = None
        self._machine_bytes = psutil.virtual_memory().total
        self._memory = tempfile.TemporaryFile()  # noqa: SIM115  It lives as long as this object.
        self._progress = shared_progress(self._memory.fileno())

    def play(self, batch: Batch) -> Results:
        """The results of some of the batch, and at least one. The schedule deals the rest again."""
        result = self._attempt(batch)
        if isinstance(result, Death) and not (result.pairing and result.outcome.status == TIMEOUT):
            # It may have been killed from outside, or filled by earlier matches, so it is tried alone.
            result = self._attempt([(result.pairing, [result.outcome.seed])] if result.pairing else batch)
        if not isinstance(result, Death):
            return result
        if not result.pairing:
            raise Interrupted(f"A worker process could not start.\n{result.outcome.traceback}")
        return [(result.pairing, result.outcome)]

    def take(self, job: Job) -> None:
        same_run, self.job = job.run == self.job.run, job
        if same_run and self._child:
            with suppress(ConnectionError):
                self._child.connection.send(job)
        else:
            self.close()

    def close(self) -> str:
        child, self._child = self._child, None
        return child.close() if child else ""

    def start(self, batch: Batch) -> None:
        with suppress(ConnectionError):
            if self._child is None:
                self._progress[:] = 0
                home = {"HOME": self.job.home} if self.job.home else {}
                self._child = Child(
                    "arena.tournament.worker",
                    os.environ | _ONE_THREAD | self._hashing | home,
                    [self._memory.fileno()],
                    detached=True,
                )
                self._child.connection.send(self.job)
            self._child.connection.send(batch)

    def finish(self) -> Outcome:
        """The outcome of the one piece of work that was started."""
        result = self._result()
        return result.outcome if isinstance(result, Death) else result[0][1]

    def _attempt(self, batch: Batch) -> Results | Death:
        self.start(batch)
        return self._result()

    def _result(self) -> Results | Death:
        assert self._child is not None
        connection, process, exceeded = self._child.connection, self._child.process, None
        with suppress(EOFError, ConnectionError, psutil.NoSuchProcess):
            watched = psutil.Process(process.pid)
            while not connection.poll(WATCH_SECONDS) and process.poll() is None and not exceeded:
                exceeded = self._exceeded(watched)
            if not exceeded and connection.poll():
                reply: Results | Exception = connection.recv()
                if isinstance(reply, Exception):
                    self.close()
                    raise reply
                return reply
        return self._autopsy(exceeded)

    def _exceeded(self, process: psutil.Process) -> Outcome | None:
        """The limit that the running match has passed, if any. The job's data files are not counted."""
        seed, role = int(self._progress[SEED]), slower_role(self._progress)
        if elapsed(self._progress) > self.job.timeout + GRACE_SECONDS:
            return timed_out(seed, role, self.job.timeout)
        limit = min(self.job.memory, MEMORY_SHARE * self._machine_bytes / 1e9)
        if process.memory_info().rss > 1e9 * limit + DATA_COPIES * len(self.job.pairings):
            return out_of_memory(seed, role, limit)._replace(memory_limit=self.job.memory)
        return None

    def _autopsy(self, exceeded: Outcome | None) -> Death:
        assert self._child is not None
        child, self._child = self._child, None
        log, code = child.close(patience=0 if exceeded else 5), child.process.returncode
        pairing, seed, turn, played = (int(self._progress[word]) for word in (PAIRING, SEED, TURN, ROUND))
        if exceeded:
            return Death(pairing, exceeded)
        how = f"exit status {code}" if code >= 0 else signal.strsignal(-code)
        reason = f"crashed its process {when(played)} ({how}). Look for an exit, or a fault in native code"
        # A kill may have come from outside both times, so the next run plays that match again.
        again = 0.0 if code in (-signal.SIGKILL, -signal.SIGTERM) else None
        return Death(
            pairing, Outcome(seed, CRASH, fault=ROLES[turn], reason=reason, traceback=log, time_limit=again)
        )


_current: Supervisor | None = None


def supervised(token: str, job: list[object], batch: Batch) -> Results:
    """The Ray task. The job's reference comes in a list, so that it is fetched only once."""
    import ray

    global _current
    if _current is None:
        _current = Supervisor(ray.get(job[0]))
    elif _current.job.token != token:
        _current.take(ray.get(job[0]))
    return _current.play(batch)
