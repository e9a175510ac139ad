// expect: driver-error|host-misuse
// The filter's symbol is named by a string, as in tutorials for toolkits that are long gone.
#include <cstdio>
#include <cstdlib>
#define CHECK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
    fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)

__constant__ int taps[3];

__global__ void filter(int *out) {
    int s = 0;
    for (int k = 0; k < 3; k++) s += taps[k] * ((int)threadIdx.x + k);
    out[threadIdx.x] = s;
}

int main() {
    const int h_taps[3] = {1, 2, 1};
#ifdef CORRECTED
    CHECK(cudaMemcpyToSymbol(taps, h_taps, sizeof h_taps, 0, cudaMemcpyHostToDevice));
#else
    CHECK(cudaMemcpyToSymbol("taps", h_taps, sizeof h_taps, 0, cudaMemcpyHostToDevice)); // <- here
#endif
    int *d, h[40];
    CHECK(cudaMalloc(&d, sizeof h));
    filter<<<1, 40>>>(d);
    CHECK(cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost));
    printf("%d %d\n", h[0], h[39]);
    CHECK(cudaFree(d));
}
