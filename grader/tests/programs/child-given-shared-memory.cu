// expect: out-of-bounds
// A child is given its parent's shared memory.
#include <cstdio>
__global__ void increment(int* values) { values[threadIdx.x]++; }
__global__ void parent(int* values) {
    __shared__ int tile[32];
    int* volatile chosen = values[1] ? values : tile;
    increment<<<1, 32>>>(chosen); // <- here
}
int main() {
    int *values, first;
    cudaMalloc(&values, 64 * sizeof(int)), cudaMemset(values, 0, 64 * sizeof(int));
    parent<<<1, 1>>>(values);
    cudaMemcpy(&first, values, sizeof first, cudaMemcpyDeviceToHost);
    printf("%d\n", first);
    cudaFree(values);
}
