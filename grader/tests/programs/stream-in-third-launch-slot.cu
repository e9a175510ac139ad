// expect: compile-error
// The stream is written third in the launch configuration, where the size of shared memory belongs.
#include <stdio.h>
#include <stdlib.h>
__global__ void iota(int *a, int first)
{
    a[threadIdx.x] = first + threadIdx.x;
}

int main(void)
{
    cudaStream_t streams[2];
    int h[256], *d, i;
    cudaMalloc((void **)&d, sizeof(h));
    for (i = 0; i < 2; i++) cudaStreamCreate(&streams[i]);
    for (i = 0; i < 2; i++) {
#ifdef CORRECTED
        iota<<<1, 128, 0, streams[i]>>>(d + 128 * i, 128 * i);
#else
        iota<<<1, 128, streams[i]>>>(d + 128 * i, 128 * i); // <- here
#endif
    }
    cudaDeviceSynchronize();
    cudaMemcpy(h, d, sizeof(h), cudaMemcpyDeviceToHost);
    printf("%d\n", h[255]);
    for (i = 0; i < 2; i++) cudaStreamDestroy(streams[i]);
    cudaFree(d);
    return 0;
}
