#!/usr/bin/env bash
# Installs the Python package from a wheel and from git, and tries each outside the checkout, without cargo.
# PARLOR_WHEEL names a wheel to try instead of both.
# shellcheck disable=SC2119 # The flags of start_server and need_wheel are optional.
set -euo pipefail
cd "$(dirname "$0")/.."
source checks/lib.sh

checkout=$PWD
chosen_wheel=${PARLOR_WHEEL:-}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export TOOLS PYTHONPYCACHEPREFIX=$TOOLS/pycache

# try NAME [COMMAND]: tries the environment $scratch/NAME, and then runs the command in it.
try() (
  cd "$(mktemp -d --tmpdir="$scratch")"
  # Without the `uv` of the frameworks, Verifiers would download an installer.
  PATH=$scratch/$1/bin:$TOOLS/frameworks/bin:/usr/bin:/bin
  PARLOR_BIN=$scratch/$1/bin/parlor
  start_server
  for transport in http stdio; do
    PARLOR_BIN=$PARLOR_BIN-games timeout 60 "$TOOLS/mcp2/bin/python" "$checkout/checks/mcp/client_v2.py" "$transport"
  done
  # So far the package has had to do without any other.
  lend_packages frameworks "$scratch/$1"
  timeout 120 python "$checkout/examples/gymnasium_env.py"
  "${@:2}"
  echo "$(parlor --version) works, installed from the $1"
)

check_types() {
  local config=$checkout/checks/wheel/mypy.ini
  python -m mypy.stubtest --mypy-config-file "$config" parlor_games._native
  python -m mypy --config-file "$config" "$checkout"/{crates/python/parlor_games,benches/python.py,checks/wheel/*.py} \
    "$checkout"/examples/{anthropic,fine,gymnasium,inspect,reasoning_gym,trl,verifiers}_*.py
}

check_everything() {
  timeout 600 python -m pytest --quiet -p no:cacheprovider "$checkout/crates/python/tests"
  check_types
  for check in gyms rows anthropic_mock inspect_mock verifiers_mock; do
    # The frameworks keep caches and logs in the home directory.
    HOME=$TOOLS/home timeout 600 python "$checkout/checks/wheel/$check.py"
  done
  # Cases from outside the project.
  for case in "$checkout"/../shared/cases/open/*.py; do
    timeout 120 python "$case"
  done
}

# A commit of the working tree, not the last one: cargo would take what it builds there for the checkout's own.
install_from_git() {
  local git=(git -C "$scratch/source" -c user.name=check -c user.email=check@example.invalid)
  git init --quiet "$scratch/source"
  on_files '' cp --parents --target-directory "$scratch/source"
  "${git[@]}" add --all
  "${git[@]}" commit --quiet --no-gpg-sign --message 'The working tree'
  # The debug profile, because the dependencies are built in it already.
  MATURIN_PEP517_ARGS='--profile dev' CARGO_TARGET_DIR=$checkout/target \
    PIP_CONSTRAINT=$checkout/checks/requirements/frameworks.txt \
    install_package "$scratch/repository" "git+file://$scratch/source"
}

need_venv mcp2
need_locked_venv frameworks
need_wheel
install_package "$scratch/wheel" "$PARLOR_WHEEL"
try wheel check_everything

if [[ -z $chosen_wheel ]]; then
  install_from_git
  try repository
fi
