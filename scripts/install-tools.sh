#!/usr/bin/env bash
# Installs bun and the two other agents that the tests can run, and prints the folder to put on the PATH.
set -euo pipefail
home=${XDG_CACHE_HOME:-$HOME/.cache}/agentbench-dev
mkdir -p "$home/bin"

npm_tool() { # program, package
  "$home/bin/$1" --version >/dev/null 2>&1 && return
  npm install --silent --no-audit --no-fund --prefix "$home/$1" "$2" >&2
  ln -sf "$home/$1/node_modules/.bin/$1" "$home/bin/$1"
}

npm_tool bun bun@1
npm_tool opencode opencode-ai@1.19.5
if [ ! -x "$home/bin/mini" ]; then
  python3 -m venv "$home/mini"
  "$home/mini/bin/pip" install --quiet mini-swe-agent==2.4.6 >&2
  ln -sf "$home/mini/bin/mini" "$home/bin/mini"
fi
echo "$home/bin"
