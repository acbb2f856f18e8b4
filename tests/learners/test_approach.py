"""The approachability learners against their bounds, exact values and a peer."""

import math

import numpy as np
import pyblackwell
import pytest

import arena
from arena.naming.catalogue import named, tracks_of
from arena.naming.games import resolve_game
from arena.naming.players import resolve_players
from arena.referee.clock import Clock
from arena.referee.pairing import Pairing
from arena.referee.referee import Referee
from helpers import OUTCOME_TRACKS, REFERENCE, assert_modes_agree, names

APPROACHABLE = [name for name, entry in REFERENCE.items() if entry["label"] != "not approachable"]
VECTOR = [name for name in APPROACHABLE if REFERENCE[name]["kind"] == "vector"]
NATURES = [name for name in names("adversary", "approachability") if name != "witness"]
HOME_GAMES = {
    **dict.fromkeys(
        ("blackwell", "oco", "response-based", "lp-da", "lp-omd"), "two_experts_payoff_and_outcome"
    ),
    **dict.fromkeys(("distribution-tracking", "iid-sampling"), "tracking"),
    **dict.fromkeys(("lifted", "farthest-point"), "two_experts_boxes"),
    **{
        "shrinkage": "weather_ball",
        "deterministic": "corner",
        "yesterdays-weather": "weather",
        "uniform": "skew",
    },
}


def build(name, game, horizon=100):
    cls = next(cls for cls in named(name, "learner") if game.track in tracks_of(cls))
    return cls(game, horizon, np.random.default_rng(0))


def every_round(game, learner, nature, horizon, seeds, folder):
    """By seed, the distance after each round."""
    game, referee, rounds = resolve_game(game, folder), Referee(Clock()), np.arange(1, horizon + 1)
    players = [
        next(one for one in resolve_players(name, role, folder) if game.track.admits(one.cls))
        for name, role in ((learner, "learner"), (nature, "adversary"))
    ]
    pairs = game.game.n_actions * game.game.n_outcomes
    traces = (referee.trace(Pairing(game, *players, horizon, 0), seed, rounds) for seed in range(seeds))
    return np.array([game.game.distances(trace.tallies[:, :pairs]) for trace in traces])


@pytest.mark.parametrize("name", VECTOR)
@pytest.mark.parametrize("scoring", ["mixed", "sampled"])
def test_blackwell_stays_within_2m_over_root_t_at_every_round(name, scoring, tmp_path):
    game = arena.game(f"{name}(scoring='{scoring}')")
    assert game.diameter <= 2 * np.linalg.norm(game.payoff, axis=2).max() + 1e-12
    for nature in NATURES:
        distances = every_round(game, "blackwell", nature, 500, 3 if scoring == "mixed" else 16, tmp_path)
        held = distances.max(axis=0) if scoring == "mixed" else distances.mean(axis=0)
        assert (held <= game.diameter / np.sqrt(np.arange(1, 501)) + 1e-12).all(), nature


@pytest.mark.parametrize(("scoring", "horizon", "seeds"), [("mixed", 601, 8), ("sampled", 201, 64)])
def test_every_declared_bound_holds_against_the_pool(scoring, horizon, seeds):
    learners, checked = sorted(set(HOME_GAMES) - {"uniform"}), set()
    games = {name: arena.game(f"{name}(scoring='{scoring}')") for name in APPROACHABLE}
    named_games = [arena.spec(game, name=name) for name, game in games.items()]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("arena.commands.publish.write_outputs", lambda results: [])
        done = arena.run(
            games=named_games, learners=learners, horizons=horizon, seeds=seeds, workers=0, progress=False
        )
    matches = done.results.matches
    assert set(matches.status) == {"ok", "declined"}
    for (game, learner), cell in matches[matches.status == "ok"].groupby(["game", "learner"]):
        if bound := getattr(build(learner, games[game], horizon), "bound", None):
            checked.add(learner)
            worst = (
                cell.value.max() if bound.notion == "sure" else cell.groupby("adversary").value.mean().max()
            )
            slack = 2 * cell.value.std() / np.sqrt(seeds) if learner == "iid-sampling" else 1e-12
            assert worst <= bound.value + slack, (game, learner)
    assert set(learners) - checked == {"deterministic", "farthest-point"}


def test_no_bound_is_claimed_for_a_target_that_cannot_be_approached():
    assert build("blackwell", arena.game("hidden_witness")).bound is None


@pytest.mark.parametrize("learner", ["blackwell", "oco", "response-based", "lp-omd", "uniform"])
def test_slow_nature_holds_every_learner_at_the_exact_value_on_pennies(learner):
    played = arena.play("pennies", learner, "slow-nature", 400, 4000)
    exact = math.comb(400, 200) / 2**401
    assert exact * 20 == pytest.approx(0.3989, abs=3e-4)
    assert played.mean == pytest.approx(exact, abs=3.5 * played.stderr)


def test_slow_nature_forces_the_known_limit_on_skew():
    played = arena.play("skew", "blackwell", "slow-nature", 1000, 2000)
    assert played.mean == pytest.approx(2 / math.sqrt(math.pi * 1000), abs=3.5 * played.stderr)


@pytest.mark.parametrize(
    ("game", "learner", "most"),
    [
        ("weather", "yesterdays-weather", 1),
        ("weather", "deterministic", 1),
        ("weather", "blackwell", 1),
        ("tracking", "distribution-tracking", 1),
        ("tracking", "deterministic", 1.5),
        ("stacked", "blackwell", 5),
        ("corner", "deterministic", 2),
        ("pennies_band", "shrinkage", 2.5),
        ("farthest_point_trap", "deterministic", 4),
    ],
)
def test_fast_learners_keep_n_times_d_bounded(game, learner, most, tmp_path):
    for nature in NATURES:
        distances = every_round(game, learner, nature, 3000, 64 if game == "stacked" else 8, tmp_path)
        assert (distances.mean(axis=0) * np.arange(1, 3001)).max() <= most + 1e-9, nature


