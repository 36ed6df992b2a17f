import json
import re
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import parlor_games as pg


@pytest.fixture(autouse=True)
def own_archive(tmp_path, monkeypatch):
    monkeypatch.setenv("PARLOR_DATABASE", str(tmp_path / "parlor.db"))
    monkeypatch.setenv("PARLOR_JOURNALS", str(tmp_path / "runs"))


def parlor(*args):
    command = [sys.executable, "-m", "parlor_games", *map(str, args)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)


def clumsy(prompt):
    """Makes a legal move, and by the actions left also slips in each way, and soon gives up."""
    legal = re.search(r"next move only: (.*?)(?: or |\.)", prompt)[1]
    left = int(re.search(r"ends after (\d+)", prompt)[1])
    if re.search(r"so far: (.*,){3}", prompt):
        return "MOVES: give_up"
    return [f"MOVES: {legal}, 1-1", f"MOVES: {legal}", "Let me think.", "MOVES: 1-1", legal][left % 5]


def row_of(prompt, rung):
    board = [stack.split() for stack in re.findall(r"^\d+: \[(.*)\]$", prompt, re.MULTILINE)]
    capacity = int(re.search(r"capacity (\d+)", prompt)[1])
    return {"game": "fix-bolto", "board": board, "capacity": capacity, "rung": rung}


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        message = {"content": clumsy(request["messages"][0]["content"])}
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode())


def timeless(value):
    if isinstance(value, dict):
        varying = ("id", "replay", "created", "ended", "seconds")
        return {name: timeless(part) for name, part in value.items() if name not in varying}
    return [timeless(item) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize(("suite", "protocol"), [("horizon", "turns"), ("ladder", "plan")])
def test_the_same_replies_give_the_scorecard_of_bench(suite, protocol, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        flags = f"--suite {suite} --seed 1 --tasks 8 --protocol {protocol} --model clumsy --no-stream --json"
        benched = parlor("bench", *flags.split(), "--base-url", f"http://127.0.0.1:{server.server_port}/v1")
        server.shutdown()
    benched = json.loads(benched.stdout)
    card = pg.evaluate(clumsy, suite, seed=1, tasks=8, protocol=protocol, name="clumsy")
    assert timeless(card) == timeless(benched) and card["finished"] and card["refused"] > 0
    assert parlor("compare", benched["id"], card["id"]).returncode == 0
    assert parlor("report", card["id"], "--out", tmp_path / "report.html").returncode == 0


def test_a_row_of_an_export_plays_its_task_again():
    prompts = []
    card = pg.evaluate(lambda prompt: prompts.append(prompt) or "MOVES: give_up", "smoke", seed=1)
    rows = map(json.loads, parlor("export", card["id"]).stdout.splitlines())
    for row, prompt in zip(rows, prompts, strict=True):
        assert pg.make(row["game"], observation="prompt").reset(options=row)[0] == prompt
        assert pg.grade(row, "Let me think.").refused == 1


def test_a_batch_is_the_open_tasks_in_order_and_each_prompt_is_an_episodes():
    rounds = []

    def policy(prompts):
        assert threading.current_thread() is threading.main_thread()
        rounds.append(prompts)
        return map(clumsy, prompts)

    card = pg.evaluate(policy, batch=True, seed=2, tasks=4)
    envs = [pg.make("fix-bolto", observation="prompt") for _ in card["tasks"]]
    rows = [row_of(prompt, task["rung"]) for prompt, task in zip(rounds[0], card["tasks"], strict=True)]
    seen = {env: env.reset(options=row)[0] for env, row in zip(envs, rows, strict=True)}
    for prompts in rounds:
        assert prompts == list(seen.values())
        steps = {env: env.step(clumsy(prompt)) for env, prompt in seen.items()}
        seen = {env: step[0] for env, step in steps.items() if not (step[2] or step[3])}
    assert not seen and all(words in str(rounds) for words in ("held no move", "move 2 of 2 fails"))


def test_without_a_batch_each_task_is_played_to_its_end_before_the_next():
    prompts = []
    card = pg.evaluate(lambda prompt: prompts.append(prompt) or "Let me think.", seed=2, tasks=4)
    left = [int(re.search(r"ends after (\d+)", prompt)[1]) for prompt in prompts]
    assert left == [count for task in card["tasks"] for count in range(task["actions"], 0, -1)]


@pytest.mark.parametrize(
    ("policy", "error", "words"),
    [
        (lambda _: 1 / 0, ZeroDivisionError, "division"),
        (lambda _: signal.default_int_handler(signal.SIGINT, None), KeyboardInterrupt, None),
        (lambda _: ["MOVES: 0-1"], pg.ParlorError, "one for each"),
        (lambda prompts: [7] * len(prompts), TypeError, "a reply is text"),
    ],
)
def test_a_failure_reaches_the_caller_and_scores_nothing(policy, error, words, tmp_path):
    with pytest.raises(error, match=words):
        pg.evaluate(policy, "smoke", batch=True)
    [journal] = (tmp_path / "runs").iterdir()
    rows = [json.loads(line) for line in parlor("export", journal.stem).stdout.splitlines()]
    assert [(row["outcome"], row["actions"]) for row in rows] == [("pending", 0)] * 5
    assert "no unfinished run" in parlor("bench", "--resume").stderr
    assert "call `evaluate` again" in parlor("bench", "--resume", journal.stem).stderr


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"suite": "chess"}, "choose horizon"),
        ({"tasks": 5}, "multiple of"),
        ({"protocol": "api"}, "turns"),
        ({"tools": True}, "undeclared"),
    ],
)
def test_a_mistake_is_refused_before_the_policy_is_called(options, advice):
    with pytest.raises(pg.ParlorError, match=advice):
        pg.evaluate(pytest.fail, **options)
