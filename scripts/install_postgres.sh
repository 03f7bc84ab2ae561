#!/usr/bin/env bash
# Makes PostgreSQL's programs available to the tests, which start a server of their own.
set -euo pipefail
cd "$(dirname "$0")/.."
unpacked="$PWD/.venv/postgres"

if command -v initdb >/dev/null || compgen -G "/usr/lib/postgresql/*/bin/initdb" >/dev/null \
  || [ -d "$unpacked" ]; then
  exit
elif ! command -v apt-get >/dev/null; then
  echo "PostgreSQL's tests need initdb on the path." >&2
elif [ "$(id -u)" = 0 ]; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends postgresql >/dev/null
else
  # Without root, the same packages are downloaded and unpacked.
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  mkdir -p "$work"/{lists,cache/archives}/partial "$work/files"
  apt=(apt-get -qq -o "Dir::State::lists=$work/lists" -o "Dir::Cache=$work/cache" -o Debug::NoLocking=1)
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends postgresql
  for package in "$work"/cache/archives/*.deb; do dpkg -x "$package" "$work/files"; done
  mv "$work/files" "$unpacked"
fi
