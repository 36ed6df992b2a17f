"""Runs the Anthropic example with the real client, against a mock that tries the first legal move."""

import json
import os
import re
import runpy
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Messages(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        [move] = re.findall(r"next move only: (\d+-\d+)", request["messages"][0]["content"])
        message = {"content": [{"type": "text", "text": f"MOVES: {move}"}], "stop_reason": "end_turn"}
        self.send_response(200 if self.path == "/v1/messages" else 404)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(message).encode())

    def log_message(self, *_: object) -> None:
        pass


with ThreadingHTTPServer(("127.0.0.1", 0), Messages) as server, tempfile.TemporaryDirectory() as journals:
    threading.Thread(target=server.serve_forever, daemon=True).start()
    os.environ.update(ANTHROPIC_BASE_URL=f"http://127.0.0.1:{server.server_port}", ANTHROPIC_API_KEY="mock")
    os.environ.update(PARLOR_DATABASE="memory", PARLOR_JOURNALS=journals)
    sys.argv[1:] = ["mock"]
    card = runpy.run_path(str(Path(__file__).parents[2] / "examples/anthropic_policy.py"))["card"]
    server.shutdown()
assert card["finished"] and {(task["actions"], task["refused"]) for task in card["tasks"]} == {(1, 0)}, card
