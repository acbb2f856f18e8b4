"""Boards as Markdown, LaTeX, CSV, JSON and HTML. Users' text stays text in each."""

import json
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

import jinja2
import pandas as pd

from arena.leaderboards.display import Display

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # Not arguments of the \\ before them.
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "'": r"\textquotesingle{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "–": r"\textendash{}",
    "†": r"\textsuperscript{\dag}",
    "‡": r"\textsuperscript{\ddag}",
    "§": r"\textsuperscript{\S}",
    "µ": r"$\mu$",
    "−": "$-$",
    **{letter: f"\\{name}{{}}" for letter, name in zip("łŁœŒı", ("l", "L", "oe", "OE", "i"), strict=True)},
    "×": r"$\times$",
    "±": r"$\pm$",
    "·": r"$\cdot$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "√": r"$\surd$",
    "…": r"\ldots{}",
}
# Acute, circumflex, tilde, macron, breve, dot, ring, double acute, caron and cedilla. The default font has no
# ogonek, so that is set as a cedilla too.
_ACCENTS = dict(
    zip("\u0301\u0302\u0303\u0304\u0306\u0307\u030a\u030b\u030c\u0327\u0328", "'^~=u.rHvcc", strict=True)
)
_GREEK = re.compile(r"GREEK SMALL LETTER (?!OMICRON)([A-Z]+)")


def _latex_character(character: str) -> str:
    if character in _LATEX:
        return _LATEX[character]
    if " " <= character <= "~" or ("À" <= character <= "ÿ" and character not in "ÐÞðþ"):
        return character
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    if greek := _GREEK.fullmatch(unicodedata.name(character, "")):
        return f"$\\{greek[1].lower().replace('lamda', 'lambda')}$"
    return " " if character.isspace() else f"U+{ord(character):04X}"  # pdflatex would stop at it.


def latex_text(text: str) -> str:
    return re.sub("-(?=-)", "-{}", "".join(map(_latex_character, text)))


def markdown_text(text: str) -> str:
    text = re.sub(r"([\\`*|~$]|(?<=\])[(:]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", " ".join(text.split()))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


@cache
def _environment(is_html: bool) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("arena.leaderboards.templates", ""),
        autoescape=is_html,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(tex=latex_text, md=markdown_text)
    return environment


def render(template: str, **values: Any) -> str:
    return _environment(template.endswith(".html")).get_template(f"{template}.jinja").render(**values)


def to_markdown(boards: Sequence[Display], notes: Sequence[str]) -> str:
    return render("leaderboard.md", boards=boards, notes=notes)


def to_latex(boards: Sequence[Display], notes: Sequence[str], label: str = "") -> str:
    return render("leaderboard.tex", boards=boards, notes=notes, label=label)


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows of plain Python values, with None for what is missing."""
    return list(table.astype(object).where(table.notna(), None).to_dict("records"))


def to_json(table: pd.DataFrame) -> str:
    return json.dumps(records(table), indent=1, allow_nan=False) + "\n"


def to_csv(table: pd.DataFrame) -> str:
    """A leading apostrophe stops a spreadsheet from running a name as a formula."""
    return str(table.replace(r"^(\s*[=+\-@])", r"'\1", regex=True).to_csv(index=False, lineterminator="\n"))
