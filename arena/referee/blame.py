"""Words an exception as an outcome that names the round, the value and the player's own line."""

import re
import sys
import traceback
from pathlib import Path

from arena.errors import Decline, Foul
from arena.naming.userfiles import UserFile
from arena.referee.outcomes import DECLINED, FORFEIT, Outcome, when

_FOLDERS = re.compile(r"(?<![\w.)/])/(?:[^\s/'\"]+/)+")
_OURS = tuple(f"{Path(__file__).parents[1] / folder}/" for folder in ("compiler", "naming", "referee"))


def player_frames(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if not frame.filename.startswith(_OURS)]


def format_frames(frames: list[traceback.FrameSummary]) -> str:
    return "".join(traceback.format_list(frames[-20:]))


def _place(frame: traceback.FrameSummary) -> str:
    """A class that travels by value loses its file's name, so it is known by its method everywhere."""
    active = [
        source.path
        for finder in sys.meta_path
        if isinstance(finder, UserFile)
        for source in finder.sources.values()
    ]
    return Path(frame.filename).name if Path(frame.filename) in active else f"{frame.name}()"


def failure(seed: int, error: BaseException, role: str, round_number: int) -> Outcome:
    message = " ".join(str(error).split())[:1000].encode(errors="replace").decode()
    whole, message = message, _FOLDERS.sub("…/", message)  # Reasons are published, and tracebacks are not.
    if isinstance(error, Decline) and not round_number:
        return Outcome(seed, DECLINED, fault=role, reason=f"declined: {message}")
    if isinstance(error, Foul):
        return Outcome(seed, FORFEIT, fault=role, reason=f"forfeited {when(round_number)}: it {message}")
    frames, raised = player_frames(error), f"{type(error).__name__}: {message}".rstrip(": ")
    where = f" ({_place(frames[0])}, line {frames[0].lineno})" if frames else ""
    return Outcome(
        seed,
        FORFEIT,
        fault=role,
        reason=f"raised {when(round_number)}{where}: {raised}",
        traceback=f"{format_frames(frames)}{raised.replace(message, whole)}" if frames else "",
        # Installing a missing library changes no key, so such a match is always replayed.
        time_limit=0.0 if isinstance(error, ImportError) else None,
    )
