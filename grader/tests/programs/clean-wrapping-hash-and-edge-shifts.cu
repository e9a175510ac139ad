// expect: clean
// Unsigned arithmetic wraps on purpose, narrow types are promoted, and every shift stays just inside its width.
#include <cstdio>
#include <climits>
#include <cstdint>

__device__ uint32_t rotate(uint32_t x, unsigned by) { return x << (by & 31) | x >> (-by & 31); }

__global__ void hash(uint64_t *out) {
    int t = threadIdx.x;
    uint32_t h = rotate(2654435761u * (t + 1), t);
    uint32_t below = t >= 32 ? ~0u : (1u << t) - 1;
    unsigned char small = 250;
    small += t;
    int low = INT_MAX - 63, high = low + t;
    int middle = low + (high - low) / 2;
    out[t] = (1ull << t) ^ (h & below) ^ small ^ (uint64_t)((long long)middle * middle);
}

int main() {
    uint64_t *d, h[64], all = 0;
    cudaMalloc(&d, sizeof h);
    hash<<<1, 64>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    for (uint64_t v : h) all = all * 31 + v;
    printf("%llu\n", (unsigned long long)all);
    cudaFree(d);
}
