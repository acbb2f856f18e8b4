"""The entry point of the `arena` command."""

import signal
import sys

import arena
from arena.ambient import collect_garbage_seldom
from arena.commands.shell import boards, games, players  # noqa: F401  They add their commands.
from arena.commands.shell.app import app


def main() -> None:
    collect_garbage_seldom()
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app()
    except (arena.InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except (arena.Forfeit, arena.Interrupted) as failure:
        print(failure, *getattr(failure, "__notes__", ()), sep="\n", file=sys.stderr)
        sys.exit(1)
    except SystemExit as stop:
        if stop.code == 128 + signal.SIGINT:
            print("Stopped. A run keeps its finished matches, and goes on from there.", file=sys.stderr)
        raise
