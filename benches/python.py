"""The wheel's speed from Python, beside Reasoning Gym's and TextArena's Tower of Hanoi. It needs Linux.

Usage: python benches/python.py, with a release wheel, gymnasium, reasoning-gym and textarena installed.
"""

import os
import random
import time
from collections.abc import Callable
from typing import Any

import reasoning_gym
from textarena.envs.TowerOfHanoi.env import TowerOfHanoiEnv

import parlor_games as pg

BOARDS = 500
ATTEMPTS = 8
ROUNDS = 7

Trial = Callable[[], float]
"""Does some work, and returns its rate."""


def timed(count: int, work: Callable[[], object]) -> Trial:
    def trial() -> float:
        start = time.perf_counter()
        work()
        return count / (time.perf_counter() - start)

    return trial


def compare(trials: dict[str, Trial]) -> None:
    """Prints each median rate, and its ratio to the first. They take turns, to meet the same noise."""
    rounds = [[trial() for trial in trials.values()] for _ in range(ROUNDS)]
    rates = [sorted(column)[ROUNDS // 2] for column in zip(*rounds, strict=True)]
    for name, rate in zip(trials, rates, strict=True):
        print(f"{name:<58}{rate:>10,.0f} a second {rate / rates[0]:>6.2f}x")
    print()


def random_moves(task: pg.Task, most: int, dice: random.Random) -> list[str]:
    env, moves = pg.make(task.game), list[str]()
    env.reset(options=task.to_dict())
    while len(moves) < most and (legal := env.legal_moves()):
        moves.append(dice.choice(legal))
        env.step(moves[-1])
    return moves


def hanoi_rewards() -> Trial:
    hanoi = reasoning_gym.create_dataset("tower_of_hanoi", size=BOARDS, seed=1)
    entries = list(hanoi) * ATTEMPTS
    assert all(hanoi.score_answer(entry["answer"], entry) == 1 for entry in entries)
    return timed(len(entries), lambda: [hanoi.score_answer(entry["answer"], entry) for entry in entries])


def rewards(tasks: list[pg.Task], replies: list[str]) -> tuple[Trial, Trial]:
    """Through `grade`, and through `reward`, which reads each task from its row and proves its par again."""
    columns: dict[str, Any] = {name: [getattr(task, name) for task in tasks] for name in tasks[0].to_dict()}
    return (
        timed(len(tasks), lambda: [pg.grade(*pair).reward for pair in zip(tasks, replies, strict=True)]),
        timed(len(tasks), lambda: pg.reward(replies, **columns)),
    )


def steps(episodes: Callable[[], list[tuple[Any, list[str]]]]) -> Trial:
    """Times only `step`, on environments that have been reset."""

    def trial() -> float:
        moves = [(env.step, move) for env, moves in episodes() for move in moves]
        return timed(len(moves), lambda: [None for step, move in moves if step(move) is None])()

    return trial


def hanoi_steps() -> Trial:
    def solution(disks: int, source: str, spare: str, target: str) -> list[str]:
        if disks == 0:
            return []
        before, after = solution(disks - 1, source, target, spare), solution(disks - 1, spare, source, target)
        return [*before, f"[{source} {target}]", *after]

    def episode() -> tuple[Any, list[str]]:
        env = TowerOfHanoiEnv(num_disks=4)
        env.reset(num_players=1)
        return env, solution(4, "A", "B", "C")

    return steps(lambda: [episode() for _ in range(BOARDS)])


def parlor_steps(tasks: list[pg.Task], plans: list[list[str]]) -> Trial:
    envs = [pg.make(task.game) for task in tasks]

    def episodes() -> list[tuple[Any, list[str]]]:
        for env, task in zip(envs, tasks, strict=True):
            env.reset(options=task.to_dict())
        return list(zip(envs, plans, strict=True))

    return steps(episodes)


def main() -> None:
    dice, cores = random.Random(1), os.sched_getaffinity(0)
    boards = list(pg.dataset("color-sort", BOARDS, seed=1, colors=5))
    tasks = [task for task in boards for _ in range(ATTEMPTS)]
    weak = ["MOVES: " + ", ".join(random_moves(task, 5, dice)) for task in tasks]

    os.sched_setaffinity(0, {min(cores)})
    grade_perfect, reward_perfect = rewards(tasks, [task.answer for task in tasks])
    grade_weak, reward_weak = rewards(tasks, weak)
    compare(
        {
            "Reasoning Gym's Hanoi, perfect answers": hanoi_rewards(),
            "grade, perfect answers": grade_perfect,
            "reward, perfect answers": reward_perfect,
            "grade, five random legal moves": grade_weak,
            "reward, five random legal moves": reward_weak,
        }
    )
    perfect = [task.answer.removeprefix("MOVES: ").split(", ") for task in boards]
    wandering = [random_moves(task, 100, dice) for task in boards]
    compare(
        {
            "TextArena's Hanoi, step": hanoi_steps(),
            "step, perfect moves": parlor_steps(boards, perfect),
            "step, random legal moves": parlor_steps(boards, wandering),
        }
    )

    os.sched_setaffinity(0, cores)

    def batch(threads: int) -> Trial:
        return timed(8 * len(tasks), lambda: pg.grade_batch(8 * tasks, 8 * weak, threads=threads))

    compare({f"grade_batch, random moves, threads={count}": batch(count) for count in (1, len(cores))})


if __name__ == "__main__":
    main()
