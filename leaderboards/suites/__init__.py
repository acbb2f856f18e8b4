"""The named suites, one TOML file each."""

from pathlib import Path

_ALIASES = {"standard": "standard-1"}
"""A numbered suite never changes. The plain name is the latest."""


def named_suites() -> dict[str, Path]:
    paths = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}
    return paths | {alias: paths[name] for alias, name in _ALIASES.items()}
