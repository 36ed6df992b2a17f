"""Steers generated requests to real sessions, replays and runs, and sees that they get there."""

import os
import random
from contextlib import suppress
from typing import Any

import schemathesis
from schemathesis import Case, CheckContext, HookContext, Response
from tour import Tour

REAL_SHARE = 0.7
QUICK_RUNG = 12

dice = random.Random(1)
tour = Tour(os.environ["PARLOR_URL"])
tour.take()


@schemathesis.hook
def before_call(_: HookContext, case: Case[Any], kwargs: dict[str, Any]) -> None:
    path = case.path_parameters
    sessions = tour.sessions.get(str(path.get("game")))
    real = {"session": sessions, "replay": tour.replays, "run": tour.runs, "id": tour.public_runs}
    for name, ids in real.items():
        if name in path and ids and dice.random() < REAL_SHARE:
            path[name] = dice.choice(ids)
    if case.path == "/runs" and isinstance(case.body, dict):
        shorten_run(case.body, case.operation.schema.raw_schema)
    if isinstance(case.body, dict):
        lower_rung(case.body, case.operation.schema.raw_schema)


def lower_rung(body: dict[str, Any], document: dict[str, Any]) -> None:
    """The top rungs take long to deal. One that the server must refuse stays."""
    top = document["components"]["schemas"]["Setup"]["properties"]["rung"]["maximum"]
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        if QUICK_RUNG < float(body["rung"]) <= top:
            body["rung"] = QUICK_RUNG


def shorten_run(body: dict[str, Any], document: dict[str, Any]) -> None:
    """A debug build takes minutes to deal a long run. A length that it must refuse stays."""
    limit = document["components"]["schemas"]["RunRequest"]["properties"]["tasks"]["maximum"]
    with suppress(TypeError, ValueError, OverflowError):
        if body.get("tasks") is None or 1 < float(body["tasks"]) <= limit:
            body["tasks"] = 1


@schemathesis.check
class EveryOperationSucceeds:
    def __init__(self) -> None:
        self.reached: set[str] = set()

    def after_response(self, _: CheckContext, response: Response, case: Case[Any]) -> None:
        if response.status_code == 200:
            self.reached.add(case.operation.label)

    def after_run(self, _: CheckContext) -> None:
        paths = tour.schema.raw_schema["paths"]
        missed = {f"{method.upper()} {path}" for path in paths for method in paths[path]} - self.reached
        assert not missed, f"no generated request succeeded at {sorted(missed)}"
