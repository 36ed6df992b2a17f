# shellcheck shell=bash
# What the checks share. Source it from the top of the repository, under `set -euo pipefail`.

TOOLS=$(realpath --canonicalize-missing target/ci)

fail() {
  echo "error: $*" >&2
  exit 1
}

# on_files REGEX COMMAND...: runs the command on the repository's matching files, new ones included.
on_files() {
  local file files=()
  while IFS= read -r -d '' file; do
    if [[ -f $file ]]; then files+=("$file"); fi
  done < <(git ls-files -z --cached --others --exclude-standard | grep -zP "$1")
  ((${#files[@]})) || fail "no file matches $1"
  "${@:2}" "${files[@]}"
}

# install_once DIR KEY COMMAND...: fills DIR afresh, unless it was completed for the same KEY.
install_once() {
  local dir=$1 key=$2
  if [[ -f $dir.key && -d $dir && $(<"$dir.key") == "$key" ]]; then return; fi
  echo "Installing ${dir#"$PWD"/}"
  rm -rf "$dir" "$dir.key"
  mkdir -p "$TOOLS"
  "${@:3}"
  echo "$key" >"$dir.key"
}

# need_venv NAME...: provides $TOOLS/NAME with the packages of checks/requirements/NAME.txt.
need_venv() {
  local name key
  for name; do
    # A virtual environment breaks when it is moved, so its path is part of the key.
    key="$TOOLS $(python3 --version) $(cat checks/requirements/{"$name",constraints}.txt | cksum)"
    install_once "$TOOLS/$name" "$key" install_venv "$name"
  done
}

install_venv() {
  python3 -m venv "$TOOLS/$1"
  "$TOOLS/$1/bin/pip" install --quiet --disable-pip-version-check \
    --requirement "checks/requirements/$1.txt" --constraint checks/requirements/constraints.txt
}

# need_locked_venv NAME: like need_venv, but installs exactly what its file lists, and nothing that those ask for.
need_locked_venv() {
  local key
  key="$TOOLS $(python3 --version) $(cksum <"checks/requirements/$1.txt")"
  install_once "$TOOLS/$1" "$key" install_locked_venv "$1"
}

install_locked_venv() {
  python3 -m venv "$TOOLS/$1"
  "$TOOLS/$1/bin/pip" install --quiet --disable-pip-version-check --no-deps --no-compile \
    --requirement "checks/requirements/$1.txt"
}

# need_conda NAME PACKAGE...: provides $TOOLS/NAME with these packages of conda-forge, and puts it on PATH.
need_conda() {
  command -v micromamba >/dev/null || fail "install micromamba, which fetches ${*:2}"
  install_once "$TOOLS/$1" "$TOOLS ${*:2}" \
    micromamba create --yes --quiet --prefix "$TOOLS/$1" --override-channels --channel conda-forge "${@:2}"
  PATH=$TOOLS/$1/bin:$PATH
}

# Puts ruff, mypy, shellcheck and hadolint on PATH.
need_linters() {
  need_venv lint
  PATH=$TOOLS/lint/bin:$PATH
}

# The inspector needs Node 22.19, which also runs TypeScript without a build.
need_node() {
  if printf '%s\n' v22.19.0 "$(node --version 2>/dev/null)" | sort --version-sort --check=quiet; then return; fi
  need_conda node nodejs=22.22.3
}

# Provides the packages of checks/package.json and puts their commands on PATH.
need_npm() {
  need_node
  install_once "$TOOLS/npm" "$(cat checks/package{,-lock}.json | cksum)" install_npm
  # Node and tsc look for packages only beside and above the importing file.
  ln -sfnT ../target/ci/npm/node_modules checks/node_modules
  PATH=$TOOLS/npm/node_modules/.bin:$PATH
}

install_npm() {
  mkdir "$TOOLS/npm"
  cp checks/package{,-lock}.json "$TOOLS/npm"
  (cd "$TOOLS/npm" && npm ci --ignore-scripts --no-audit --no-fund)
}

# Exports PARLOR_TEST_POSTGRES, the folder of initdb and pg_ctl. Each test starts a cluster of its own.
need_postgres() {
  local pattern='/usr/lib/postgresql/*/bin/initdb'
  if ! compgen -G "$pattern" >/dev/null; then apt_install postgresql; fi
  PARLOR_TEST_POSTGRES=$(dirname "$(compgen -G "$pattern" | sort --version-sort | tail -n 1)")
  export PARLOR_TEST_POSTGRES
}

apt_install() {
  apt-get update --quiet=2
  DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet=2 --no-install-recommends "$@"
}

# Exports PARLOR_BIN. Unless the caller chose a binary, it is the debug build, brought up to date.
need_parlor() {
  if [[ -z ${PARLOR_BIN:-} ]]; then cargo build --locked; fi
  export PARLOR_BIN=${PARLOR_BIN:-$PWD/target/debug/parlor}
}

# need_wheel [FLAG...]: exports PARLOR_WHEEL. Unless the caller chose a wheel, maturin builds one with these flags.
need_wheel() {
  if [[ -z ${PARLOR_WHEEL:-} ]]; then
    need_locked_venv frameworks
    rm -rf "$TOOLS/wheel"
    "$TOOLS/frameworks/bin/maturin" build --quiet --compatibility linux --out "$TOOLS/wheel" "$@"
    PARLOR_WHEEL=$(echo "$TOOLS"/wheel/*.whl)
  fi
  PARLOR_WHEEL=$(realpath "$PARLOR_WHEEL")
  export PARLOR_WHEEL
}

# install_package DIR SOURCE: makes DIR a new virtual environment with only the package that pip finds at SOURCE.
install_package() {
  python3 -m venv --clear "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check "$2"
}

# lend_packages NAME DIR: lets the virtual environment DIR import what $TOOLS/NAME has, which saves installing it again.
lend_packages() {
  local where='import sysconfig; print(sysconfig.get_path("purelib"))'
  "$TOOLS/$1/bin/python" -c "$where" >"$("$2/bin/python" -c "$where")/$1.pth"
}

# start_server [FLAG...]: serves on a free port and exports PARLOR_URL. One server runs at a time,
# until stop_server or the end of the shell, whose EXIT trap this takes.
start_server() {
  need_parlor
  server_output=$(mktemp)
  PARLOR_DATABASE=memory "$PARLOR_BIN" serve --host 127.0.0.1 --port 0 "$@" >"$server_output" &
  server_pid=$!
  trap stop_server EXIT
  local line deadline=$((SECONDS + 30))
  until read -r line <"$server_output"; do
    kill -0 "$server_pid" 2>/dev/null || fail "the server ended before it listened"
    ((SECONDS < deadline)) || fail "the server did not listen in time"
    sleep 0.05
  done
  [[ $line == "Parlor is listening on http://"* ]] || fail "the server began with: $line"
  export PARLOR_URL=${line##* }
}

# Fails if the server crashed or does not shut down cleanly.
stop_server() {
  trap - EXIT
  rm -f "$server_output"
  kill "$server_pid" 2>/dev/null || true
  wait "$server_pid" || fail "the server ended with status $?"
}
