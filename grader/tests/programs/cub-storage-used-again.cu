// expect: race
// Two scans share their storage with no barrier between them.
#include <cub/cub.cuh>

#include <cstdio>
__global__ void twice() {
    using Scan = cub::BlockScan<int, 128>;
    __shared__ Scan::TempStorage storage;
    int value = threadIdx.x;
    Scan(storage).InclusiveSum(value, value); // <- here
#ifdef CORRECTED
    __syncthreads();
#endif
    Scan(storage).InclusiveSum(value, value); // <- here
    if (threadIdx.x == 127) printf("%d\n", value);
}
int main() {
    twice<<<1, 128>>>();
    cudaDeviceSynchronize();
}
