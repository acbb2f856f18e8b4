"""What all figures share. They leave pyplot and the caller's style alone."""

import io
import warnings
from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

import matplotlib
import seaborn as sns
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

MOST_CURVES = 20
_DASHES = ("", (4, 1.5), (1, 1))
# Without dates and versions, the same figure is the same bytes.
_UNSTAMPED: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
}


def short(name: str, limit: int = 48) -> str:
    return name if len(name) <= limit else f"{name[: limit // 2 - 1]}…{name[-(limit // 2) :]}"


def cut(shown: int, whole: int, what: str) -> str:
    return f" ({shown} of {whole} {what})" if shown < whole else ""


def line_styles(learners: Sequence[str]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Each learner's colour and dashes. Neighbours differ in both, so that colour is never the only cue."""
    colours = dict(zip(learners, cycle(sns.color_palette("colorblind", 8))))
    return colours, {learner: _DASHES[place % len(_DASHES)] for place, learner in enumerate(learners)}


def render(size: tuple[float, float], draw: Callable[[Figure], None], suffix: str = "png") -> bytes:
    style: Any = {**sns.axes_style("whitegrid"), "font.sans-serif": ["DejaVu Sans"], "text.parse_math": False}
    with (
        matplotlib.rc_context({**style, "font.size": 9, "svg.hashsalt": "arena", "pdf.fonttype": 42}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure(figsize=size, dpi=110)
        FigureCanvasAgg(figure)
        figure.set_visible(False)  # Seaborn draws it to measure labels, and so would a box of "tight".
        draw(figure)
        figure.set_visible(True)
        image, box = io.BytesIO(), figure.get_tightbbox().padded(0.1)
        figure.savefig(image, format=suffix, bbox_inches=box, metadata=_UNSTAMPED[suffix])
    return image.getvalue()


def plain_logs(*axes: Any) -> None:
    """Label logarithmic axes without mathematical text, which is turned off for users' names."""
    for axis in axes:
        axis.set_major_formatter("{x:,g}")
        low, high = axis.get_view_interval()
        axis.set_minor_locator(LogLocator(subs=(2, 5)) if high < 100 * low else NullLocator())
        axis.set_minor_formatter("{x:,g}")
