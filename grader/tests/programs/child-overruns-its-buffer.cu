// expect: out-of-bounds
// A child has too many threads.
#include <cstdio>
__global__ void increment(int* values) { values[threadIdx.x]++; } // <- here
__global__ void parent(int* values) {
#ifdef CORRECTED
    increment<<<1, 64>>>(values);
#else
    increment<<<1, 128>>>(values);
#endif
}
int main() {
    int *values, first;
    cudaMalloc(&values, 64 * sizeof(int)), cudaMemset(values, 0, 64 * sizeof(int));
    parent<<<1, 1>>>(values);
    cudaMemcpy(&first, values, sizeof first, cudaMemcpyDeviceToHost);
    printf("%d\n", first);
    cudaFree(values);
}
