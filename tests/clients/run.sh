#!/bin/sh
# Installs the real clients, then runs the tests in this folder with no network and no real home.
# Usage: run.sh BIN [PYTEST_ARGUMENT...], where BIN holds pytest and toolrot.
# CODEX_VERSION and CLAUDE_VERSION choose other releases, such as `latest`.
set -eu

bin=$(CDPATH='' cd -- "${1:?usage: run.sh BIN [PYTEST_ARGUMENT...]}" && pwd)
shift
CDPATH='' cd -- "$(dirname -- "$0")/../.."

npm install --prefix .clients --no-save --no-package-lock --no-audit --no-fund \
    "@openai/codex@${CODEX_VERSION:-0.177.3}" "@anthropic-ai/claude-code@${CLAUDE_VERSION:-2.1.358}"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
mkdir "$scratch/home" "$scratch/tmp"

if [ "$(id -u)" -eq 0 ]; then namespace=-n; else namespace=-rn; fi
clients=$PWD/.clients/node_modules/.bin
node=$(dirname -- "$(node -p process.execPath)")

unshare "$namespace" env -i \
    HOME="$scratch/home" TMPDIR="$scratch/tmp" LANG=C.UTF-8 \
    PATH="$clients:$node:/usr/bin:/bin:/usr/sbin:/sbin" \
    TOOLROT_TEST_BIN="$bin" TOOLROT_TEST_CLIENTS="$clients" \
    sh -ec 'ip link set lo up; codex --version; claude --version; exec "$@"' sh \
    "$bin/pytest" -m clients tests/clients "$@"
