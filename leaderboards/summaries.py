"""Tables that span boards: each track's worst game, and theory against measurement."""

from collections import Counter

import numpy as np
import pandas as pd

from arena.leaderboards.board import Board
from arena.leaderboards.display import NONE, Column, Display, exponent_text, number
from arena.leaderboards.intervals import ranks

VAGUE, CLOSE = 0.15, 0.05
"""An exponent over finite horizons is taken to agree with a limit that lies this near its interval."""


def summaries(boards: list[Board]) -> pd.DataFrame:
    """A row for each track and learner: its largest `score` over the games' scales, and that `game`."""
    frames = [pd.DataFrame(columns=["track", "learner", "rank", "score", "game"])]
    for track in dict.fromkeys(board.track for board in boards):
        if (table := _scaled(boards, track)).size:
            whole = table.dropna()
            frame = pd.DataFrame(
                {"track": track, "score": whole.max(axis=1), "game": whole.idxmax(axis=1)}, index=table.index
            )
            frame["rank"] = pd.Series(ranks(whole.max(axis=1).to_numpy(), 0.0), whole.index)
            frames.append(frame.rename_axis("learner").reset_index().sort_values(["rank", "learner"]))
    return pd.concat(frames, ignore_index=True).astype({"rank": "Int64", "score": float})


def _scaled(boards: list[Board], track: str) -> pd.DataFrame:
    counted = [board for board in boards if board.track == track and board.about.get("scale")]
    return pd.DataFrame(
        {one.game: one.rows.set_index("learner").worst / one.about["scale"] for one in counted}
    )


def summary_displays(boards: list[Board]) -> dict[str, Display]:
    """By track, for those with several games that count, and several learners to rank."""
    shown, games = {}, Counter(board.track for board in boards)
    several = [board for board in boards if games[board.track] > 1]
    for track, rows in summaries(several).groupby("track", sort=False) if several else ():
        table = _scaled(boards, track).loc[rows.learner]
        if table.shape[1] < 2 or rows["rank"].count() < 2:
            continue
        columns = [
            Column("Rank", [NONE if pd.isna(rank) else str(rank) for rank in rows["rank"]]),
            Column("Learner", list(rows.learner), numeric=False),
            Column("Worst game", list(map(number, rows.score))),
            *(Column(game, list(map(number, table[game]))) for game in table),
        ]
        ours = [board for board in boards if board.track == track]
        scales = "; ".join(
            f"{number(one.about['scale'], 0)} for {one.game}" for one in ours if one.game in table
        )
        notes = [f"The scales are {scales}."]
        notes += ["Only a learner that is ranked on every game has a rank."] * bool(rows["rank"].isna().any())
        if left := [board.game for board in ours if board.game not in table]:
            notes.append(
                f"Left out, as recorded data or a game in which all tie or none can learn: {', '.join(left)}."
            )
        caption = "Each game's score over its scale, and the largest of those. Lower is better."
        shown[track] = Display(f"The {track} track", caption, columns, notes)
    return shown


def theory(boards: list[Board]) -> pd.DataFrame:
    """A row for each rate that the suite states."""
    rows = [
        board.rows.assign(theory=board.rows.learner.map(board.about.get("rates", {}))).dropna(subset="theory")
        for board in boards
    ]
    table = pd.concat(rows, ignore_index=True)
    low, high = (table[end].fillna(table.exponent) for end in ("exponent_low", "exponent_high"))
    near = (low - CLOSE <= table.theory) & (table.theory <= high + CLOSE)
    table["agrees"] = np.where(near, np.where(high - low > 2 * VAGUE, "unclear", "yes"), "no")
    return table[
        [
            "track",
            "game",
            "learner",
            "horizon",
            "theory",
            "exponent",
            "exponent_low",
            "exponent_high",
            "reached_target",
            "agrees",
        ]
    ]


def theory_display(boards: list[Board]) -> Display | None:
    if not any(board.about.get("rates") for board in boards) or (table := theory(boards)).empty:
        return None
    columns = [
        *(
            Column(name.capitalize(), list(table[name]), numeric=False)
            for name in ("track", "game", "learner")
        ),
        Column("Longest horizon", [f"{horizon:,}" for horizon in table.horizon]),
        Column("Theory", [f"{rate:z.2f}" for rate in table.theory]),
        Column("Measured", list(map(exponent_text, table.itertuples()))),
        Column("Agrees", list(table.agrees), numeric=False),
    ]
    caption = "The exponent of the worst-case score in the horizon, with its 95% interval."
    note = f"They agree if theory is within {CLOSE} of the interval, since a rate holds only in the limit."
    unclear = [f"It is unclear if the interval is wider than ± {VAGUE}."] * bool(
        (table.agrees == "unclear").any()
    )
    return Display("Theory against measurement", caption, columns, [note, *unclear])
