"""Plays to the answers that no random request reaches, and holds each to its OpenAPI document."""

from typing import Any

import schemathesis

# Besides these, each game is played as its own example says.
SETUPS: list[tuple[str, dict[str, object]]] = [
    ("sp80", {"frame": True}),
    ("fix-bolto", {"seed": str(2**64 - 1)}),
    ("ball-sort", {"board": [["red", "blue"], ["blue", "red"], []]}),
]


class Tour:
    """Leaves behind the ids of sessions, replays and runs in every kind of state."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.schema = schemathesis.openapi.from_url(f"{url}/openapi.json")
        self.sessions: dict[str, list[str]] = {}
        self.replays: list[str] = []
        self.runs: list[str] = []
        self.public_runs: list[str] = []

    def take(self) -> None:
        for game in [game["id"] for game in self.call("list_games")["games"]]:
            self.play(game, self.call("get_rules", game=game)["example"]["new"])
            self.read_environment(game)
        for game, setup in SETUPS:
            self.play(game, setup)
        self.start_run("smoke")
        self.finish_run(self.start_run("smoke"))
        # The quickest suite that is ranked.
        self.finish_run(self.start_run("boole"))
        assert self.call("leaderboard", query={"suite": "boole"})["rows"]
        assert self.call("agent", query={"suite": "boole", "name": "tour"})["runs"]

    def call(self, name: str, body: object = None, query: dict[str, Any] | None = None, **path: str) -> Any:  # noqa: ANN401
        content: dict[str, Any] = {} if body is None else {"body": body}
        operation = self.schema.find_operation_by_id(name)
        case = operation.Case(path_parameters=path, query=query, headers={"X-Agent-Name": "tour"}, **content)
        response = case.call_and_validate(timeout=300)
        assert response.status_code == 200, f"{name}: {response.text}"
        return response.json()

    def play(self, game: str, setup: object) -> None:
        started = self.call("new_game", setup, game=game)
        session = started["session"]
        fork = self.call("fork", game=game, session=session)
        self.sessions.setdefault(game, []).extend([session, fork["session"]])
        self.replays += [started["replay"], fork["replay"]]
        hint = self.call("hint", game=game, session=session)
        path = self.call("solve", setup, game=game)["path"] if hint["moves_to_win"] else [hint["move"]]
        for moves in [path[0], "dance"], ["give_up"], ["retry", *path, "retry"], path:
            self.call("make_move", {"moves": moves}, game=game, session=session)
        assert self.call("replay", query={"attempt": 2, "steps": 0}, replay=started["replay"])["review"]

    def start_run(self, suite: str) -> dict[str, Any]:
        started: dict[str, Any] = self.call("start_benchmark", {"suite": suite})
        self.runs.append(started["run"])
        self.call("change_settings", {"max_tokens": 100}, run=started["run"])
        for task in started["tasks"]:
            self.sessions[task["game"]].append(task["session"])
        return started

    def finish_run(self, started: dict[str, Any]) -> None:
        for task in started["tasks"]:
            first = self.call("get_state", **task)["state"]["legal_moves"][0]
            if "outcome" not in self.call("make_move", {"move": first}, **task):
                self.call("make_move", {"move": "give_up"}, **task)
        card = self.call("get_scorecard", run=started["run"])
        assert card["next_task"] is None
        assert self.call("public_run", id=card["id"])["finished"]
        self.public_runs.append(card["id"])

    def read_environment(self, game: str) -> None:
        """Its operations take no input, so one call of each says all."""
        schema = schemathesis.openapi.from_url(f"{self.url}/openenv/{game}/openapi.json")
        for path in schema:
            status = schema[path]["GET"].Case().call_and_validate().status_code
            assert status == (400 if path == "/ws" else 200), f"{game}{path} answered {status}"
