// expect: out-of-bounds
// The size macro has no parentheses, so only its last term is multiplied by the size of an element.
#include <stdio.h>
#include <stdlib.h>
#define INNER 126
#ifdef CORRECTED
#define TOTAL (INNER + 2)
#else
#define TOTAL INNER + 2 // <- here
#endif

__global__ void initRod(float *u, int n)
{
    int i = threadIdx.x;
    if (i < n) u[i] = (i == 0 || i == n - 1) ? 100.0f : 20.0f; // <- here
}

int main(void)
{
    float u[TOTAL], *d_u;
    float heat = 0;
    int i;
    cudaMalloc((void **)&d_u, TOTAL * sizeof(float)); // <- here
    initRod<<<1, 128>>>(d_u, TOTAL);
    cudaMemcpy(u, d_u, sizeof(u), cudaMemcpyDeviceToHost);
    for (i = 0; i < TOTAL; i++) heat += u[i];
    printf("%.0f\n", heat);
    cudaFree(d_u);
    return 0;
}
