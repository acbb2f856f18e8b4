"""The round-robin on Ray: the caller's own, a cluster at an address, or one started for this run.

For the last two, Ray's driver lives in a subprocess. Ray reads its settings from the environment
when it is imported and keeps them, so that leaves the caller's process as it was.
"""

import ipaddress
import logging
import os
import secrets
import shutil
import site
import socket
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from arena.ambient import collect_garbage_seldom
from arena.environment import installation
from arena.errors import InputError, Interrupted
from arena.referee.outcomes import CRASH, Outcome
from arena.tournament.child import Child, parent_connection
from arena.tournament.job import Job
from arena.tournament.schedule import Batch, Results, Schedule
from arena.tournament.supervisor import supervised

RETRIES, LOSSES = 1, 2
"""Ray retries a batch whose worker dies. A match that then loses its worker alone so often is to blame."""
RESUME = "Finished matches are kept, and the same command goes on from there."
SHUTDOWN_SECONDS = 60
_NO_REPORTS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "off",
    # Under `uv run`, Ray would upload the working directory and rebuild the environment.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}
# Despite its name, this confines Ray to loopback on Linux too.
_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
# Otherwise `ray.init` waits for the first workers, and for ever if one of them dies as it starts.
_WORKERS_ON_DEMAND = {"RAY_prestart_worker_first_driver": "0"}


def quiet_environment(home: Path) -> dict[str, str]:
    """Variables under which a new Ray listens on loopback only, needs a token and contacts nobody."""
    # Without this file in its home, Ray probes the cloud metadata addresses, even with reports off.
    (home / "ray_bootstrap_config.yaml").write_text("{}\n")
    token = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
    return {**_NO_REPORTS, **_LOOPBACK, **token, "HOME": str(home), "PYTHONUSERBASE": site.getuserbase()}


class Cluster(ExitStack):
    """Ray is started, or joined, when it first has something to play, and stays until this is closed.

    `meanwhile` is called as it starts.
    """

    def __init__(
        self, workers: int | None, address: str | None, meanwhile: Callable[[], None] = lambda: None
    ) -> None:
        super().__init__()
        self._workers, self._address, self._meanwhile = workers, address, meanwhile
        self._is_private = address in (None, "local")
        self._driver: Child | None = None
        self._run = secrets.token_hex()

    def play(self, job: Job, schedule: Schedule) -> Generator[Results, None, None]:
        job, is_callers = replace(job, run=self._run), self._address is None and callers_ray()
        if is_callers or not self._is_private:
            job = replace(job, versions=installation(job.libraries))
        if is_callers:
            yield from _deal(job, schedule, self._workers)
            return
        request = (
            (replace(job, home=str(Path.home())), schedule, None)
            if self._is_private
            else (job, schedule, self._workers)
        )
        reply: Results | Exception | None = []
        with suppress(EOFError, ConnectionError):
            driver = self._driver or self._start()
            driver.connection.send(request)
            self._meanwhile()
            while isinstance(reply, list):
                yield reply
                reply = driver.connection.recv()
        if isinstance(reply, Exception):
            raise reply
        if reply is not None:
            assert self._driver is not None
            stopped = Interrupted(f"Ray stopped before the run was over. {RESUME}")
            stopped.add_note("\n".join(self._driver.close(SHUTDOWN_SECONDS).splitlines()[-3:]))
            raise stopped

    def hang_up(self) -> None:
        """Let Ray begin to shut down."""
        if self._driver:
            self._driver.connection.close()

    def _start(self) -> Child:
        options: dict[str, Any] = {"address": self._address or "local"}
        if self._is_private:
            # Ray's sockets go in here, and their paths must be short.
            home = self.enter_context(
                tempfile.TemporaryDirectory(prefix="arena-", dir="/tmp", ignore_cleanup_errors=True)
            )
            environment = quiet_environment(Path(home)) | _WORKERS_ON_DEMAND | {"TMPDIR": home}
            options |= {
                "num_cpus": self._workers or cores(),
                "num_gpus": 0,
                "include_dashboard": False,
                "object_store_memory": 200_000_000,
                "_temp_dir": home,
            }
        else:
            environment = _NO_REPORTS | (_LOOPBACK if _reach(options["address"]) else {})
        # It is detached: after Ctrl-C or this process's death, it sees the pipe close and shuts Ray down.
        self._driver = Child(__name__, os.environ | environment, detached=True)
        self.callback(self._driver.close, SHUTDOWN_SECONDS)
        self._driver.connection.send(options)
        return self._driver


