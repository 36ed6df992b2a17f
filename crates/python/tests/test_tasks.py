import copy
import csv
import io
import json
import multiprocessing
import pickle
import random

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import parlor_games as pg


def small(game):
    return {"length": 10} if game == "boole" else {"level": 2}


@pytest.mark.parametrize("game", pg.GAMES)
def test_a_task_its_row_and_its_pickle_earn_the_same(game):
    task = pg.dataset(game, seed=1, **small(game))[7]
    again = pickle.loads(pickle.dumps(task))
    assert again == task and hash(again) == hash(task) and task.split == "train"
    for form in (task, again, json.loads(json.dumps(task.to_dict()))):
        grade = pg.grade(form, task.answer)
        assert (grade.score, grade.reward, grade.refused) == (1, 1, 0)
    assert task.to_dict().keys() == pg.dataset("color-sort")[0].to_dict().keys()


def test_a_data_set_is_a_lazy_seeded_sequence():
    tasks = pg.dataset("color-sort", size=10**12, seed=1, rung=5)
    assert len(tasks) == 10**12 and tasks[-1].rung == 5
    assert list(tasks[5:9:2]) == [tasks[5], tasks[np.int64(7)]]
    assert tasks[7] == pg.dataset("Color Sort", 8, seed=np.int64(1), rung=np.int8(5))[7]
    assert tasks[7] == pickle.loads(pickle.dumps(tasks))[7] == copy.deepcopy(tasks)[7]
    neighbours = [{task.id for task in pg.dataset("color-sort", 50, seed=seed, colors=6)} for seed in (1, 2)]
    assert len(neighbours[0] | neighbours[1]) == 100
    assert {task.split for task in pg.dataset("ball-sort", 20, split="test", colors=4)} == {"test"}


@pytest.mark.parametrize(
    ("ask", "error", "advice"),
    [
        (lambda: pg.dataset("chess"), pg.ParlorError, "choose fix-bolto"),
        (lambda: pg.dataset("color-sort", colours=5), pg.ParlorError, "rung, colors"),
        (lambda: pg.dataset("color-sort", size=None), pg.ParlorError, "`size` must be a whole number"),
        (lambda: pg.make("sp80", seed=1), pg.ParlorError, "reset"),
        (lambda: pg.make("sp80").reset(options=pg.dataset("color-sort")[0]), pg.ParlorError, "make one of"),
        (lambda: pg.dataset("ball-sort", rung=5), pg.ParlorError, "it takes level"),
        (lambda: pg.dataset("color-sort", split="dev"), pg.ParlorError, "`train` or `test`"),
        (lambda: pg.dataset("color-sort", seed=-1), pg.ParlorError, "from 0"),
        (lambda: pg.dataset("color-sort", colors=99)[0], pg.ParlorError, "at most 24"),
        (lambda: pg.dataset("color-sort", 3)[3], IndexError, "larger `size`"),
        (lambda: pg.grade("a prompt", "1-2"), TypeError, "give a Task"),
        (lambda: pg.grade({"level": 1}, ["1-4"]), TypeError, "MOVES"),
        (lambda: pg.grade({"level": 1}, [{"generated_text": "1-4"}]), TypeError, "has 'generated_text'"),
        (lambda: pg.grade({"board": "ab ba -", "split": "train"}, ""), pg.ParlorError, "lost its `game`"),
        (lambda: pg.grade({"game": "boole", "seed": np.float32(2**50 + 1)}, ""), pg.ParlorError, "32-bit"),
        (lambda: pg.grade_batch(pd.DataFrame({"level": [1]}), [""]), TypeError, "not their columns"),
        (lambda: pg.make("sp80", dense="false"), TypeError, "True or False"),
        (lambda: pg.grade({"prompt": "x"}, "1-4"), pg.ParlorError, "no `board`"),
        (lambda: pg.grade_batch([{"level": 1}], []), pg.ParlorError, "one for each"),
        (lambda: pg.grade_batch([{"level": 1}, {"level": 0}], ["", ""]), pg.ParlorError, "task 1: `level`"),
        (lambda: pg.reward(["1-4"], prompts=["x"]), pg.ParlorError, "to_dict"),
        (lambda: pg.reward(["1-4"], level=1), pg.ParlorError, "a list"),
    ],
)
def test_a_mistake_is_an_exception_that_says_what_to_do(ask, error, advice):
    with pytest.raises(error, match=advice):
        ask()


def test_a_reply_is_read_from_text_or_a_chat():
    task = pg.dataset("color-sort", colors=5)[0]
    said = {"role": "assistant", "content": task.answer}
    parts = {"role": "assistant", "content": [{"type": "text", "text": task.answer}]}
    wins = [task.answer + " \ud83d", said, [said], [parts], [{"role": "user", "content": "Go."}, said]]
    silent = [
        None,
        "",
        [],
        [{"role": "user", "content": task.answer}],
        [{"role": "assistant", "content": None}],
    ]
    columns = {name: [cell] * 10 for name, cell in task.to_dict().items()}
    assert (
        pg.reward(completions=wins + silent, prompts=None, trainer_state=object(), **columns)
        == [1] * 5 + [0] * 5
    )


