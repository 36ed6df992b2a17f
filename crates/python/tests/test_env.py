import pickle
import random

import gymnasium
import pytest

import parlor_games as pg


@pytest.mark.parametrize("game", pg.GAMES)
def test_the_rewards_of_an_episode_add_up_to_the_grade_of_its_moves(game):
    dice, env = random.Random(1), pg.make(game)
    for task in pg.dataset(game, 3, **({"length": 12} if game == "boole" else {"level": 3})):
        board, info = env.reset(options=task.to_dict())
        assert board in task.prompt and info["par"] == task.par
        moves, total = [], 0
        while legal := env.legal_moves():
            moves.append(dice.choice(legal))
            _, reward, terminated, truncated, info = env.step(moves[-1])
            total += reward
        grade = pg.grade(task, "MOVES: " + ", ".join(moves))
        assert terminated != truncated
        assert (total, info["outcome"], info["score"]) == (
            pytest.approx(grade.reward),
            grade.outcome,
            grade.score,
        )


def test_distance_and_clones_are_enough_to_win_at_par():
    env = pg.make("color-sort", colors=4, dense=False)
    par, rewards = env.reset(seed=3)[1]["par"], []

    def is_nearer(move):
        trial = env.clone()
        trial.step(move)
        return trial.distance() == env.distance() - 1

    while env.distance():
        rewards.append(env.step(next(filter(is_nearer, env.legal_moves())))[1])
    assert rewards == [0] * (par - 1) + [1]


def test_a_seed_repeats_and_no_seed_moves_on():
    env = pg.make("sp80", level=2)
    first = [env.reset(seed=5)[0], env.reset()[0], env.clone().reset()[0]]
    assert first == [env.reset(seed=5)[0], env.reset()[0], env.reset()[0]] and len(set(first)) == 3


def test_a_step_reads_a_reply_and_charges_for_nonsense():
    env, task = pg.make("color-sort"), pg.dataset("color-sort")[0]
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step("1-6")
    left = env.reset(options=task)[1]["actions_left"]
    info = env.step("pardon?")[4]
    assert not info["ok"] and info["actions_left"] == left - 1 and "not a move" in info["message"]
    assert env.step("Let me see.\n" + task.answer)[4]["score"] == task.par / (task.par + 1)


def test_a_seed_is_used_with_options_too_and_deals_for_training():
    env, other = pg.make("color-sort", level=2), pg.make("color-sort", level=9, split="train")
    boards = [env.reset(seed=seed, options={"level": 9})[0] for seed in range(20)]
    assert boards == [other.reset(seed=seed)[0] for seed in range(20)] and len(set(boards)) > 15


@pytest.mark.parametrize("game", pg.GAMES)
def test_an_episode_under_way_goes_on_from_its_pickle_and_speaks_of_no_aids(game):
    env, dice = pg.make(game, observation="prompt"), random.Random(1)
    for options in (None, pg.dataset(game)[0]):
        env.reset(seed=2, options=options)
        said = [env.step(action) for action in (env.legal_moves()[0], "9-9", "Let me think.")]
        twin, trial = pickle.loads(pickle.dumps(env)), env.clone()
        trial.step("give_up")
        while legal := env.legal_moves():
            said.append(env.step(move := dice.choice(legal)))
            assert twin.step(move) == said[-1]
        assert pickle.loads(pickle.dumps(env)).render() == env.render()
        assert not any(aid in str(said) for aid in ("undo", "extra", "retry"))
