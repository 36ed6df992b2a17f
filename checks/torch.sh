#!/usr/bin/env bash
# Runs `python ARGUMENT...` with the package, PyTorch, TRL and Gymnasium, in an empty directory.
# shellcheck disable=SC2119 # The flags of need_wheel are optional.
set -euo pipefail
cd "$(dirname "$0")/.."
source checks/lib.sh

need_wheel
# PyPI's PyTorch comes with gigabytes of CUDA.
need_conda torch python=3.11 pytorch-cpu=2.13.0 numpy=2.4.6
need_locked_venv trl

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
install_package "$scratch/wheel" "$PARLOR_WHEEL"
lend_packages trl "$scratch/wheel"
lend_packages torch "$scratch/wheel"

export PYTHONPYCACHEPREFIX=$TOOLS/pycache HF_HOME=$TOOLS/huggingface HF_HUB_DISABLE_TELEMETRY=1
export PARLOR_DATABASE=memory PARLOR_JOURNALS=$scratch/runs
cd "$scratch"
wheel/bin/python "$@"
