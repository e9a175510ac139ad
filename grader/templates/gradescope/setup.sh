#!/usr/bin/env bash
# Gradescope runs this once, to build its image. AUTOGRADER names another root, for trying it elsewhere.
set -euo pipefail
source=${AUTOGRADER:-/autograder}/source

if ! command -v g++ >/dev/null || ! command -v make >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends g++ make
fi
if compgen -G "$source/lab/exercises/*/host.rs" >/dev/null && ! command -v cargo >/dev/null && [ ! -x "$HOME/.cargo/bin/cargo" ]; then
    command -v curl >/dev/null || { apt-get update -qq && apt-get install -y -qq curl ca-certificates; }
    curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
fi

chmod +x "$source/grader"
if ! "$source/grader" --version; then
    echo "This grader was built for a newer Linux or another processor. Export again from a machine like this image." >&2
    exit 1
fi
# Builds all that needs the network, and proves that the solutions pass here.
for exercise in "$source"/lab/exercises/*/; do
    "$source/grader" --lab "$source/lab" --device cpu build --solution "$(basename "$exercise")"
    "$source/grader" --lab "$source/lab" --device cpu check --solution "$(basename "$exercise")"
done

# Grades the solutions as a submission, sandbox and all, so that an image that would fail every student does not build.
mapfile -t options <"$source/options"
trial=$(mktemp -d)
trap 'rm -r "$trial"' EXIT
if ! "$source/grader" --lab "$source/lab" --device cpu grade "$source/trial" --single solution --out "$trial" "${options[@]}"; then
    echo "The solutions cannot be graded in this image. If it cannot confine code, export again with --unconfined." >&2
    exit 1
fi
