#!/usr/bin/env bash
# Runs the examples that checks/wheel.sh does not, and has OpenEnv's own client and validator try each game.
# shellcheck disable=SC2119 # The flags of start_server are optional.
set -euo pipefail
cd "$(dirname "$0")/.."
source checks/lib.sh

need_locked_venv examples
start_server
PATH=$TOOLS/examples/bin:$PATH
export PYTHONPYCACHEPREFIX=$TOOLS/pycache

cargo run --quiet --locked --example library
# -S leaves out every installed package.
timeout 120 python -S examples/agent.py
timeout 120 python examples/openenv_client.py
timeout 120 python checks/examples/openenv_win.py

games=$(curl --fail --silent "$PARLOR_URL/games" | python -c \
  'import json, sys; print(*(game["id"] for game in json.load(sys.stdin)["games"]))')
for game in $games; do
  report=$(timeout 120 openenv validate --url "$PARLOR_URL/openenv/$game") || fail "$game: $report"
  echo "openenv validate accepts $game"
done
