// expect: driver-error|host-misuse
// The stream is destroyed at the end of the first round and used again in the second.
#include <cstdio>

__global__ void increment(int *v) { v[threadIdx.x] += 1; }

int main() {
    int *d, h[32];
    cudaMalloc(&d, sizeof h);
    cudaMemset(d, 0, sizeof h);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    for (int round = 0; round < 3; round++) {
        increment<<<1, 32, 0, stream>>>(d); // <- here
#ifdef CORRECTED
    }
    cudaStreamDestroy(stream);
#else
        cudaStreamDestroy(stream); // <- here
    }
#endif
    cudaDeviceSynchronize();
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d\n", h[31]);
    cudaFree(d);
}
