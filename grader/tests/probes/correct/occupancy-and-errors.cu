// A launch shaped by the occupancy calls, with every call checked.
#include <cuda_runtime.h>
#include <cstdio>
#define CHECK(call) do { cudaError_t e = (call); \
    if (e != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e)); return 0; } } while (0)

__global__ void count(int *total, int n) {
    if (blockIdx.x * blockDim.x + threadIdx.x < n) atomicAdd(total, 1);
}

int main() {
    int devices, device, minGrid, block, resident, h, *d;
    cudaDeviceProp prop;
    CHECK(cudaGetDeviceCount(&devices));
    CHECK(cudaSetDevice(0));
    CHECK(cudaGetDevice(&device));
    CHECK(cudaGetDeviceProperties(&prop, device));
    CHECK(cudaOccupancyMaxPotentialBlockSize(&minGrid, &block, count, 0, 0));
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, count, block, 0));
    CHECK(cudaMalloc(&d, sizeof h));
    CHECK(cudaMemset(d, 0, sizeof h));
    count<<<(1500 + block - 1) / block, block>>>(d, 1500);
    CHECK(cudaPeekAtLastError());
    CHECK(cudaMemcpy(&h, d, sizeof h, cudaMemcpyDefault));
    CHECK(cudaFree(d));
    CHECK(cudaFree(nullptr));
    printf("%d, sane %d\n", h, resident > 0 && block <= prop.maxThreadsPerBlock);
    const cudaError_t codes[] = {cudaGetLastError(), cudaErrorInvalidValue, cudaErrorMemoryAllocation, cudaErrorIllegalAddress};
    for (cudaError_t e : codes) printf("%d %s: %s\n", e, cudaGetErrorName(e), cudaGetErrorString(e));
    CHECK(cudaDeviceReset());
    return 0;
}
