// A kernel may use host memory that is mapped, and what the host stored there is initialised.
#include <cstdio>

__global__ void square(const int *in, int *out) {
    out[threadIdx.x] = in[threadIdx.x] * in[threadIdx.x];
    __threadfence_system();
}

int main() {
    int *in, *out, *dIn, *dOut;
    cudaSetDeviceFlags(cudaDeviceMapHost);
    cudaHostAlloc((void **)&in, 50 * sizeof(int), cudaHostAllocMapped);
    cudaHostAlloc((void **)&out, 50 * sizeof(int), cudaHostAllocMapped);
    for (int i = 0; i < 50; i++) { in[i] = i - 10; out[i] = 0; }
    cudaHostGetDevicePointer((void **)&dIn, in, 0);
    cudaHostGetDevicePointer((void **)&dOut, out, 0);
    square<<<1, 50>>>(dIn, dOut);
    cudaDeviceSynchronize();
    printf("%d %d %d\n", out[0], out[10], out[49]);
    cudaFreeHost(in);
    cudaFreeHost(out);
    return 0;
}
