// expect: race
// The last thread frees what the others may still read.
#include <cstdio>
__global__ void work(int* out) {
    __shared__ int* value;
    if (threadIdx.x == 0) value = new int(5);
    __syncthreads();
    out[threadIdx.x] = *value;
#ifdef CORRECTED
    __syncthreads();
#endif
    if (threadIdx.x == 7) delete value; // <- here
}
int main() {
    int *out, last;
    cudaMalloc(&out, 8 * sizeof(int));
    work<<<1, 8>>>(out);
    cudaMemcpy(&last, out + 7, sizeof last, cudaMemcpyDeviceToHost);
    printf("%d\n", last);
    cudaFree(out);
}
