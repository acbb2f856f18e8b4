"""Every speed figure: `python benchmarks/speed`, or name the parts to run. Leave the machine idle.

A peer that is not installed is left out. The test extra has most; for the rest,
`pip install --no-deps liteefg smpybandits`.
"""

import contextlib
import sys
import tempfile
from importlib import import_module

PARTS = ("rounds", "selfplay", "players", "commands", "scaling")

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"No part is named {min(unknown)}. Choose from {', '.join(PARTS)}.")
for part in map(import_module, sys.argv[1:] or PARTS):
    print(f"\n{part.__doc__}")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        part.main()
