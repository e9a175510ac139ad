#!/usr/bin/env bash
# Checks a scratch copy of tp0 at each of its stages, fixing one bug in between, until it passes.
# Usage: demo.sh GRADER
set -euo pipefail
grader=$(realpath "$1")
export GRADER_CACHE=${GRADER_CACHE:-$(dirname "$grader")/demo-cache}
lab=$(mktemp -d)
trap 'rm -rf "$lab"' EXIT
cd "$lab"
"$grader" init . --instructor >/dev/null

bugs=build,runtime,one-row,third,half,passes,none
while [ "$bugs" != none ]; do
    printf '\n$ grader check tp0\n'
    status=0
    "$grader" check tp0 || status=$?
    [ "$status" = 1 ] || exit 2
    printf '\n── The student fixes it ──\n'
    rm -rf before && cp -r exercises/tp0 before
    bugs=${bugs#*,}
    "$grader" seed tp0 --only "$bugs" >/dev/null
    { diff -r -x .starter -U0 before exercises/tp0 || true; } | grep -E '^[-+][^-+]'
done
printf '\n$ grader check tp0\n'
"$grader" check tp0
