"""Log-log curves of a score that should fall. A distance also has √n·d and n·d, and its certificate."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from arena.leaderboards.board import Board
from arena.leaderboards.cells import RANKED_KINDS
from arena.leaderboards.figures import MOST_CURVES, cut, line_styles, plain_logs, render, short

_PANELS = {"d": 0.0, "√n·d: level if the rate is slow": 0.5, "n·d: level if the rate is fast": 1.0}
_GUIDE_DASHES = {"lower": (6, 2), 0.5: (1, 1.5), 1.0: (5, 1.5, 1, 1.5)}


def rates(board: Board, mean_curves: pd.DataFrame, suffix: str) -> bytes | None:
    """Each curve is the largest mean, at each round, over the adversaries that count towards rank."""
    ranked = board.rows.dropna(subset="worst")
    rows = ranked.head(MOST_CURVES)
    cells = board.cells[board.cells.kind.isin(RANKED_KINDS)][["learner", "adversary"]]
    data = rows[["game", "learner", "horizon"]].merge(cells).merge(mean_curves)
    if not (data["mean"] > 0).any():
        return None
    worst = data.groupby(["round", "learner"])["mean"].max().unstack()
    worst, rounds = worst.where(worst > 0), worst.index.to_numpy()
    colours, dashes = line_styles(list(rows.learner))

    # Lines often coincide, so those drawn first are wider.
    widths = dict(
        zip(rows.learner, np.linspace(1.2, min(0.6 + 0.7 * len(rows), 4), len(rows))[::-1], strict=True)
    )
    if len(rows) > 8:
        widths = dict.fromkeys(widths, 1.4)

    panels = _PANELS if board.is_distance else {"": 0.0}
    what = (
        f"Worst-case mean {board.score} d" if board.is_distance else "Duality gap of the average strategies"
    )

    def draw(figure: Figure) -> None:
        figure.subplots_adjust(0, 0, 1, 0.85 if board.is_distance else 0.93, wspace=0.22)
        for axes, (title, power) in zip(
            figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True
        ):
            lines = [
                axes.plot(
                    rounds,
                    worst[learner] * rounds**power,
                    color=colours[learner],
                    dashes=dashes[learner] or (None, None),
                    linewidth=widths[learner],
                    marker="o",
                    markersize=widths[learner],
                )[0]
                for learner in rows.learner
            ]
            ends = np.array([1.0, board.horizon])
            for guide in board.about.get("guides", ()):
                pattern = _GUIDE_DASHES["lower" if guide["side"] == "lower" else guide["power"]]
                heights = guide["constant"] * ends ** (power - guide["power"])
                lines += axes.plot(ends, heights, color="black", linewidth=1, dashes=pattern)
            axes.set(xscale="log", yscale="log", xlabel="Round n", title=title)
            low, high = axes.get_ylim()
            axes.set_ylim(min(low, high / 11), high * 1.1)
            plain_logs(axes.xaxis, axes.yaxis)
        names = [short(row.learner) + " (reached target)" * row.reached_target for row in rows.itertuples()]
        names += [guide["name"] for guide in board.about.get("guides", ())]
        axes.legend(
            lines, [f" {name}" for name in names], loc="upper left", bbox_to_anchor=(1.06, 1), frameon=False
        )
        cuts = cut(len(rows), len(ranked), "learners")
        figure.suptitle(f"{what}; a break in a line is 0{cuts}", y=1)

    return render((9, 3.2) if board.is_distance else (6, 4.2), draw, suffix)