def callers_ray() -> bool:
    return "ray" in sys.modules and bool(sys.modules["ray"].is_initialized())


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _reach(address: str) -> bool:
    """Fail fast if nothing listens at the address, where Ray would retry for minutes. Is it loopback?"""
    try:
        parts = urlsplit(address if "//" in address else f"//{address}")
        if not parts.hostname or not parts.port:
            raise ValueError("write it as HOST:PORT")
        with socket.create_connection((parts.hostname, parts.port), timeout=10) as connection:
            return ipaddress.ip_address(connection.getpeername()[0]).is_loopback
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Ray cluster at '{address}': {error}.") from None


def _deal(job: Job, schedule: Schedule, workers: int | None) -> Generator[Results, None, None]:
    """Keep the workers busy. It yields several times a second, if only an empty list."""
    import ray

    task = ray.remote(num_cpus=1, max_retries=RETRIES)(supervised)
    shared = [ray.put(job)]
    running: dict[Any, Batch] = {}
    losses: Counter[tuple[int, int]] = Counter()

    def collect(reference: Any) -> Results:
        batch = running.pop(reference)
        try:
            return schedule.record(batch, ray.get(reference))
        except ray.exceptions.RayTaskError as error:
            if isinstance(error.cause, InputError | Interrupted):
                raise error.cause from None
            raise InputError(
                f"A worker could not run regret-arena: {error.cause!r}. Install the same on every node."
            ) from None
        except ray.exceptions.RayError:
            (pairing, (seed, *more_seeds)), *more_pairings = batch
            losses[pairing, seed] += not (more_seeds or more_pairings)
            schedule.isolate(batch)
            return schedule.record(batch, [(pairing, _lost(seed))] * (losses[pairing, seed] >= LOSSES))

    try:
        while True:
            # With no limit, a second batch waits behind each, so that no worker idles.
            slots = workers or 2 * max(1, int(ray.cluster_resources().get("CPU", 0)))
            while len(running) < slots and (batch := schedule.next_batch()):
                running[task.remote(job.token, shared, batch)] = batch
            if not running:
                return
            finished, _ = ray.wait(list(running), timeout=0.2)
            yield [result for one in finished for result in collect(one)]
    finally:
        for one in running:
            ray.cancel(one, force=True)


def _lost(seed: int) -> Outcome:
    reason = "lost its worker again and again. Look for signals that it sends, or a machine short of memory"
    return Outcome(seed, CRASH, fault="learner", reason=reason, time_limit=0.0)


def _skip_unused_services() -> None:
    """Each is a Python process that slows the start, and `ray.init` has no option to leave it out."""
    from ray._private.node import Node

    for name in ("start_monitor", "start_log_monitor", "start_api_server"):
        setattr(Node, name, lambda *_, **__: None)


def _drive() -> None:
    collect_garbage_seldom()
    import ray

    _skip_unused_services()
    connection = parent_connection()
    options, request = connection.recv(), connection.recv()
    with ExitStack() as stack:
        if "_temp_dir" in options:  # The parent removes it too, but may have been killed.
            stack.callback(shutil.rmtree, options["_temp_dir"], ignore_errors=True)
        stack.callback(ray.shutdown)
        try:
            try:
                ray.init(**options, log_to_driver=False, logging_level=logging.ERROR)
            except Exception as error:
                raise InputError(f"Cannot use Ray at '{options['address']}': {error}") from None
            with suppress(EOFError):
                while True:
                    with closing(_deal(*request)) as stream:
                        for results in stream:
                            connection.send(results)
                    connection.send(None)
                    request = connection.recv()
        except (InputError, Interrupted) as error:
            connection.send(error)


if __name__ == "__main__":
    _drive()
