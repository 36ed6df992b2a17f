#!/usr/bin/env bash
# Runs each preset of `parlor bench --harness` with the real agent, against a mock of its model's API.
set -euo pipefail
cd "$(dirname "$0")/../.."
source checks/lib.sh

install_agents() {
  mkdir "$TOOLS/harness"
  cp checks/harness/package{,-lock}.json "$TOOLS/harness"
  (cd "$TOOLS/harness" && npm ci --ignore-scripts --no-audit --no-fund)
  # It links the native program into place.
  node "$TOOLS/harness/node_modules/@anthropic-ai/claude-code/install.cjs"
}

need_node
need_parlor
install_once "$TOOLS/harness" "$(cat checks/harness/package{,-lock}.json | cksum)" install_agents
if ! { command -v bwrap && command -v socat && command -v ip; } >/dev/null; then apt_install bubblewrap socat iproute2; fi

# The agents get no login of this machine, and no network but loopback.
unshare --map-root-user --net env --ignore-environment PATH="$TOOLS/harness/node_modules/.bin:$PATH" \
  PARLOR_BIN="$(realpath "$PARLOR_BIN")" \
  sh -c 'ip link set lo up && exec node --test "$@" checks/harness/presets.ts' - "$@"
