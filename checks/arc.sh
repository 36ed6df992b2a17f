#!/usr/bin/env bash
# Has ARC-AGI-3's own client play the original levels, and the example agent win a seed at par.
set -euo pipefail
cd "$(dirname "$0")/.."
source checks/lib.sh

# The client needs a newer Python than the other checks.
install_client() {
  command -v micromamba >/dev/null || fail "install micromamba, which fetches Python 3.12"
  micromamba create --yes --quiet --prefix "$TOOLS/arc" --override-channels --channel conda-forge python=3.12 pip
  "$python" -m pip install --quiet --disable-pip-version-check --root-user-action ignore --no-deps --no-compile \
    --requirement checks/requirements/arc.txt
}

python=$TOOLS/arc/bin/python
install_once "$TOOLS/arc" "$TOOLS $(cksum <checks/requirements/arc.txt)" install_client
need_linters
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
