"""The application, and the options that commands share."""

import json
from typing import Annotated, Any

import typer
from typer import Option

app = typer.Typer(
    help="Tournaments for online learning: how badly can a learner be made to do?",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Out = Annotated[str, Option(metavar="DIR", help="The results folder.")]
Workers = Annotated[int | None, Option(help="By default, every core. 0 plays in this process.")]
Address = Annotated[str | None, Option(metavar="HOST:PORT", help="A Ray cluster to play on.")]
NoCompile = Annotated[bool, Option("--no-compile", help="Run compiled players as Python, for a debugger.")]


def print_json(value: Any) -> None:
    print(
        json.dumps(
            value,
            allow_nan=False,
            default=lambda item: item.tolist() if hasattr(item, "tolist") else str(item),
        )
    )
