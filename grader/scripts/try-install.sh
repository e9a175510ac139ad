#!/usr/bin/env bash
# Installs the grader in each way that the README gives, each in an empty home folder, and checks a lab with it.
# The packages are those of `make dist`. The git URL gives the committed code, and its checkout is deleted before use.
set -euo pipefail
repository=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
wheel=$(echo "$repository"/target/dist/*.whl)

# A student's machine has the system's compiler, and no Rust and no CUDA.
check_a_lab() {
    local home
    home=$(mktemp -d -p "$scratch")
    local grader=(env -i -C "$home" HOME="$home" PATH=/usr/bin:/bin "$1")
    "${grader[@]}" init lab --host cpp >/dev/null
    test ! -e "$home/lab/solutions"
    ("${grader[@]}" --lab lab check tp0 || true) | grep 'stage 1 of 6'
    "${grader[@]}" init course --instructor --host cpp >/dev/null
    "${grader[@]}" --lab course check tp0 --solution | grep 'Pass'
}

echo "The wheel, with pip:"
python3 -m venv pip
pip/bin/pip install --quiet --disable-pip-version-check "$wheel" uv==0.14.0
check_a_lab "$scratch/pip/bin/grader"

echo "The wheel, with uv:"
HOME=$scratch/uv UV_TOOL_BIN_DIR=$scratch/uv/bin pip/bin/uv tool install --quiet --offline --python pip/bin/python "$wheel"
check_a_lab "$scratch/uv/bin/grader"

echo "The archive:"
mkdir unpacked
tar -C unpacked --strip-components 1 -xf "$repository"/target/dist/*.tar.gz
test -s unpacked/completions/grader.bash
check_a_lab "$scratch/unpacked/grader"

echo "The git URL:"
git clone --quiet "$repository" checkout
CARGO_TARGET_DIR=$scratch/checkout/target cargo install --quiet --locked --git "file://$scratch/checkout" --root installed grader
rm -rf checkout
check_a_lab "$scratch/installed/bin/grader"
installed/bin/grader init rust --instructor >/dev/null
GRADER_CACHE=$scratch/cache installed/bin/grader --lab rust check tp0 --solution | grep 'Pass'
