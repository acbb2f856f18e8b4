"""What results depend on besides the players: versions, and the threads of linear algebra."""

import os
import platform
from collections.abc import Collection
from contextlib import AbstractContextManager
from importlib import import_module
from importlib.metadata import packages_distributions, version
from pathlib import Path

from arena.fingerprint import digest
from arena.referee.protocol import REFEREE_VERSION


def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("regret-arena", "numpy", "numba", "scipy")}
    return {**libraries, "python": platform.python_version(), "referee": str(REFEREE_VERSION)}


def installation(packages: Collection[str]) -> dict[str, str]:
    """What two machines must share to play alike: versions, these packages' too, and our own code."""
    root, providers = Path(__file__).parent, packages_distributions()
    # In a checkout the built-in players lie beside this package, and once installed inside it.
    folders = [
        root,
        *(Path(str(import_module(f"arena.{name}").__file__)).parent for name in ("learners", "adversaries")),
    ]
    paths = [path for folder in folders for path in folder.rglob("*.py")]
    sources = {path.read_bytes() for path in paths if not path.is_relative_to(root / "leaderboards")}
    theirs = {name: version(name) for package in sorted(packages) for name in providers.get(package, ())}
    return theirs | versions() | {"regret-arena's code": digest(sorted(sources))[:10]}


def one_thread() -> AbstractContextManager[object]:
    """Limit BLAS in this process as in a worker, since its threads change the order of sums."""
    before = set(os.environ)
    from threadpoolctl import threadpool_limits

    for name in set(os.environ) - before:  # The import sets a variable, which is not ours to leave.
        del os.environ[name]
    return threadpool_limits(1)
