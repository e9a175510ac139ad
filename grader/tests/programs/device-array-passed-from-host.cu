// expect: out-of-bounds|host-misuse
// The host passes a __device__ array to a kernel by name, which gives the kernel a host address.
#include <cstdio>
#define N 128

__device__ int table[N];

__global__ void cubes(int *t) {
    int i = threadIdx.x;
    t[i] = i * i * i;
}

int main() {
#ifdef CORRECTED
    int *address;
    cudaGetSymbolAddress((void **)&address, table);
    cubes<<<1, N>>>(address);
#else
    cubes<<<1, N>>>(table); // <- here
#endif
    int h[N] = {0};
    cudaMemcpyFromSymbol(h, table, sizeof h);
    printf("%d %d\n", h[3], h[N - 1]);
}
