#!/usr/bin/env bash
# Prints grader/tests/counts/nsight.tsv: what Nsight Compute counts for each kernel of kernels.cu. Needs a GPU.
set -euo pipefail
source=$(dirname "$0")/../tests/counts/kernels.cu
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

metrics=(
    l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum
    l1tex__t_requests_pipe_lsu_mem_global_op_st.sum l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum
    smsp__inst_executed_op_shared_ld.sum l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum
    smsp__inst_executed_op_shared_st.sum l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum
)
nvcc -O3 -arch=native -o "$scratch/kernels" "$source"

echo "# $(nvidia-smi --query-gpu=name --format=csv,noheader | head -n 1), nvcc -O3, ncu $(ncu --version | sed -n 's/^Version \([0-9.]*\).*/\1/p')"
(IFS=$'\t' && echo "# kernel	${metrics[*]}")
sed -n 's/.*if (is("\(.*\)")).*/\1/p' "$source" | while read -r name; do
    ncu --clock-control none --csv --print-units base --metrics "$(IFS=, && echo "${metrics[*]}")" "$scratch/kernels" "$name" >"$scratch/counts" </dev/null ||
        { cat "$scratch/counts" >&2 && exit 1; }
    printf %s "$name"
    for metric in "${metrics[@]}"; do
        printf '\t%s' "$(sed -n "s/.*\"$metric\".*\"\([0-9,.]*\)\"\$/\1/p" "$scratch/counts" | tr -d ,)"
    done
    echo
done
