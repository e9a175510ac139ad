#!/usr/bin/env bash
# Writes cuda/nvcc-options.txt from the nvcc on PATH: each option's long name, its short name, and
# what follows it (nothing, `*` for any value, `#` for a number, or the values that are allowed).
set -euo pipefail
export LC_ALL=C
nvcc --help | awk '
    function flush() { if (long != "") print long, short, value }
    /^--[a-zA-Z].*\(-[^ ]+\) *$/ {
        flush()
        long = $1; short = $NF; gsub(/[()]/, "", short); listing = 0
        value = NF == 2 ? "" : long ~ /^--(optimize|maxrregcount|threads)$/ ? "#" : "*"
        next
    }
    /Allowed values for this option/ && value == "*" { listing = 1; value = ""; sub(/.*option: */, "") }
    listing { listing = $0 !~ /\.$/; gsub(/[ \t\047]|\.$/, ""); value = value $0 }
    END { flush() }
' | sed 's/ $//' >"$(dirname "$0")/../cuda/nvcc-options.txt"
