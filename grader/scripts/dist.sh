#!/usr/bin/env bash
# Builds the wheel, the archive and the editor's extension into target/dist/. Needs cargo, Python with venv, and npm.
set -euo pipefail
cd "$(dirname "$0")/../.."
dist=$PWD/target/dist
tools=$PWD/target/dist-tools
rm -rf "$dist"

# zig links against glibc 2.28, whichever this machine has, and maturin refuses a program that needs more.
python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --disable-pip-version-check maturin==1.17.3 ziglang==0.17.1
(cd grader && PATH=$tools/bin:$PATH maturin build --release --locked --zig --compatibility manylinux_2_28 --out "$dist")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
python3 -m zipfile -e "$dist"/*.whl "$scratch/wheel"
grader=$(echo "$scratch"/wheel/*.data/scripts/grader)
chmod +x "$grader"
version=$("$grader" --version | cut -d ' ' -f 2)

name=grader-$version-$(uname -m)-linux
mkdir -p "$scratch/$name/completions"
cp -r "$grader" README.md LICENSE-* docs "$scratch/$name"
"$grader" completions bash >"$scratch/$name/completions/grader.bash"
"$grader" completions zsh >"$scratch/$name/completions/_grader"
"$grader" completions fish >"$scratch/$name/completions/grader.fish"
tar -C "$scratch" -czf "$dist/$name.tar.gz" "$name"

cd grader/editor
npm ci --silent
npm run --silent package -- --out "$dist/grader-$version.vsix" >/dev/null
ls "$dist"
