#!/usr/bin/env bash
# Trains a real model with the TRL example, for two small steps on one core.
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

export PYTHONPYCACHEPREFIX=$TOOLS/pycache HF_HOME=$TOOLS/huggingface HF_HUB_DISABLE_TELEMETRY=1 OMP_NUM_THREADS=1
timeout 1800 "$scratch/wheel/bin/python" checks/wheel/trl_steps.py --output_dir "$scratch/model" --use_cpu --bf16 false \
  --max_steps 2 --per_device_train_batch_size 2 --num_generations 2 --max_completion_length 24 \
  --activation_checkpointing false --logging_steps 1 --save_strategy no --report_to none --disable_tqdm true
