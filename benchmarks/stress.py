"""How strong the search is. Name the parts to run: flawed, exact, built-ins or exp3. By default, all."""

import sys
from pathlib import Path

import flawed

import arena

FLAWED = Path(flawed.__file__)
GAMES = {
    "experts": "experts(n_actions=4)",
    "bandit": "bandit(n_actions=4)",
    "linear": "cube(full_information=True)",
    "linear-bandit": "cube",
    "partial-monitoring": "apple-tasting",
    "approachability": "two_experts",
    "robust-approachability": "two_experts_boxes",
    "partial-approachability": "pay_to_look",
}


def on_flawed(names):
    print("| Learner | Worked-out attack | Pool | Search | Share | Found |\n|---|---|---|---|---|---|")
    for name in names or flawed.ATTACKS:
        game = GAMES["experts" if issubclass(getattr(flawed, name), arena.ExpertsLearner) else "bandit"]
        known = arena.play(game, f"{FLAWED}:{name}", f"{FLAWED}:Attack(on='{name}')", 3000, 16).mean
        found = arena.stress(game, f"{FLAWED}:{name}", 3000, 20)
        figures = f"{known:.0f} | {found.pool['mean']:.0f} | {found.mean:.0f} | {found.mean / known:.0%}"
        print(f"| {name} | {figures} | {found.adversary} |", flush=True)


PARTS = {"flawed": on_flawed}

if __name__ == "__main__":
    for part in sys.argv[1:2] or PARTS:
        PARTS[part](sys.argv[2:])
