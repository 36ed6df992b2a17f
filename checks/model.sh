#!/usr/bin/env bash
# Benchmarks a real model: SmolLM2-135M-Instruct, served by llama.cpp.
# `checks/model.sh serve PORT` only serves it, under the name smol.
set -euo pipefail
cd "$(dirname "$0")/.."
source checks/lib.sh

LLAMA='llama.cpp=9222=cpu*'
MODEL=HuggingFaceTB/SmolLM2-135M-Instruct
CONVERTER=../shared/tools/to_gguf.py
# So small a model writes moves only when a grammar leaves it no choice.
EXTRA_BODY='{"temperature":0,"grammar":"root ::= \"MOVES: \" m (\", \" m){0,5}\nm ::= [0-9] \"-\" [0-9]"}'

install_model() {
  need_venv model
  "$TOOLS/model/bin/hf" download --quiet "$MODEL" model.safetensors config.json tokenizer{,_config}.json \
    --local-dir "$TOOLS/smol/source"
  "$TOOLS/model/bin/python" "$CONVERTER" "$TOOLS/smol/source" "$TOOLS/smol/smol.gguf"
  rm -r "$TOOLS/smol/source"
}

need_conda llama "$LLAMA"
install_once "$TOOLS/smol" "$MODEL $(cksum <"$CONVERTER")" install_model

# Its threads spin while they wait for each other, so on a busy machine one is faster than several.
serve=("$TOOLS/llama/bin/llama-server" --model "$TOOLS/smol/smol.gguf" --alias smol --host 127.0.0.1
  --ctx-size 4096 --parallel 1 --threads 1 --jinja)
if [[ ${1:-} == serve ]]; then exec "${serve[@]}" --port "${2:?give a port}"; fi

need_parlor
work=$(mktemp --directory)
port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
"${serve[@]}" --port "$port" &>"$work/log" &
model_pid=$!
trap 'kill "$model_pid" 2>/dev/null && wait "$model_pid" || true; rm -r "$work"' EXIT

export NO_PROXY=127.0.0.1 no_proxy=127.0.0.1 PARLOR_DATABASE=memory PARLOR_JOURNALS=$work PARLOR_API_KEY=none
deadline=$((SECONDS + 120))
until curl --fail --silent --output /dev/null "http://127.0.0.1:$port/health"; do
  if ! kill -0 "$model_pid" 2>/dev/null || ((SECONDS > deadline)); then
    fail "llama-server did not start: $(tail "$work/log")"
  fi
  sleep 0.2
done

timeout 600 "$PARLOR_BIN" bench --suite ladder --seed 1 --tasks 2 --protocol plan --model smol \
  --base-url "http://127.0.0.1:$port/v1" --max-tokens 64 --extra-body "$EXTRA_BODY" --price 1,2 --json >"$work/card.json"
"$PARLOR_BIN" export "$work/card.json" | python3 checks/model.py "$work/card.json"
