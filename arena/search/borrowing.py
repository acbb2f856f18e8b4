"""A learner's own coins hide small gains from a search. An attack on one without coins often carries over."""

from dataclasses import replace
from pathlib import Path

from arena.naming.players import resolve_players
from arena.search.subject import Subject

LENDERS = ("hedge", "exp3", "ogd", "feed-exp3", "blackwell")


def lender(subject: Subject) -> Subject | None:
    """The same search on the first of the lenders that plays its track."""
    entrants = (one for name in LENDERS for one in resolve_players(name, "learner", Path()))
    admitted = (one for one in entrants if subject.game.track.admits(one.cls))
    return next((replace(subject, learner=one) for one in admitted), None)
