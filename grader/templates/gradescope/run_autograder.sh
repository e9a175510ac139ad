#!/usr/bin/env bash
# Gradescope runs this for each submission. It always leaves a results file, which Gradescope takes only with a score.
set -uo pipefail
root=${AUTOGRADER:-/autograder}
grader=("$root/source/grader" --lab "$root/source/lab" --device cpu)
mapfile -t options <"$root/source/options"

mkdir -p "$root/results"
echo '{"score": 0, "output": "The autograder failed, so this 0 is no verdict on your work. Tell your instructor."}' >"$root/results/results.json"
out=$(mktemp -d "$root/results/grades.XXXXXX")
trap 'rm -r "$out"' EXIT
"${grader[@]}" grade "$root/submission" --single you --out "$out" --jobs 1 "${options[@]}"
"${grader[@]}" export gradescope-results "$out" --out "$root/results/results.json"
