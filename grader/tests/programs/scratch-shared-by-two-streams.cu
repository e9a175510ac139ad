// expect: race
// Two streams run the same two-step pipeline through the same scratch elements.
#include <cstdio>
constexpr int N = 200;

__global__ void stepOne(int *scratch, int seed) { scratch[2 * threadIdx.x] = seed + threadIdx.x; }
__global__ void stepTwo(const int *scratch, int *out) { out[threadIdx.x] = 3 * scratch[2 * threadIdx.x]; }

int main() {
    int *scratch, *out, h[2 * N];
    cudaMalloc(&scratch, sizeof h);
    cudaMalloc(&out, sizeof h);
    cudaStream_t streams[2];
    for (auto &s : streams) cudaStreamCreate(&s);
    for (int k = 0; k < 2; k++) {
#ifdef CORRECTED
        int *mine = scratch + k;
#else
        int *mine = scratch; // <- here
#endif
        stepOne<<<1, N, 0, streams[k]>>>(mine, 1000 * k); // <- here
        stepTwo<<<1, N, 0, streams[k]>>>(mine, out + k * N); // <- here
    }
    cudaDeviceSynchronize();
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d\n", h[1], h[N + 1]);
    for (auto &s : streams) cudaStreamDestroy(s);
    cudaFree(scratch);
    cudaFree(out);
}
