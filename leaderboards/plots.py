"""A board's regret curves and its heatmap."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.colors import Normalize, SymLogNorm
from matplotlib.figure import Figure

from arena.leaderboards.board import Board
from arena.leaderboards.cells import KINDS
from arena.leaderboards.figures import MOST_CURVES, cut, line_styles, render, short

MOST_ROWS, MOST_COLUMNS = 40, 60


def curves(board: Board, mean_curves: pd.DataFrame, suffix: str) -> bytes | None:
    """Each ranked learner's mean score over time against its own worst adversary, ± one standard error."""
    ranked = board.rows.dropna(subset="worst")
    rows = ranked.head(MOST_CURVES)
    if rows.empty:
        return None
    data = rows[["game", "learner", "adversary", "horizon"]].merge(mean_curves)
    learners = list(rows.learner)
    colours, dashes = line_styles(learners)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        sns.lineplot(
            data,
            x="round",
            y="mean",
            hue="learner",
            style="learner",
            hue_order=learners,
            palette=colours,
            dashes=dashes,
            estimator=None,
            legend=False,
            ax=axes,
        )
        lines = list(axes.lines)
        for learner, curve in data.groupby("learner"):
            band = curve["mean"] - curve.stderr, curve["mean"] + curve.stderr
            axes.fill_between(curve["round"], *band, color=colours[learner], alpha=0.15, linewidth=0)
        bounded = rows[rows.bound <= 4 * max(rows.worst.max(), 0)]
        for row in bounded.itertuples():
            axes.plot(board.horizon, row.bound, "<", color=colours[row.learner], markersize=5, clip_on=False)
        if rows.worst.max() > 10 * max(rows.worst.min(), 1):
            axes.set_xscale("log")
            axes.set_yscale("symlog", linthresh=1, linscale=0.5)
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_major_formatter("{x:,.0f}")
            axes.set_ylim(min(0, 1.5 * data["mean"].min()), 1.5 * max([data["mean"].max(), *bounded.bound]))
        names = [
            short(row.learner) + f" v {short(row.adversary)}" * (board.cells.adversary.nunique() > 1)
            for row in rows.itertuples()
        ]
        if len(bounded):
            lines += axes.plot([], [], "<", color="#555555", markersize=5)
            names.append("declared bounds")
        axes.legend(
            lines, [f" {name}" for name in names], loc="upper left", bbox_to_anchor=(1, 1), frameon=False
        )
        title = f"Mean {board.score} against each learner's worst adversary"
        title += cut(len(rows), len(ranked), "learners")
        axes.set(xlabel="Round", ylabel=f"Mean {board.score} ± standard error", title=title)

    return render((7.5, 4.5), draw, suffix)


def _brief(value: float) -> str:
    if abs(value) >= 99_500:
        return f"{value / 1000:.0f}k"
    return f"{value:z.{0 if abs(value) >= 10 else 2}f}"


def _brief_distance(value: float) -> str:
    return f"{value:.2g}" if 1e-3 <= value < 100 or not value else f"{value:.1e}".replace("e-0", "e-")


def heatmap(board: Board, suffix: str) -> bytes | None:
    """Each learner's mean score against each adversary. A box marks the cell that is its score."""
    if board.cells.empty:
        return None
    whole = board.cells.pivot(index="learner", columns="adversary", values="mean")
    kinds = board.cells.drop_duplicates("adversary").set_index("adversary").kind
    hardest = whole.max().nlargest(MOST_COLUMNS).index
    columns = sorted(hardest, key=lambda name: (KINDS.index(kinds[name]), name))
    rows = board.rows[board.rows.learner.isin(whole.index)].head(MOST_ROWS)
    table = whole.loc[rows.learner, columns]
    least, top = max(float(np.nanmin(table)), 0.0), max(float(np.nanmax(table)), board.rounding, 1e-300)
    scale = SymLogNorm(top / 100, vmin=0, vmax=top) if top > 10 * least else Normalize(0, top)

    def draw(figure: Figure) -> None:
        axes = figure.add_axes((0, 0, 1, 1))
        sns.heatmap(
            table,
            annot=table.map(_brief_distance if board.is_distance else _brief),
            fmt="",
            annot_kws={"size": 7.5, "in_layout": False},
            cmap="rocket_r",
            norm=scale,
            cbar=False,
            linewidths=0.5,
            xticklabels=False,
            yticklabels=False,
            ax=axes,
        )
        axes.set_xticks(
            np.arange(len(columns)) + 0.5,
            map(short, columns),
            rotation=40,
            ha="right",
            rotation_mode="anchor",
        )
        axes.set_yticks(np.arange(len(rows)) + 0.5, map(short, rows.learner))
        for place, adversary in enumerate(rows.adversary):
            if adversary in columns and len(columns) > 1:
                axes.bar(
                    columns.index(adversary) + 0.5,
                    0.9,
                    0.94,
                    place + 0.05,
                    fill=False,
                    edgecolor="#0072b2",
                    linewidth=2,
                )
        for kind, places in pd.Series(range(len(columns))).groupby(kinds[columns].to_numpy()):
            axes.axvline(places.min(), color="white", linewidth=4 * (places.min() > 0))
            axes.text(places.mean() + 0.5, -0.15, str(kind), ha="center", va="bottom")
        cuts = cut(len(rows), len(whole), "learners") + cut(len(columns), whole.shape[1], "adversaries")
        axes.set_title(
            f"Mean {board.score}; darker is worse{', and a box marks the score' * (len(columns) > 1)}{cuts}",
            pad=22,
        )
        axes.set(xlabel="", ylabel="", xlim=(0, len(columns)), ylim=(len(rows), 0))
        axes.grid(False)

    return render((max(1.2, 0.46 * len(columns)), 0.32 * len(rows)), draw, suffix)
