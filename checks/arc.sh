#!/usr/bin/env bash
# Has ARC-AGI-3's own client play the original levels, and the example agent win a seed at par.
set -euo pipefail
cd "$(dirname "$0")/.."
source checks/lib.sh

need_linters
# The client needs a newer Python than the other checks.
need_conda python312 python=3.12
need_locked_venv arc
python=$TOOLS/arc/bin/python
mypy --strict --cache-dir /dev/null --python-version 3.12 --python-executable "$python" examples/arc_agent.py

start_server --levels ../shared/games/sp80-levels.json
export ARC_BASE_URL=$PARLOR_URL OPERATION_MODE=online ARC_API_KEY=''
export PYTHONPYCACHEPREFIX=$TOOLS/pycache MPLCONFIGDIR=$TOOLS/cache/matplotlib
timeout 300 "$python" ../shared/tools/arc_check.py "$PARLOR_URL"

played=$(timeout 120 "$python" examples/arc_agent.py)
echo "$played"
grep --quiet --line-regexp 'Actions \(\[.*\]\), par \1' <<<"$played" || fail "the example missed par"
grep --quiet --line-regexp 'Won 6 levels, score 100' <<<"$played" || fail "the example did not score 100"
curl --fail --silent "$PARLOR_URL/replays/${played##*/}?steps=0" | grep '"reasoning":"plan: launch"' >/dev/null ||
  fail "the replay lacks the example's reasoning"
