// expect: out-of-bounds|host-misuse
// The setup function allocates into a local that hides the global pointer, which therefore stays null.
#include <stdio.h>
#include <stdlib.h>
#define N 400
double *d_grid;

__global__ void linspace(double *x, double step)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) x[i] = i * step; // <- here
}

void setup(void)
{
#ifdef CORRECTED
    d_grid = NULL;
#else
    double *d_grid = NULL; // <- here
#endif
    cudaMalloc((void **)&d_grid, N * sizeof(double));
}

int main(void)
{
    static double x[N];
    setup();
    linspace<<<4, 128>>>(d_grid, 0.25); // <- here
    cudaMemcpy(x, d_grid, sizeof(x), cudaMemcpyDeviceToHost);
    printf("%.2f\n", x[N - 1]);
    cudaFree(d_grid);
    return 0;
}
