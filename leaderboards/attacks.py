"""Draws one match: the adversary's moves, the learner's play and the score."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from arena.leaderboards.figures import render, short

Array = NDArray[np.float64]
MOST_COLUMNS = 300


def draw_match(
    title: str,
    caption: str,
    suffix: str,
    rounds: NDArray[np.int64],
    moves: Array,
    plays: Array,
    scores: Array,
    words: tuple[str, str, str],
    close_up: range,
    bound: float | None,
) -> bytes:
    """The arrays have a row for each of `rounds`. `words` name a move's entries, its rows and the score."""
    entry, row, score = words
    points = row == "Coordinate"
    panels = [
        (moves, f"Adversary: {entry.lower()}", row),
        (plays, "Learner: point" if points else "Learner: probability", row if points else "Action"),
    ]
    spans = [range(1, int(rounds[-1]) + 1), *[close_up] * bool(close_up)]

    def draw(figure: Figure) -> None:
        widths = [3, *[1.2] * bool(close_up), 0.06]
        grid = figure.subplots(
            3, len(widths), width_ratios=widths, gridspec_kw={"hspace": 0.14, "wspace": 0.14}
        )
        for column, span in enumerate(spans):
            shown = (rounds >= span.start) & (rounds < span.stop)
            for axes, (table, label, rows) in zip(grid, panels, strict=False):
                image = _strip(
                    axes[column], rounds[shown], table[shown], span, np.abs(table).max() if points else None
                )
                axes[0].set_ylabel(rows)
                axes[column].tick_params(labelbottom=False, labelleft=column == 0)
                figure.colorbar(image, cax=axes[-1], label=label) if column == 0 else None
            curve = grid[2, column]
            curve.plot(rounds[shown], scores[shown], color="#0072b2", marker="." * (len(span) < 40))
            curve.set(
                xlim=(span.start - 0.5, span.stop - 0.5), xlabel="Round, close up" if column else "Round"
            )
            curve.xaxis.set_major_locator(MaxNLocator(3 if column else 7, integer=True))
            curve.xaxis.set_major_formatter("{x:,.0f}")
            curve.tick_params(labelleft=column == 0, labelright=column > 0)
        if bound is not None and bound <= 10 * np.abs(scores).max():
            grid[2, 0].plot(
                rounds[-1], bound, "<", color="#d55e00", clip_on=False, label="Declared bound at the horizon"
            )
            grid[2, 0].legend(loc="upper center")
        grid[2, 0].set_ylabel(score.capitalize())
        grid[2, -1].axis("off")
        heading = [short(title, 100), *textwrap.wrap(caption, 120, max_lines=4, placeholder=" …")]
        grid[0, 0].set_title("\n".join(heading), loc="left", fontsize=9)

    return render((9.5, 6), draw, suffix)


def _strip(axes: Any, rounds: NDArray[np.int64], table: Array, span: range, size: float | None) -> Any:
    """Each column is the mean of the rounds that fall in it. `size` is given for values of either sign."""
    width = -(-len(span) // min(MOST_COLUMNS, len(rounds) if len(rounds) == len(span) else len(rounds) // 20))
    column = (rounds - span.start) // width
    sums = np.zeros((column.max() + 1, table.shape[1]))
    np.add.at(sums, column, table)
    means = sums / np.maximum(np.bincount(column), 1)[:, None]
    colours = (
        {"cmap": "rocket_r", "vmin": 0, "vmax": 1}
        if size is None
        else {"cmap": "vlag", "vmin": -size, "vmax": size}
    )
    extent = (span.start - 0.5, span.start - 0.5 + width * len(means), table.shape[1] - 0.5, -0.5)
    image = axes.imshow(means.T, aspect="auto", interpolation="nearest", extent=extent, **colours)
    axes.set_xlim(span.start - 0.5, span.stop - 0.5)
    axes.yaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    axes.grid(False)
    return image
