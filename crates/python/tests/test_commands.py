import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import parlor_games as pg

BIN = Path(sys.executable).parent


def parlor(*args, stdin=""):
    return subprocess.run([BIN / "parlor", *args], input=stdin, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    "command", [[BIN / "parlor"], [BIN / "parlor-games"], [sys.executable, "-m", "parlor_games"]]
)
def test_each_command_is_the_command_line(command):
    assert subprocess.check_output([*command, "--version"], text=True) == f"parlor {pg.__version__}\n"


def test_failures_keep_their_exit_codes():
    unknown_flag, unknown_game = parlor("grade", "--fast"), parlor("generate", "--game", "chess")
    assert (unknown_flag.returncode, unknown_game.returncode) == (2, 1)
    assert unknown_game.stderr.startswith("error: there is no game")


def test_rows_pass_between_the_library_and_the_commands():
    tasks = [pg.dataset(game, **({} if game == "boole" else {"level": 2}))[0] for game in pg.GAMES]
    replies = [task.answer[:24] for task in tasks]
    lines = [
        json.dumps({**task.to_dict(), "reply": reply}) for task, reply in zip(tasks, replies, strict=True)
    ]
    graded = [json.loads(line) for line in parlor("grade", stdin="\n".join(lines)).stdout.splitlines()]
    assert [(line["reward"], line["review"]) for line in graded] == [
        (grade.reward, grade.review) for grade in pg.grade_batch(tasks, replies)
    ]
    rows = [
        json.loads(line) for line in parlor("generate", "--solutions", "--count", "30").stdout.splitlines()
    ]
    assert {row["split"] for row in rows} == {"train"}
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    assert pg.reward(columns["answer"], **columns) == [1] * 30


@pytest.mark.parametrize(
    ("args", "status"),
    [
        ("generate --solutions --count 1000000000 --colors 9", -signal.SIGINT),
        ("serve --port 0 --database memory", 0),
    ],
)
def test_ctrl_c_ends_a_command_as_it_ends_the_binary(args, status):
    def heed_ctrl_c():
        # A job in the background inherits a Ctrl-C that is ignored.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([BIN / "parlor", *args.split()], preexec_fn=heed_ctrl_c, **pipes) as process:
        assert process.stdout.readline()
        process.send_signal(signal.SIGINT)
        try:
            assert process.wait(timeout=60) == status
        finally:
            process.kill()
        assert b"Traceback" not in process.stderr.read()


@pytest.mark.parametrize(
    "work",
    [
        # Each row has the reference player make a thousand moves, so the whole batch would take hours.
        "pg.grade_batch([{'game': 'boole', 'seed': n, 'length': 1000} for n in range(20000)], [''] * 20000)",
        # Such a board is so rare that the search for one goes on long past the alarm.
        "pg.dataset('color-sort', colors=14, capacity=6, min_moves=100)[0]",
        # These deals would take minutes in all.
        "[pg.grade({'game': 'fix-bolto', 'rung': 20, 'seed': n}, '') for n in range(9)]",
        "pg.grade_batch([{'game': 'fix-bolto', 'rung': 20, 'seed': n} for n in range(9)], [''] * 9)",
    ],
)
def test_ctrl_c_ends_long_work(work):
    alarm = "signal.signal(signal.SIGALRM, signal.default_int_handler); signal.alarm(1)"
    command = [BIN / "python", "-c", f"import signal, parlor_games as pg; {alarm}; {work}"]
    complaint = subprocess.run(command, capture_output=True, text=True, timeout=60).stderr
    assert complaint.splitlines()[-1] == "KeyboardInterrupt"