def test_iid_sampling_has_the_slow_mean_squared_error():
    values = arena.play("tracking", "iid-sampling", "iid", 2000, 2000).values
    assert 2000 * (values**2).mean() == pytest.approx(1 - 0.5**2 - 0.3**2 - 0.2**2, rel=0.08)


@pytest.mark.parametrize("game", ["farthest_point_trap", "farthest_point_trap_2d"])
def test_the_farthest_point_rule_is_trapped_and_the_lifted_strategy_is_not(game, tmp_path):
    naive, lifted = (
        every_round(game, one, "iid", 10_000, 1, tmp_path)[0] for one in ("farthest-point", "lifted")
    )
    assert naive.min() == naive[-1] == pytest.approx(1)
    assert (lifted * np.arange(1, 10_001)).max() <= 6.1


def moves(name, game, outcomes):
    learner, played = build(name, arena.game(game)), []
    for outcome in outcomes:
        move = learner.act()
        played.append(move if isinstance(move, int) else move.copy())
        learner.observe(move if isinstance(move, int) else int(np.argmax(move)), outcome)
    return played


def test_first_rounds_by_hand():
    assert moves("farthest-point", "farthest_point_trap", [0] * 6) == [0, 1, 1, 0, 1, 0]
    assert moves("distribution-tracking", "tracking", [0] * 4) == [0, 1, 2, 0]
    assert moves("yesterdays-weather", "weather", [1, 1, 0, 1]) == [0, 1, 1, 0]
    assert np.argmax(moves("deterministic", "corner", [0] * 4), axis=1).tolist() == [0, 1, 0, 1]
    # The regrets are (1/2, −1/2) and then (1/2, 1/2). The steps 1/√2 and 1/2 make w = (1/√8, 1/2).
    outcomes, game = [0, 1, 0], "two_experts(scoring='mixed')"
    np.testing.assert_allclose(moves("blackwell", game, outcomes), [[0.5, 0.5], [1, 0], [0.5, 0.5]])
    np.testing.assert_allclose(moves("oco", game, outcomes)[1:], [[1, 0], [2**0.5 - 1, 2 - 2**0.5]])
    # With no direction, Nature's mixture is uniform and the reply earns 0. Then w is −1/2, and then 1/2.
    steered = moves("response-based", "weather(scoring='mixed')", [1, 0, 0])
    np.testing.assert_allclose(steered, [[0.5, 0.5], [0, 1], [1, 0]], atol=1e-15)


def test_on_external_regret_blackwell_is_regret_matching():
    game = arena.external_regret(np.random.default_rng(0).normal(size=(4, 7)), scoring="mixed")
    ours, matching = (arena.play(game, one, "iid", 300, 4).frequencies for one in ("blackwell", "rm"))
    np.testing.assert_allclose(ours, matching, atol=1e-9)


@pytest.mark.filterwarnings("ignore:Blackwell residual")  # The point is not approachable.
def test_blackwell_follows_pyblackwell():
    rng = np.random.default_rng(0)
    game = arena.approachability(rng.normal(size=(3, 4, 2)), arena.Point([0.1, 0.2]), "mixed")
    ours = build("blackwell", game)
    peer = pyblackwell.BlackwellApproachability(
        pyblackwell.MatrixGame(game.payoff.copy()),
        pyblackwell.PointTarget([0.1, 0.2]),
        residual_warning_window=0,
    )
    ours.act()
    for round_number, outcome in enumerate(rng.integers(4, size=60)):
        play = peer.strategy()
        if round_number:
            np.testing.assert_allclose(ours.act(), play, atol=1e-7)
        ours.p[:] = play
        ours.observe(0, outcome)
        peer.update(play @ game.payoff[:, outcome], env_action=int(outcome))


@pytest.mark.parametrize(
    ("learner", "game", "reason"),
    [
        ("shrinkage", "weather", "strictly inside"),
        ("deterministic", "stacked", "deterministically approachable"),
        ("deterministic", "weather_ball", "deterministically approachable"),
        ("yesterdays-weather", "pennies", "telescope"),
        ("distribution-tracking", "weather", "do not depend on the outcome"),
        ("iid-sampling", arena.approachability([[0], [1]], {"type": "point", "point": 2}), "no mixture"),
        ("lifted", arena.robust_approachability([[[[0, 0], [1, 1]]]], arena.Ball([0, 0], 2)), "flat faces"),
        ("lifted", arena.robust_approachability([[[[0], [1]]]], "orthant"), "no frequencies"),
    ],
)
def test_a_learner_declines_what_it_does_not_cover(learner, game, reason):
    with pytest.raises(arena.InputError, match=f"declined: .*{reason}"):
        arena.play(game, learner, "iid", 10, 1)


def test_yesterdays_weather_follows_reordered_actions():
    game = arena.approachability(arena.game("weather_ball").payoff[[2, 0, 1]] + 5, arena.Point([5, 5, 5]))
    assert arena.play(game, "yesterdays-weather", "best-response", 1000, 2).mean <= 2**0.5 / 1000 + 1e-12


@pytest.mark.parametrize(
    "name", sorted({name for track in OUTCOME_TRACKS for name in names("learner", track)})
)
def test_each_learner_agrees_with_its_python(name):
    assert_modes_agree("learner", name, HOME_GAMES[name])