def test_a_loss_earns_by_its_legal_start_and_is_reviewed_on_demand():
    task = pg.dataset("color-sort", colors=5)[0]
    moves = task.answer.removeprefix("MOVES: ").split(", ")
    grade = pg.grade(task, "MOVES: " + ", ".join([*moves[:3], "1-1", *moves[3:]]))
    assert (grade.outcome, grade.score, grade.refused) == ("gave_up", 0, 1)
    assert grade.reward == pytest.approx(1.5 / (task.par + 1)) and grade.progress == pytest.approx(
        3 / task.par
    )
    assert [move["grade"] for move in pickle.loads(pickle.dumps(grade)).review["moves"]] == ["best"] * 3


def attempts():
    dice = random.Random(1)
    tasks = [task for game in pg.GAMES for task in pg.dataset(game, 4, **small(game)) for _ in range(4)]
    return tasks, [task.answer[: dice.randrange(2 * len(task.answer))] for task in tasks]


def batch_rewards():
    return [grade.reward for grade in pg.grade_batch(*attempts())]


def test_a_batch_equals_its_single_grades():
    tasks, replies = attempts()
    single = [pg.grade(task, reply).reward for task, reply in zip(tasks, replies, strict=True)]
    assert len(set(single)) > 5
    columns = {name: [task.to_dict()[name] for task in tasks] for name in tasks[0].to_dict()}
    assert batch_rewards() == single == pg.reward(replies, **columns)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="Windows has no fork")
def test_a_batch_is_graded_after_a_fork():
    before = batch_rewards()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(batch_rewards).get(timeout=120) == before


def test_rows_and_chats_earn_the_same_from_any_table():
    tasks = [pg.dataset(game, **small(game))[0] for game in pg.GAMES] + [pg.dataset("fix-bolto", rung=4)[0]]
    chats = [[{"role": "assistant", "content": [{"type": "text", "text": task.answer}]}] for task in tasks]
    frame = pd.DataFrame([{**task.to_dict(), "chat": chat} for task, chat in zip(tasks, chats, strict=True)])
    stored = pd.read_parquet(io.BytesIO(frame.to_parquet()))
    # `parlor generate` writes boards as lists, which come back as arrays of arrays.
    nested = frame[frame.capacity.notna()].assign(board=lambda rows: rows.board.map(json.loads))
    for table in stored, stored.convert_dtypes(), pd.read_parquet(io.BytesIO(nested.to_parquet())):
        table = pd.concat([table, table.tail(1)])
        arrays = {name: table[name].to_numpy() for name in table}
        arrow = pa.Table.from_pandas(table)
        for columns in dict(table), arrays, dict(zip(arrow.column_names, arrow.columns, strict=True)):
            assert pg.reward(columns["chat"], **columns) == [1] * len(table)
        for _, row in table.iterrows():
            env = pg.make(row["game"])
            env.reset(options=row)
            assert pg.grade(row, row["chat"]).reward == env.step(row["answer"])[1] == 1
    assert [grade.refused for grade in pg.grade_batch(tasks[:2], [np.nan, pd.NA])] == [1, 1]


def test_a_thought_that_the_prompt_opens_holds_only_drafts():
    task = pg.dataset("color-sort", rung=4)[0]
    columns = {name: [cell] * 2 for name, cell in task.to_dict().items()}
    replies = [f"{task.answer}\nBut wait", f"Hmm.</think>{task.answer}"]
    asked = [{"role": "user", "content": "Reason in <think>"}]
    for prompt, rewards in [
        (task.prompt + "<|im_start|>assistant\n<think>\n", [0, 1]),
        (task.prompt + "<|channel|>analysis<|message|>", [0, 1]),
        ([*asked, {"role": "assistant", "content": "<think>"}], [0, 1]),
        (task.prompt + "<think>\n\n</think>\n\n", [1, 1]),
        ("Reason in <think> tags. " + task.prompt, [1, 1]),
        (asked, [1, 1]),
    ]:
        assert pg.reward(replies, prompts=[prompt] * 2, **columns) == rewards, prompt
    assert pg.reward(replies, prompts=[asked] * 2, thinking=True, **columns) == [0, 1]
    parsed = [[{"content": task.answer, "reasoning_content": thought}] for thought in ("", "Hmm.")]
    assert pg.reward(parsed, thinking=True, **columns) == [0, 1]


def test_a_row_may_be_a_named_tuple_a_record_or_a_line_of_csv():
    tasks = [pg.dataset(game, seed=1)[0] for game in pg.GAMES]
    frame = pd.DataFrame([task.to_dict() for task in tasks])
    lines = csv.DictReader(io.StringIO(frame.to_csv()))
    for rows in frame.itertuples(), frame.to_records(), lines:
        for task, row in zip(tasks, rows, strict=True):
            assert pg.grade(row, task.answer).reward == 1
            assert pg.make(task.game).reset(options=row)[0] in task.prompt


def test_the_curriculum_follows_a_model_that_changes():
    curriculum = pg.Curriculum(seed=1, window=32, max_rung=9)
    for skill in (3, 7, 4):
        for _ in range(64):
            task = next(curriculum)
            curriculum.record(task, pg.grade(task, task.answer if task.rung <= skill else ""))
        assert skill <= curriculum.horizon <= skill + 1
        assert skill <= next(curriculum).rung <= skill + 1
    assert task.game == "fix-bolto"
    assert next(pickle.loads(pickle.dumps(curriculum))) == next(curriculum)
    with pytest.raises(TypeError, match="True for a win"):
        curriculum.record(task, 0.3)
