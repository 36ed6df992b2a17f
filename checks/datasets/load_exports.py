"""Loads exports of unlike runs in Hugging Face datasets, by their schema, with every value and null kept."""

import json
import math
import os
import subprocess
import tempfile
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import datasets  # type: ignore[import-untyped]

LONG_SEED = str(2**100)


class Model(BaseHTTPRequestHandler):
    """Gives up every task. Only the model named `thinker` reports its reasoning and its tokens."""

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = {"content": "MOVES: give_up"}
        answer: dict[str, object] = {"choices": [{"message": message, "finish_reason": "stop"}]}
        if request["model"] == "thinker":
            message["reasoning"] = "Too hard."
            answer |= {"model": "thinker-1", "usage": {"prompt_tokens": 90, "completion_tokens": 10}}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_: object) -> None:
        pass


def parlor(line: str) -> str:
    command = [os.environ["PARLOR_BIN"], *line.split(), "--database", "memory", "--journals", "runs"]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def load(exports: list[str], schema: str) -> list[dict[str, object]]:
    files = [Path(tempfile.mkdtemp(dir=".")) / "rows.jsonl" for _ in exports]
    for file, export in zip(files, exports, strict=True):
        file.write_text(export)
    features = datasets.Features.from_dict(json.loads(schema))
    # Small chunks stand for a large file, since Arrow guesses the types anew in each.
    options = {"features": features, "chunksize": 1_000, "cache_dir": "cache", "split": "train"}
    return list(datasets.load_dataset("json", data_files=list(map(str, files)), **options))


def is_kept(exact: object, loaded: object) -> bool:
    match exact, loaded:
        case dict(fields), dict(got):
            return fields.keys() == got.keys() and all(is_kept(fields[name], got[name]) for name in fields)
        case list(items), list(got_items):
            return len(items) == len(got_items) and all(map(is_kept, items, got_items))
        case float(number), float(got_number):
            return math.isclose(number, got_number, abs_tol=1e-9)
        case str(date), datetime() as got_date:
            return datetime.fromisoformat(date) == got_date
    return exact == loaded and type(exact) is type(loaded)


def check(runs: list[str], per: str) -> None:
    exports = {run: export for run in runs if (export := parlor(f"export {run} --per {per}"))}
    [schema] = {parlor(f"export {run} --per {per} --format schema") for run in exports}
    files = list(exports.values())
    for arranged in files, files[::-1], ["".join(files)]:
        rows = [json.loads(line) for line in "".join(arranged).splitlines()]
        for row, got in zip(rows, load(arranged, schema), strict=True):
            changed = {name: (row[name], got[name]) for name in row if not is_kept(row[name], got[name])}
            assert not changed, changed
    assert len({row["run" if per == "run" else "game"] for row in rows}) == 5
    print(f"datasets loads {len(rows)} rows of --per {per}")


datasets.disable_progress_bars()
datasets.config.HF_HUB_OFFLINE = True
datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = False
server = HTTPServer(("127.0.0.1", 0), Model)
threading.Thread(target=server.serve_forever, daemon=True).start()
endpoint = f"--base-url http://127.0.0.1:{server.server_port}/v1"
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    players = [
        "--suite ladder --tasks 1 --seed 1 --agent optimal",
        f"--suite smoke --seed {LONG_SEED} --agent random",
        "--suite horizon --tasks 4 --seed 1 --agent greedy",
        f"--suite smoke --seed 1 --model silent {endpoint}",
        f'--suite smoke --seed 1 --model thinker {endpoint} --max-tokens 99 --extra-body {{"top_k":1}}',
    ]
    ids = [json.loads(parlor(f"bench {player} --json"))["id"] for player in players]
    for unit in ("run", "task", "move", "call"):
        check(ids, unit)
