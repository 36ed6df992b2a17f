"""Runs `vf-eval` on the example's taskset and on its own `openenv` taskset, with a mock model."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import parlor_games as pg

EXAMPLES = Path(__file__).parents[2] / "examples"
WON, BEGUN = pg.dataset("color-sort", 2, seed=1, rung=5)
MOVES = WON.answer.removeprefix("MOVES: ").split(", ")
OPENING = ",".join(BEGUN.answer.split(",")[:3])


def reply(messages: list[dict[str, Any]]) -> str:
    asked = messages[-1]["content"]
    if asked in (WON.prompt, BEGUN.prompt):
        return WON.answer if asked == WON.prompt else f"I can only begin.\n{OPENING}"
    # Over OpenEnv: a bare move, and then the rest of them after some prose.
    is_first = json.loads(asked)["observation"]["moves"] == 0
    return MOVES[0] if is_first else f"Now I see it.\nMOVES: {', '.join(MOVES[1:])}"


class Model(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = {"role": "assistant", "content": reply(request["messages"])}
        choice = {"index": 0, "delta": message, "finish_reason": "stop"}
        chunk = {
            "id": "1",
            "object": "chat.completion.chunk",
            "created": 0,
            "model": "mock",
            "choices": [choice],
        }
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode())

    def log_message(self, *_: object) -> None:
        pass


def evaluate(agent: str, **taskset: object) -> list[float]:
    """The reward of each task, up to two."""
    # Without `client`, `runtime` and `--no-push`, `vf-eval` would use its maker's hosts.
    config = {
        "client": {"base_url": f"http://127.0.0.1:{server.server_port}/v1", "api_key_var": "NO_KEY"},
        "env": {"taskset": taskset, agent: {"harness": {"id": "null"}, "runtime": {"type": "subprocess"}}},
        "model": "mock",
        "select": {"limit": 2},
        "max_concurrent": 1,
    }
    # The command `vf-eval` is tied to an environment without the wheel.
    command = [sys.executable, "-c", "from verifiers.v1.cli.eval.main import main; main()"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "eval.json").write_text(json.dumps(config))
        command += ["@", f"{folder}/eval.json", "--no-push", "--no-rich", "--output-dir", folder]
        environment = os.environ | {"PYTHONPATH": str(EXAMPLES)}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        [file] = Path(folder).glob("*/traces.jsonl")
        traces = [trace for line in file.read_text().splitlines() for trace in json.loads(line)["traces"]]
    assert traces and all(trace["ok"] for trace in traces), done.stderr
    return [reward["score"] for trace in traces for reward in trace["rewards"].values()]


server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
threading.Thread(target=server.serve_forever, daemon=True).start()

partial = pg.grade(BEGUN, OPENING).reward
assert partial and partial < 0.5
rewards = evaluate("agent", id="verifiers-taskset")
assert rewards == [1, partial], rewards
print("Verifiers scores the example's taskset")

url = f"{os.environ['PARLOR_URL']}/openenv/color-sort"
rewards = evaluate("player", id="openenv", base_url=url, resets=[WON.to_dict() | {"dense": True}])
assert [round(reward, 9) for reward in rewards] == [1], rewards
print("Verifiers wins a row over OpenEnv with bare text")
