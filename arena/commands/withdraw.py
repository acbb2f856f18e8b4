"""`arena withdraw`: takes a submission off a folder's boards."""

import os

from arena.commands.folders import exclusive, folder_path
from arena.commands.publish import load, write_outputs
from arena.errors import InputError, suggestion
from arena.tournament.store import open_store, read_ledger
from arena.tournament.submissions import submissions_in, with_submissions


def withdraw(name: str, out: str | os.PathLike[str] = "results") -> list[str]:
    """Take a submission off the boards, and return its labels. Its archive and its matches stay."""
    read_ledger(folder := folder_path(out))
    with exclusive(folder):
        ledger, wanted = read_ledger(folder), " ".join(name.split()).casefold()
        earlier = submissions_in(ledger)
        names = {
            one.name
            for one in earlier
            if wanted
            in (one.name.casefold(), one.label.casefold(), one.name.casefold().partition(".py:")[0] + ".py")
        }
        gone = [one for one in earlier if one.name in names]
        if not gone:
            raise InputError(
                f"Nothing was submitted as '{name}'. {suggestion(name, (one.name for one in earlier))}"
            )
        for one in gone:
            ledger = ledger.without(one.role, [one.label])
        if not ledger.rows:
            raise InputError(
                f"Without {name}, this folder would have no board. Run another suite into it first."
            )
        with open_store(folder, writable=True) as store:
            store.set_ledger(with_submissions(ledger, [one for one in earlier if one not in gone], ledger))
        write_outputs(load(folder))
    return [one.label for one in gone]
