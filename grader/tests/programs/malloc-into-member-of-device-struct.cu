// expect: crash|host-misuse|driver-error
// The host asks cudaMalloc to store a pointer into a struct that lives in device memory.
#include <stdio.h>
#include <stdlib.h>
#define gpuErrchk(ans) { gpuAssert((ans), __FILE__, __LINE__); }
inline void gpuAssert(cudaError_t code, const char *file, int line)
{
    if (code != cudaSuccess) {
        fprintf(stderr, "GPUassert: %s %s %d\n", cudaGetErrorString(code), file, line);
        exit(code);
    }
}
struct Layer { int n; int *bias; };

__global__ void initLayer(Layer *l)
{
    if (threadIdx.x < l->n) l->bias[threadIdx.x] = 3 * threadIdx.x;
}

int main()
{
    Layer h = {50, NULL}, *d_layer;
    int out[50];
    gpuErrchk(cudaMalloc(&d_layer, sizeof(Layer)));
    gpuErrchk(cudaMemcpy(d_layer, &h, sizeof(Layer), cudaMemcpyHostToDevice));
#ifdef CORRECTED
    gpuErrchk(cudaMalloc(&h.bias, h.n * sizeof(int)));
    gpuErrchk(cudaMemcpy(&d_layer->bias, &h.bias, sizeof(int *), cudaMemcpyHostToDevice));
#else
    gpuErrchk(cudaMalloc(&d_layer->bias, h.n * sizeof(int))); // <- here
#endif
    initLayer<<<1, 64>>>(d_layer);
    gpuErrchk(cudaMemcpy(&h, d_layer, sizeof(Layer), cudaMemcpyDeviceToHost));
    gpuErrchk(cudaMemcpy(out, h.bias, sizeof(out), cudaMemcpyDeviceToHost));
    printf("%d\n", out[49]);
    cudaFree(h.bias);
    cudaFree(d_layer);
    return 0;
}
