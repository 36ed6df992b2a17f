"""Loads exports of unlike runs in Hugging Face datasets, which takes its types from the first file alone."""

import json
import os
import subprocess
import tempfile
import threading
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


def load(exports: list[str], **options: object) -> datasets.Dataset:
    files = [Path(tempfile.mkdtemp(dir=".")) / "rows.jsonl" for _ in exports]
    for file, export in zip(files, exports, strict=True):
        file.write_text(export)
    return datasets.load_dataset("json", data_files=list(map(str, files)), cache_dir="cache", **options)[
        "train"
    ]


def is_kept(exact: object, loaded: object) -> bool:
    if exact is None:
        return loaded in ("", "null", -1)
    if isinstance(exact, list | dict):
        return bool(json.loads(str(loaded)) == exact)
    return loaded in (exact, str(exact))


def check(runs: list[str], per: str) -> None:
    exact = parlor(f"export {' '.join(runs)} --per {per}")
    rows = [json.loads(line) for line in exact.splitlines()]
    assert len({row["run" if per == "run" else "game"] for row in rows}) == 5
    assert len(load([exact])) == len(rows)

    exports = [export for run in runs if (export := parlor(f"export {run} --per {per} --format datasets"))]
    # Older versions have no type for a column of mixed values.
    loaded = load(exports, on_mixed_types=None)
    for row, got in zip(rows, loaded, strict=True):
        changed = [name for name in row if name != "date" and not is_kept(row[name], got[name])]
        assert not changed, (changed, row, got)
    assert load(exports[::-1], on_mixed_types=None).features == loaded.features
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
