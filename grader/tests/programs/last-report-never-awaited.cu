// expect: host-misuse|remark
// The program waits for its first kernel but ends without waiting for the one that prints the result.
#include <cstdio>

__device__ int total;

__global__ void sumIds() { atomicAdd(&total, (int)(blockIdx.x * blockDim.x + threadIdx.x)); }

__global__ void report() { printf("the total is %d\n", total); }

int main() {
    sumIds<<<3, 50>>>();
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
#ifdef CORRECTED
    report<<<1, 1>>>();
    int copy;
    cudaMemcpyFromSymbol(&copy, total, sizeof copy);
#else
    report<<<1, 1>>>(); // <- here
#endif
    return cudaGetLastError() != cudaSuccess;
}
