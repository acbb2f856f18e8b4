"""Ray clusters on loopback, and the processes of a run. As a script, it serves one cluster."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from arena.tournament.cluster import quiet_environment


class Nodes:
    def __init__(self, server, environment):
        self._server, self.environment = server, environment
        self.address = self._ask({})

    def _ask(self, request):
        print(json.dumps(request), file=self._server.stdin, flush=True)
        return next(line.split()[1] for line in self._server.stdout if line.startswith("done "))

    def add(self, **variables):
        self._ask({"add": variables})

    def kill(self, node=-1):
        """Any but the first, which is the head."""
        self._ask({"kill": node})


@contextmanager
def cluster(nodes):
    """With one core on each node. A client needs its `environment`, for the token."""
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as home:
        environment = os.environ | quiet_environment(Path(home)) | {"RAY_TMPDIR": home}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, __file__], env=environment, cwd=home, **pipes) as server:
            served = Nodes(server, environment)
            for _ in range(nodes - 1):
                served.add()
            yield served


def marked(mark):
    """The live processes that inherited a variable with this value."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            found += [process] * (mark in process.environ().values())
    return found


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def _serve():
    from ray.cluster_utils import Cluster

    size = {"num_cpus": 1, "num_gpus": 0, "object_store_memory": 100_000_000}
    served = Cluster(
        initialize_head=True,
        head_node_args={**size, "include_dashboard": False},
    )
    others, own = [], dict(os.environ)
    try:
        for request in map(json.loads, sys.stdin):
            if "add" in request:
                os.environ.update(request["add"])
                others.append(served.add_node(**size))
                os.environ.clear()
                os.environ.update(own)
            elif "kill" in request:
                served.remove_node(others.pop(request["kill"]), allow_graceful=False)
            print("done", served.address, flush=True)
    finally:
        served.shutdown()


if __name__ == "__main__":
    _serve()
