"""A Python subprocess that runs one module of this package and exchanges pickles with its parent."""

import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection


class Child:
    """Its standard error goes to `log`, and its standard output nowhere."""

    def __init__(
        self, module: str, environment: Mapping[str, str], files: Sequence[int] = (), detached: bool = False
    ) -> None:
        self._detached = detached
        self.connection, theirs = multiprocessing.Pipe()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115  Closed in `close`.
        shared = [theirs.fileno(), *files]
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, *map(str, shared)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._log,
                env=environment,
                pass_fds=shared,
                start_new_session=detached,
            )

    def close(self, patience: float = 0.0) -> str:
        """Hang up, give it `patience` seconds to exit, then kill it. Returns the end of its log."""
        if self._log.closed:
            return ""
        self.connection.close()
        try:
            self.process.wait(patience)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        if self._detached:  # Whatever it started and left in its process group goes too.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        with self._log:
            self._log.seek(max(0, self._log.seek(0, 2) - 4000))
            return self._log.read().decode(errors="replace")


def parent_connection() -> Connection:
    """In the child, its end of the pipe. The descriptors of `files` follow it in `sys.argv`."""
    return Connection(int(sys.argv[1]))
