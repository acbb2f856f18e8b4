"""Draws the cells of a partial-monitoring game with two or three outcomes."""

from typing import Any

import numpy as np
import seaborn as sns
from matplotlib.figure import Figure
from numpy.typing import NDArray

from arena.leaderboards.figures import render, short

Array = NDArray[np.float64]
MOST_LABELS = 20
_TRIANGLE = np.array([[0, 0], [1, 0], [0.5, np.sqrt(0.75)]])


def draw_cells(
    title: str,
    suffix: str,
    loss: Array,
    cells: dict[int, Array],
    degenerate: list[int],
    duplicates: dict[int, int],
    deciding: Array | None,
) -> bytes:
    """`cells` has the corners of each action that is ever best. `deciding` is where the hardest pair ties."""
    colours = sns.color_palette("colorblind" if len(loss) <= 10 else "husl", len(loss))

    def label(action: int) -> str:
        kind = (
            "degenerate"
            if action in degenerate
            else ""
            if duplicates.get(action, action) in cells
            else "dominated"
        )
        notes = [kind] * bool(kind) + [
            f"same losses as {first}" for one, first in duplicates.items() if one == action
        ]
        return f"Action {action}" + f" ({', '.join(notes)})" * bool(notes)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        (_two_outcomes if loss.shape[1] == 2 else _three_outcomes)(
            axes, loss, cells, degenerate, colours, label
        )
        if deciding is not None:
            point = (deciding[1], (loss @ deciding).min()) if len(deciding) == 2 else deciding @ _TRIANGLE
            axes.plot(
                *point, "x", color="black", markersize=11, mew=2, label="The deciding pair ties", zorder=9
            )
        if len(loss) <= MOST_LABELS:
            axes.legend(loc="upper left", bbox_to_anchor=(1.02, 1), frameon=False)
        axes.set_title(short(title, 70), pad=14)

    return render((5.2, 4.4), draw, suffix)


def _two_outcomes(
    axes: Any, loss: Array, cells: dict[int, Array], degenerate: list[int], colours: Any, label: Any
) -> None:
    for action, ends in enumerate(loss):
        dashes = "-" if action in cells and action not in degenerate else "--" if action in cells else ":"
        axes.plot([0, 1], ends, dashes, color=colours[action], label=label(action))
    for action, corners in cells.items():
        chances, heights = corners[:, 1], corners @ loss[action]
        if action in degenerate:
            axes.plot(chances, heights, "o", color=colours[action], markersize=9, zorder=5, clip_on=False)
        elif len(corners):
            axes.axvspan(chances.min(), chances.max(), color=colours[action], alpha=0.15, linewidth=0)
            axes.plot(chances, heights, color=colours[action], linewidth=4, solid_capstyle="butt")
    axes.set(
        xlim=(0, 1), xlabel="Probability of outcome 1; each band is an action's cell", ylabel="Mean loss"
    )


def _three_outcomes(
    axes: Any, loss: Array, cells: dict[int, Array], degenerate: list[int], colours: Any, label: Any
) -> None:
    for action in range(len(loss)):
        points, colour = cells.get(action, np.zeros((0, 3))) @ _TRIANGLE, colours[action]
        if action in degenerate:
            axes.plot(*points.T, "o-", color=colour, linewidth=3, zorder=5, label=label(action))
        elif len(points):
            axes.fill(*points.T, facecolor=(colour, 0.5), edgecolor="#333333", label=label(action))
            axes.text(*points.mean(axis=0), str(action), ha="center", va="center", fontsize=12)
        else:
            axes.plot([], [], " ", label=label(action))
    for outcome, (x, y) in enumerate(_TRIANGLE):
        axes.text(x, y + (0.04 if y else -0.05), f"Outcome {outcome}", ha="center", va="center")
    axes.set(aspect="equal", xlim=(-0.12, 1.12), ylim=(-0.1, 0.93))
    axes.axis("off")
