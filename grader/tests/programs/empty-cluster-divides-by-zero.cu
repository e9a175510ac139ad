// expect: arithmetic
// The integer mean of a cluster is taken even when no point belongs to the cluster.
#include <stdio.h>
#include <stdlib.h>
#define K 4
#define POINTS 90
struct Point { int value, cluster; };

__global__ void centres(const Point *p, int *centre)
{
    int sum = 0, members = 0;
    for (int i = 0; i < POINTS; i++)
        if (p[i].cluster == threadIdx.x) { sum += p[i].value; members++; }
#ifdef CORRECTED
    centre[threadIdx.x] = members ? sum / members : 0;
#else
    centre[threadIdx.x] = sum / members; // <- here
#endif
}

int main(void)
{
    Point p[POINTS], *d_p;
    int c[K], *d_c, i;
    for (i = 0; i < POINTS; i++) { p[i].value = i; p[i].cluster = i / 30; }
    cudaMalloc((void **)&d_p, sizeof(p));
    cudaMalloc((void **)&d_c, sizeof(c));
    cudaMemcpy(d_p, p, sizeof(p), cudaMemcpyHostToDevice);
    centres<<<1, K>>>(d_p, d_c);
    cudaMemcpy(c, d_c, sizeof(c), cudaMemcpyDeviceToHost);
    for (i = 0; i < K; i++) printf("%d\n", c[i]);
    cudaFree(d_p); cudaFree(d_c);
    return 0;
}
