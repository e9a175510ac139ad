// expect: driver-error|host-misuse
// A constant array is given to cudaMemcpy as though its name were a device pointer.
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
__constant__ int coeff[4];

__global__ void horner(int *y)
{
    int x = threadIdx.x, r = 0;
    for (int k = 0; k < 4; k++) r = r * x + coeff[k];
    y[x] = r;
}

int main(void)
{
    int h_coeff[4] = {1, -2, 0, 5};
    int y[32], *d_y;
    gpuErrchk(cudaMalloc((void **)&d_y, sizeof(y)));
#ifdef CORRECTED
    gpuErrchk(cudaMemcpyToSymbol(coeff, h_coeff, sizeof(h_coeff)));
#else
    gpuErrchk(cudaMemcpy(coeff, h_coeff, sizeof(h_coeff), cudaMemcpyHostToDevice)); // <- here
#endif
    horner<<<1, 32>>>(d_y);
    gpuErrchk(cudaMemcpy(y, d_y, sizeof(y), cudaMemcpyDeviceToHost));
    printf("p(10) = %d\n", y[10]);
    cudaFree(d_y);
    return 0;
}
