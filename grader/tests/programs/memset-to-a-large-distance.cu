// expect: remark
// cudaMemset is expected to set every int to one million, but it uses only the value's low byte.
#include <cstdio>
#define INF 1000000

__global__ void shortest(int *distance) { atomicMin(&distance[threadIdx.x % 4], 100 - (int)threadIdx.x); }

int main() {
    int *d, h[6];
    cudaMalloc(&d, sizeof h);
#ifdef CORRECTED
    cudaMemset(d, 0x3f, sizeof h);
    const int unreachable = 0x3f3f3f3f;
#else
    cudaMemset(d, INF, sizeof h); // <- here
    const int unreachable = INF;
#endif
    shortest<<<1, 40>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    for (int v : h) {
        if (v == unreachable) puts("unreachable");
        else printf("%d\n", v);
    }
    cudaFree(d);
}
