// expect: race
// A child may start before the other threads have written its input.
#include <cstdio>
__global__ void increment(int* values) { values[threadIdx.x]++; }
__global__ void parent(int* values) {
    values[threadIdx.x] = 5;
#ifdef CORRECTED
    __syncthreads();
#endif
    if (threadIdx.x == 0) increment<<<1, 64>>>(values); // <- here
}
int main() {
    int *values, first;
    cudaMalloc(&values, 64 * sizeof(int)), cudaMemset(values, 0, 64 * sizeof(int));
    parent<<<1, 64>>>(values);
    cudaMemcpy(&first, values, sizeof first, cudaMemcpyDeviceToHost);
    printf("%d\n", first);
    cudaFree(values);
}
