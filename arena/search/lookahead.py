"""A sequence of moves chosen round by round, by trying each on a copy of the learner."""

import numpy as np

from arena.attacks.script import Attack, Move, sequence
from arena.referee.clock import Clock
from arena.search.budget import Budget
from arena.search.copies import Copies
from arena.search.subject import Subject


def look_ahead(
    subject: Subject, clock: Clock, palette: list[Move], foresight: float, budget: Budget
) -> Attack | None:
    """Each move is judged by the score if the learner then stood still for `foresight` rounds of another.

    It is for a learner whose play depends on no draw. None if the seconds run out.
    """
    copies = Copies(subject, clock, pickles=True)
    space, horizon = copies.track.moves(copies.game), copies.subject.horizon
    moves = np.array([space.legal(np.array(move)) for move in palette])
    copy, tally, chosen = copies.first(), np.zeros(copies.sizes.tally), []
    now = copies.branch(copy.play[None], moves)
    at, steps = 0, np.einsum("ca,cmaw->cmw", now.chances, now.tallies)
    for played in range(1, horizon):
        if not budget.left:
            return None
        action, after = int(now.chances[at].argmax()), tally + steps[at]
        children = [
            copies.after(copy, copies.feedback(now, at, m, action), played) for m in range(len(moves))
        ]
        now = copies.branch(np.array([child.play for child in children]), moves)
        steps = np.einsum("ca,cmaw->cmw", now.chances, now.tallies)
        at = int(
            copies.scores(after[:, None] + min(foresight, horizon - played) * steps).max(axis=1).argmax()
        )
        copy, tally = children[at], after[at]
        chosen.append(palette[at])
    return sequence(space.plays, [*chosen, palette[int(copies.scores(tally + steps[at]).argmax())]])
