// expect: race
// Each block launches a child on the same elements.
#include <cstdio>
__global__ void increment(int* values) { values[threadIdx.x]++; }
__global__ void parent(int* values) {
#ifdef CORRECTED
    increment<<<1, 32>>>(values + 32 * blockIdx.x);
#else
    increment<<<1, 32>>>(values); // <- here
#endif
}
int main() {
    int *values, first;
    cudaMalloc(&values, 64 * sizeof(int)), cudaMemset(values, 0, 64 * sizeof(int));
    parent<<<2, 1>>>(values);
    cudaMemcpy(&first, values, sizeof first, cudaMemcpyDeviceToHost);
    printf("%d\n", first);
    cudaFree(values);
}
