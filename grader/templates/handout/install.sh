#!/usr/bin/env bash
# Installs the grader and the tools that it needs, on Debian or Ubuntu. The dev container and the workflow both run this.
# The grader comes from a wheel in this folder, or from the address in package.txt.
set -euo pipefail
cd "$(dirname "$0")"
prefix=${GRADER_PREFIX:-/usr/local}

shopt -s nullglob
wheels=(./*.whl)
if [ ${#wheels[@]} -gt 0 ]; then
    package=${wheels[-1]}
elif [ -f package.txt ]; then
    package=$(tr -d '[:space:]' <package.txt)
else
    echo "This lab does not say where the grader is. Put its wheel, which your instructor has, in .devcontainer/." >&2
    exit 1
fi

as_root=()
[ "$(id -u)" = 0 ] || as_root=(sudo)
tools=(g++ make gdb python3-venv)
if ! dpkg -s "${tools[@]}" >/dev/null 2>&1; then
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${tools[@]}" >/dev/null
fi

mkdir -p "$prefix/lib/grader" "$prefix/bin" 2>/dev/null && as_root=()
"${as_root[@]}" /usr/bin/python3 -m venv "$prefix/lib/grader"
"${as_root[@]}" "$prefix/lib/grader/bin/pip" install --quiet "$package"
"${as_root[@]}" ln -sf "$prefix/lib/grader/bin/grader" "$prefix/bin/grader"
