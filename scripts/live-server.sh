#!/usr/bin/env bash
# A real Ollama on loopback, with SmolLM2-135M, for the `live` tests. Needs micromamba and curl.
#
#   export AGENTBENCH_LIVE_URL=$(scripts/live-server.sh start)
#   make test
#   scripts/live-server.sh stop
set -euo pipefail
scripts=$(cd "$(dirname "$0")" && pwd)
home=${XDG_CACHE_HOME:-$HOME/.cache}/agentbench-dev
ollama=$home/ollama/bin/ollama

stop() {
  [ -f "$home/ollama.pid" ] || return 0
  pid=$(<"$home/ollama.pid")
  rm "$home/ollama.pid"
  # The id may have gone to another process since.
  if [[ $(ps -o command= -p "$pid") == "$ollama serve" ]]; then kill "$pid"; fi
}

fetch_weights() {
  [ -f "$home/weights/.whole" ] && return
  python3 -m venv "$home/downloader"
  "$home/downloader/bin/pip" install --quiet huggingface_hub
  "$home/downloader/bin/hf" download HuggingFaceTB/SmolLM2-135M-Instruct --local-dir "$home/weights" --quiet \
    --include '*.json' --include merges.txt --include model.safetensors
  touch "$home/weights/.whole"
}

add_model() { # name, lines for its Modelfile
  "$ollama" show "$1" >/dev/null 2>&1 && return
  fetch_weights
  printf 'FROM %s\n%s\n' "$home/weights" "$2" >"$home/Modelfile"
  "$ollama" create "$1" --quantize q8_0 --file "$home/Modelfile" >>"$home/ollama.log" 2>&1 ||
    { echo "Ollama could not import $1. See $home/ollama.log." && exit 1; }
}

start() {
  mkdir -p "$home"
  if [ ! -x "$ollama" ]; then
    command -v micromamba >/dev/null || { echo "Install micromamba, which this gets Ollama with." && exit 1; }
    micromamba create --yes --quiet --prefix "$home/ollama" --channel conda-forge 'ollama=0.24.*=cpu*'
  fi
  stop
  port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
  export OLLAMA_HOST=127.0.0.1:$port OLLAMA_MODELS=$home/models OLLAMA_NO_CLOUD=1
  "$ollama" serve </dev/null >"$home/ollama.log" 2>&1 &
  echo $! >"$home/ollama.pid"
  curl --silent --fail --retry 30 --retry-delay 1 --retry-connrefused --output /dev/null "http://$OLLAMA_HOST"
  add_model live-tools:135m "$(<"$scripts/live-tools.modelfile")"
  add_model live-plain:135m ""
}

case ${1:-} in
start)
  start >&2
  echo "http://$OLLAMA_HOST"
  ;;
stop) stop ;;
*) echo "Usage: $0 start|stop" >&2 && exit 2 ;;
esac
