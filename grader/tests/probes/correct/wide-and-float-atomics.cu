// 64-bit, 16-bit, float and double atomics, with sums that are exact in any order.
#include <cstdio>

__device__ unsigned long long big, bits, swapped;
__device__ long long lowest, highest;
__device__ unsigned short halves[2];
__device__ float f, flag;
__device__ double d;

__global__ void hammer() {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&big, 1ull << 33);
    atomicOr(&bits, 1ull << i % 48);
    atomicExch(&swapped, 1ull << 50);
    atomicMin(&lowest, -5000000000ll * i);
    atomicMax(&highest, 5000000000ll * (i - 9));
    atomicCAS(&halves[i & 1], (unsigned short)0, (unsigned short)(7 + (i & 1)));
    atomicAdd(&f, 0.25f * i);
    atomicExch(&flag, -1.5f);
    atomicAdd_system(&d, 1e9 + 0.5);
}

__global__ void show() {
    printf("%llu %llx %llx\n%lld %lld\n", big, bits, swapped, lowest, highest);
    printf("%d %d\n%.2f %.1f %.1f\n", halves[0], halves[1], f, flag, d);
}

int main() {
    hammer<<<4, 33>>>();
    show<<<1, 1>>>();
    cudaDeviceSynchronize();
    return 0;
}
