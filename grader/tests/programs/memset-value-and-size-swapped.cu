// expect: uninitialized-read|remark|host-misuse
// The value and the size are swapped in cudaMemset, so no byte of the degrees is cleared.
#include <stdio.h>
#include <stdlib.h>
#define V 20
#define E 60

__global__ void degrees(const int2 *edges, int *deg)
{
    int2 e = edges[threadIdx.x];
    atomicAdd(&deg[e.x], 1); // <- here
    atomicAdd(&deg[e.y], 1); // <- here
}

int main(void)
{
    int2 edges[E], *d_edges;
    int deg[V], *d_deg, i;
    for (i = 0; i < E; i++) edges[i] = make_int2(i % V, (i * i + 1) % V);
    cudaMalloc((void **)&d_edges, sizeof(edges));
    cudaMalloc((void **)&d_deg, sizeof(deg));
    cudaMemcpy(d_edges, edges, sizeof(edges), cudaMemcpyHostToDevice);
#ifdef CORRECTED
    cudaMemset(d_deg, 0, sizeof(deg));
#else
    cudaMemset(d_deg, sizeof(deg), 0); // <- here
#endif
    degrees<<<1, E>>>(d_edges, d_deg);
    cudaMemcpy(deg, d_deg, sizeof(deg), cudaMemcpyDeviceToHost);
    printf("%d %d\n", deg[0], deg[5]);
    cudaFree(d_edges); cudaFree(d_deg);
    return 0;
}
