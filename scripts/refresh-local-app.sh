#!/usr/bin/env bash
# Rebuilds this checkout, binds it as a source, and opens the app in place of the one that is open.
# Run it again after moving the checkout: the binding moves along, with its authorizations.
set -euo pipefail
cd "$(dirname "$0")/.."

checkout=$(pwd -P)
last_seen=.local/checkout-path

node scripts/prepare.mjs

before=$(cat "$last_seen" 2>/dev/null || true)
if [[ -n $before && ! -d $before ]]; then
  # It may have been unbound since, and is then bound afresh below.
  node out/repertoire.cjs sources relocate "$before" "$checkout" || true
fi
node out/repertoire.cjs sources bind "$checkout"
mkdir -p "$(dirname "$last_seen")"
printf '%s\n' "$checkout" >"$last_seen"

exec node out/repertoire.cjs app --replace
