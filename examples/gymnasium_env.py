"""Plays an episode of each game in Gymnasium. Put your own policy in place of `random.choice`.

Usage: pip install '.[gymnasium]' && python3 examples/gymnasium_env.py
"""

import random

import parlor_games as pg

for game in pg.GAMES:
    env, total, done = pg.make(game), 0.0, False
    board, info = env.reset(seed=1)  # A model would read `info["rules"]` and `board`.
    while not done:
        board, reward, terminated, truncated, info = env.step(random.choice(env.legal_moves()))
        total, done = total + reward, terminated or truncated
    print(f"{game:<12}{info['outcome']:<14}{total:.2f}")
