#!/usr/bin/env bash
# Benchmarks the example MCP agent at two strengths, and puts the runs through the gate.
set -euo pipefail
cd "$(dirname "$0")/.."
source checks/lib.sh

need_venv mcp2
need_parlor
work=$(mktemp --directory)
trap 'rm -r "$work"' EXIT
export PARLOR_DATABASE=memory PARLOR_JOURNALS=$work

for rung in 6 9; do
  budget=$((2 ** rung))
  timeout 900 "$PARLOR_BIN" bench --suite horizon --seed 1 --tools code --name "search $budget" --json \
    --command "'$TOOLS/mcp2/bin/python' '$PWD/examples/mcp_agent.py' {mcp_url} $budget" >"$work/$budget.json"
  horizon=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["horizon"])' <"$work/$budget.json")
  awk "BEGIN { exit !($rung - 1 <= $horizon && $horizon <= $rung + 1) }" || fail "a search of $budget got $horizon"
  echo "A search of $budget positions has a horizon of $horizon"
done

"$PARLOR_BIN" compare "$work/64.json" "$work/512.json" --fail-if-worse
if verdict=$("$PARLOR_BIN" compare "$work/512.json" "$work/64.json" --fail-if-worse --json); then
  fail "the gate let a weaker agent pass"
fi
[[ $verdict == *'"worse":true'* ]] || fail "the gate failed without a verdict"
