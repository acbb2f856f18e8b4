"""Scripts play what they say, and their files replay."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.attacks.documents import from_document, to_document, to_text
from arena.attacks.players import class_for
from arena.attacks.script import Attack, Phase, Step, tidy
from arena.attacks.words import describe
from arena.naming.games import resolve_game
from arena.search.clues import Clues, read_clues
from arena.search.draws import Draws
from arena.search.families import FAMILIES, delayed
from arena.search.mutations import mutate
from helpers import REPOSITORY, PlainExperts, write

A, B, C = (1.0, 0.0), (0.0, 1.0), (0.5, 0.5)
TWO = "experts(n_actions=2)"


def moves_of(attack, horizon=None, game=TWO):
    horizon = horizon or attack.horizon
    player = class_for(attack)(arena.game(game), horizon, np.random.default_rng(0), attack=attack)
    return [tuple(player.next_move().tolist()) for _ in range(horizon)]


def script(horizon, *phases, **fields):
    return Attack("losses", horizon, phases, **fields)


@pytest.mark.parametrize(
    ("attack", "expected"),
    [
        (script(6, Phase((Step(C),), 1), Phase((Step(A, 2), Step(B, 1)))), [C, A, B, A, A, B]),
        (script(7, Phase((Step(A, 1), Step(B, 1)), growth=2)), [A, B, A, A, B, B, A]),
        (script(4, Phase((Step(A, drift=B),), 3), Phase((Step(A),))), [A, C, B, A]),
        (script(4, Phase((Step(A, order="totals"),))), [A, B, A, B]),
        (
            script(7, Phase((Step(A, watch="lag", level=2), Step(B, watch="lag", above=False, level=0)))),
            [A, A, B, B, B, A, A],
        ),
    ],
)
def test_moves_follow_the_script(attack, expected):
    assert moves_of(attack) == expected


def test_noise_and_random_lengths_keep_their_means():
    noisy = np.array(moves_of(script(4000, Phase((Step((0.2, 0.9), noise=1.0),)))))
    assert set(noisy.ravel()) == {0, 1}
    assert noisy.mean(axis=0) == pytest.approx([0.2, 0.9], abs=0.02)
    uneven = np.array(moves_of(script(8000, Phase((Step(A, 3, random=True), Step(B, 1))))))
    assert uneven[:, 0].mean() == pytest.approx(0.75, abs=0.02)


def test_another_horizon_stretches_it_by_its_scaling():
    attack = script(4, Phase((Step(C),), 2), Phase((Step(A, 1), Step(B, 1))))
    assert moves_of(attack, 8) == [C] * 4 + [A, B] * 2
    assert moves_of(attack._replace(scaling=(1, 1, 0)), 8) == [C] * 4 + [A, A, B, B]


@pytest.mark.parametrize(
    ("sees", "steps", "twin"),
    [
        ("forecast", (Step(A, order="play"),), "informed-best-response"),
        ("copy's forecast", (Step(A, order="play"),), "informed-best-response"),
        ("actions", (Step(A, order="play"),), "best-response(window=1)"),
        (
            "forecast",
            (Step(A, watch="play", above=False, level=0.1), Step(B, watch="play", level=0.1)),
            "informed-threshold(alpha=0.1)",
        ),
    ],
)
def test_scripts_can_play_as_the_built_ins_do(sees, steps, twin):
    attack = to_document(script(300, Phase(steps), sees=sees))
    ours, theirs = (arena.play(TWO, "rm+", one, 300, seeds=3).values for one in (attack, twin))
    assert ours == pytest.approx(theirs)


GAMES = [TWO, "bandit(n_actions=5)", "rps_regret", "grid-paths", "ball(dimension=1)"]


@given(st.sampled_from(GAMES), st.integers(0, 10**6), st.sampled_from([1, 2, 9, 60]))
def test_every_drawn_attack_is_legal_and_survives_its_file(name, seed, horizon):
    game = resolve_game(name, Path())
    clues = Clues((((True, 2), (False, 5)),), (7,), (7,))
    draw = Draws(
        np.random.default_rng(seed), game.track.moves(game.game), horizon, ("actions", "forecast"), clues
    )
    attack = draw.pick(FAMILIES)(draw)
    for _ in range(8):
        attack = mutate(draw, attack, draw.pick(FAMILIES)(draw))
        assert from_document(json.loads(to_text(to_document(attack), ".json")), "") == attack
        assert describe(attack).endswith(".")
    learner = "ogd" if "ball" in name else "uniform"
    game = "ball(dimension=1, full_information=True)" if "ball" in name else name
    attack = attack._replace(sees="actions") if "grid" in name and attack.reads_play else attack
    fast, plain = (
        arena.play(game, learner, to_document(attack), horizon, 1, compile=c) for c in (True, False)
    )
    assert fast.mean == pytest.approx(plain.mean)


_STEPS = st.lists(
    st.builds(lambda *both: Step(*both), st.sampled_from([A, B]), st.integers(0, 3)), min_size=1, max_size=4
).map(tuple)


@given(st.lists(st.tuples(_STEPS, st.integers(1, 8)), min_size=1, max_size=3))
def test_tidying_changes_no_move(parts):
    ends = np.cumsum([length for _, length in parts]).tolist()
    attack = script(14, *(Phase(steps, end) for (steps, _), end in zip(parts, ends, strict=True)))
    assert moves_of(tidy(attack)) == moves_of(attack)


def test_recall_answers_the_action_of_a_period_ago():
    class Cyclic(PlainExperts):
        def act(self):
            self.round += 1
            return int(self.round % 5 < 2)

    attack = script(105, Phase((Step(A, order="play"),)), sees="actions", recall=5)
    totals = arena.play(TWO, Cyclic, to_document(attack), 105, seeds=1).action_regrets[0]
    assert list(totals) == [103 - 65, 103 - 40]  # It misses only the first two 1s.


def test_a_delay_shifts_a_cycle():
    steps = (Step(A, 1), Step(B, 3))
    assert moves_of(script(4, Phase(delayed(steps, 2)))) == [B, B, A, B]


def test_clues_find_a_period_and_its_offset():
    rng = np.random.default_rng(0)
    jumps = rng.normal(size=(2000, 3)) * (np.arange(2000) % 37 == 11)[:, None]
    clues = read_clues([np.vstack([np.zeros(3), jumps.cumsum(axis=0)])])
    assert 37 in clues.landmarks
    assert ((False, 11), (True, 1), (False, 25)) in clues.patterns


def test_the_manuals_attack_plays():
    write("a.toml", re.search(r"```toml\n(.*?)```", (REPOSITORY / "docs/stress.md").read_text(), re.S)[1])
    played = arena.play("bandit(n_actions=4)", "uniform", "a.toml", 3000, seeds=1)
    assert played.mean == pytest.approx(0.75 * (2520 - 200))


HEAD = 'attack_format = 1\nplays = "losses"\nhorizon = 9\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("seed = 1", "not an attack"),
        ("attack_format = 2", "Upgrade"),
        (HEAD, "exactly one of"),
        (HEAD + "phases = [{steps = [{move = [2, 0]}]}]", "phases.0.steps.0.move.0"),
        (HEAD + "phases = [{steps = [{move = [-1, 0]}]}]", "cannot be negative"),
        (HEAD + "phases = [{steps = [{move = [1, 0], round = 3}]}]", "round"),
        (HEAD + "phases = [{steps = [{move = [1, 0]}]}, {steps = [{move = [1, 0]}]}]", "needs an until"),
        (HEAD + "phases = [{steps = [{move = [1, 0], order = 'play'}]}]", "set sees"),
        (HEAD + "phases = [{steps = [{move = [1, 0, 0]}]}]", "plays 3 losses, and the game has 2"),
        (HEAD + "tree = [{move = [1, 0], after = [0, 1]}]", "leads to others"),
        (HEAD + "spec = 'iid'", "does not play losses"),
    ],
)
def test_a_bad_file_gets_its_cause(text, cause):
    with pytest.raises(arena.InputError, match=cause):
        arena.play(TWO, "hedge", write("a.toml", text), 9)
