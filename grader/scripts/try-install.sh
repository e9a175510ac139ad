#!/usr/bin/env bash
# Installs the committed grader from a git URL and from `make dist`, deletes that checkout, and uses both.
set -euo pipefail
repository=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
git clone --quiet "$repository" checkout
CARGO_TARGET_DIR=$scratch/checkout/target cargo install --quiet --locked --git "file://$scratch/checkout" --root installed
make --silent -C checkout dist
mkdir unpacked && tar -C unpacked --strip-components 1 -xf checkout/target/dist/*.tar.gz
rm -rf checkout
test -s unpacked/completions/grader.bash

export GRADER_CACHE=$scratch/cache
for grader in "$scratch/installed/bin/grader" "$scratch/unpacked/grader"; do
    rm -rf student instructor
    "$grader" init student
    test ! -e student/solutions
    ("$grader" --lab student check tp0 || true) | grep 'stage 1 of 6'
    "$grader" init instructor --instructor
    "$grader" --lab instructor check tp0 --solution
done
