#!/usr/bin/env bash
# Installs from the packaged workspace and from git, and has each binary serve from an empty directory.
# shellcheck disable=SC2119 # The flags of start_server are optional.
set -euo pipefail
cd "$(dirname "$0")/.."
source checks/lib.sh

checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The debug profile, because the dependencies are built in it already.
install_into() {
  cargo install --quiet --debug --locked --target-dir "$checkout/target" --root "$scratch/$1" "${@:2}"
}

fetch() {
  curl --fail --silent --show-error "$PARLOR_URL$1" "${@:2}"
}

try() (
  cd "$(mktemp -d --tmpdir="$scratch")"
  PARLOR_BIN=$scratch/$1/bin/parlor
  start_server
  session=$(fetch /fix-bolto/new -d '{"level":1}' | grep -oP '"session":"\K[^"]+')
  [[ $(fetch "/fix-bolto/s/$session/move" -d '{"move":"0-3"}') == '{"ok":true'* ]] || fail "$1: no move"
  for page in / /playground; do
    for file in $(fetch "$page" | grep -oP '(src|href)="\K[^":]+\.(m?js|css)(?=")' || echo /no-script); do
      fetch "/${file#/}" >/dev/null
    done
  done
  [[ $("$scratch/$1/bin/colorsort" list) == "level 1 "* ]] || fail "$1: colorsort lists no level"
  bash -n <("$PARLOR_BIN" completions bash)
  echo "$("$PARLOR_BIN" --version) serves, installed from the $1"
)

cargo package --workspace --exclude parlor-python --quiet --locked --no-verify --allow-dirty --target-dir "$scratch"
# With their packaged dates, the files would pass for those of an earlier build.
for archive in "$scratch"/package/*.crate; do tar --touch -xzf "$archive" -C "$scratch"; done
# The games crate is not in a registry yet, so its package stands in for it.
packaged=$(echo "$scratch"/parlor-[0-9]*)
printf '\n[patch.crates-io]\nparlor-games.path = "%s"\n' "$(echo "$scratch"/parlor-games-*)" >>"$packaged/Cargo.toml"
cargo update --quiet --workspace --manifest-path "$packaged/Cargo.toml"
install_into crate --path "$packaged"
try crate

# This takes the last commit, not the working tree.
install_into repository --git "file://$checkout" --rev "$(git rev-parse HEAD)"
try repository
