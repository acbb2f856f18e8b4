"""The entry point of the `arena` command."""

import sys

import arena
from arena.commands.shell import boards, games, players  # noqa: F401  They add their commands.
from arena.commands.shell.app import app


def main() -> None:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app()
    except arena.InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except arena.Forfeit as forfeit:
        print(forfeit, *getattr(forfeit, "__notes__", ()), sep="\n", file=sys.stderr)
        sys.exit(1)
