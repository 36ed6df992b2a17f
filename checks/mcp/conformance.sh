#!/usr/bin/env bash
# Runs the official conformance scenarios that need no fixtures against PARLOR_URL.
set -euo pipefail

scenarios() {
  local version=$1 scenario report
  for scenario in "${@:2}"; do
    # The runner also exits with 0 when it skips a scenario, so some check must have passed.
    if report=$(conformance server --url "$PARLOR_URL/mcp" --spec-version "$version" --scenario "$scenario" \
      --expected-failures "$(dirname "$0")/expected-failures.yml" 2>&1) &&
      [[ $report =~ Passed:\ ([1-9][0-9]*/[0-9]+) ]]; then
      echo "$version $scenario: ${BASH_REMATCH[1]} checks, no unexpected failure"
    else
      printf '%s\nerror: %s %s failed\n' "$report" "$version" "$scenario" >&2
      exit 1
    fi
  done
}

scenarios 2025-11-25 server-initialize ping tools-list resources-list prompts-list dns-rebinding-protection
scenarios 2026-07-28 tools-list caching http-header-validation sep-2164-resource-not-found \
  dns-rebinding-protection server-stateless
