#!/usr/bin/env bash
# Writes cuda/toolkit-names.txt: the headers and names that a CUDA toolkit has and the CPU device lacks.
# The list tells a missing feature from a student's typo where nvcc is not installed.
# Usage: toolkit-names.sh TOOLKIT/include
set -euo pipefail
export LC_ALL=C
cuda=$(cd "$(dirname "$0")/../cuda" && pwd)
cd "$1"

code() { cat "$@" | g++ -fpreprocessed -dD -E -P -w -x c++ - 2>/dev/null || true; }
ours() { g++ -std=gnu++17 -D__CUDACC__ -E -P -dD -x c++ "$cuda/include/cooperative_groups.h" 2>/dev/null | grep -oE '\w+' | sort -u; }
# Words that the patterns below catch by accident, and warp functions that nvcc no longer accepts.
not_features='defined|deprecated|message|requires|_[A-Za-z].*|syncthreads_.*|__(all|any|ballot|shfl|shfl_up|shfl_down|shfl_xor)'
{
    printf '%s\n' *.h | comm -23 - <(ls "$cuda/include")
    code driver_types.h cuda_runtime_api.h cuda_runtime.h texture_types.h surface_types.h channel_descriptor.h \
        driver_functions.h vector_functions.h math_constants.h cuda.h |
        grep -oE '\b(cuda[A-Z]|CUDART_|make_|cu[A-Z]|CU[a-z]{3})\w+'
    code crt/{math_functions,device_functions,device_double_functions,sm_*_rt}.h sm_*.h device_atomic_functions.h \
        {texture,surface}_indirect_functions.h |
        grep -oE '\b[a-z_]\w{2,}\(' | tr -d '('
    code cooperative_groups.h | grep -oE '\b\w+_(group|partition|grid|cluster|memory)\b'
    code driver_types.h | sed -n '/struct.* cudaDeviceProp/,/^}/p' | grep -oE '\w+(\[[0-9]+\])?;' | grep -oE '^\w+' | sed 's/^/cudaDeviceProp./'
    code vector_types.h | grep -oE '\b[a-z]+4_(16|32)a\b'
    printf '%s\n' __cluster_dims__ __maxnreg__
} | sort -u | comm -23 - <(ours) | grep -vxE "$not_features" >"$cuda/toolkit-names.txt"
# The old references. In our own headers, these words name parameters.
printf '%s\n' surface texture >>"$cuda/toolkit-names.txt"
