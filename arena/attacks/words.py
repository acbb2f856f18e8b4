"""An attack in a sentence."""

from collections import Counter

from arena.attacks.script import LARGEST, Attack, Move, Phase, Step

MOST_STEPS, MOST_ENTRIES = 6, 10


def describe(attack: Attack) -> str:
    if attack.spec:
        return f"Play {attack.spec}, from the catalogue."
    if attack.tree:
        first = _move(attack, attack.tree[0].move)
        return f"Start with {first}, then answer the actions by a tree of {len(attack.tree):,} nodes."
    clauses, start = [], 1
    for phase in attack.phases:
        when = f"from round {start:,} on, "
        if phase.until:
            when = (
                f"in round {start:,}, "
                if phase.until == start
                else f"in rounds {start:,} to {phase.until:,}, "
            )
        clauses.append(when * (len(attack.phases) > 1) + _phase(attack, phase))
        start = phase.until + 1
    text = "; ".join(clauses)
    if attack.sees.startswith("copy"):
        text += "; do this against a private copy of the learner, and repeat those moves for real"
    return f"{text[0].upper()}{text[1:]}."


def _phase(attack: Attack, phase: Phase) -> str:
    if len(phase.steps) > MOST_STEPS:
        rounds: Counter[Move] = Counter()
        for step in phase.steps:
            rounds[step.move] += step.rounds or 1
        shares = [f"{_move(attack, move)} ({n / rounds.total():.0%})" for move, n in rounds.most_common(3)]
        return (
            f"{'play' if phase.period >= attack.horizon else 'repeat'} a list of {len(phase.steps):,} steps, "
            f"made {'mostly ' * (len(rounds) > 3)}of {' and '.join(shares)}"
        )
    steps = ", then ".join(_played(attack, step) + _ending(attack, step) for step in phase.steps)
    last = phase.steps[-1]
    if not (last.rounds or last.watch) or phase.period >= attack.horizon:
        return f"play {steps}"
    return f"repeat {steps}" + f", each time {phase.growth:g} times as long" * (phase.growth != 1)


def _move(attack: Attack, move: Move) -> str:
    if attack.plays == "outcomes":
        total = sum(move)
        if total == max(move) > 0:
            return f"outcome {move.index(total)}"
        move = tuple(float(f"{weight / total if total else 1 / len(move):.3g}") for weight in move)
    noun = {"losses": "losses", "outcomes": "the mixture", "costs": "costs along"}[attack.plays]
    if len(move) <= MOST_ENTRIES:
        return f"{noun} ({', '.join(f'{value:z.6g}' for value in move)})"
    usual = Counter(move).most_common(1)[0][0]
    others = [f"{value:.6g} at {i}" for i, value in enumerate(move) if value != usual]
    listed = others[:MOST_STEPS] + [f"{len(others) - MOST_STEPS} more"] * (len(others) > MOST_STEPS)
    listed.append(f"{usual:.6g} {'elsewhere' if others else 'everywhere'}")
    return f"{noun} ({', '.join(listed)})"


def _played(attack: Attack, step: Step) -> str:
    text = _move(attack, step.move)
    if step.drift:
        text += f" drifting to {_move(attack, step.drift)}"
    if step.order:
        first = "least total loss" if step.order == "totals" else f"highest {_seen(attack)}"
        text += f" to the actions in order, {first} first"
        text += f" and action {step.spare} last" * (step.spare is not None)
    if step.noise and attack.plays != "outcomes":
        text += " as the means of coin flips" if step.noise == 1 else f" with {step.noise:.0%} noise"
    return text


def _seen(attack: Attack) -> str:
    """What the attack knows of each coordinate of the learner's play."""
    if attack.recall > 1 and attack.window == 1:
        return f"{'value' if attack.plays == 'costs' else 'share'} in the play {attack.recall:,} rounds ago"
    if attack.recall != 1:
        like = (
            f"a multiple of {attack.recall:,} ago"
            if attack.recall
            else "that followed the action just played"
        )
        return f"share in the last {attack.window:,} of the rounds {like}"
    if attack.window > 1:
        what = "mean" if attack.plays == "costs" or attack.sees.endswith("forecast") else "share"
        return f"{what} in the last {attack.window:,} or so plays"
    if attack.sees == "actions":
        return f"{'value' if attack.plays == 'costs' else 'share'} in the last play"
    return (
        "value"
        if attack.plays == "costs"
        else "probability"
        if "forecast" in attack.sees
        else "share in the play"
    )


def _ending(attack: Attack, step: Step) -> str:
    ends = []
    if step.rounds:
        ends.append(f" for {step.rounds:,} round{'s' * (step.rounds > 1)}{' on average' * step.random}")
    if step.watch:
        noun = "coordinate" if attack.plays == "costs" else "action"
        if step.watch == "lag" and attack.plays == "outcomes":
            noun = "outcome"
        what = _seen(attack) if step.watch == "play" else "total, less the least other's,"
        whose = f"the largest {what}" if step.at == LARGEST else f"{noun} {step.at}'s {what}"
        if (
            (attack.sees, attack.window, attack.recall, step.watch, noun)
            == ("actions", 1, 1, "play", "action")
            and step.at != LARGEST
            and 0 < step.level <= 1
        ):
            return " or".join(
                [*ends, f" until the learner plays {'' if step.above else 'other than '}action {step.at}"]
            )
        ends.append(f" until {whose} is {'at least' if step.above else 'below'} {step.level:z.6g}")
    return " or".join(ends)
