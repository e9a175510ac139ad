// expect: driver-error
// The last device is chosen by the number of devices, although devices are numbered from zero.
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
__global__ void answer(int *p) { *p = 42; }

static void useLastDevice(void)
{
    int count;
    gpuErrchk(cudaGetDeviceCount(&count));
#ifdef CORRECTED
    gpuErrchk(cudaSetDevice(count - 1));
#else
    gpuErrchk(cudaSetDevice(count)); // <- here
#endif
}

int main(void)
{
    int h, *d;
    useLastDevice();
    gpuErrchk(cudaMalloc((void **)&d, sizeof(int)));
    answer<<<1, 1>>>(d);
    gpuErrchk(cudaMemcpy(&h, d, sizeof(int), cudaMemcpyDeviceToHost));
    printf("%d\n", h);
    gpuErrchk(cudaFree(d));
    return 0;
}
