// expect: uninitialized-read
// Threads past the end leave their slot of shared memory unset, and the reduction adds it in.
#include <stdio.h>
#include <stdlib.h>
#define TPB 128

__global__ void dot(const float *a, const float *b, float *c, int n)
{
    __shared__ float cache[TPB];
    int t = threadIdx.x, i = blockIdx.x * TPB + t;
#ifdef CORRECTED
    cache[t] = i < n ? a[i] * b[i] : 0.0f;
#else
    if (i < n) cache[t] = a[i] * b[i]; // <- here
#endif
    __syncthreads();
    for (int s = TPB / 2; s > 0; s >>= 1) {
        if (t < s) cache[t] += cache[t + s]; // <- here
        __syncthreads();
    }
    if (t == 0) c[blockIdx.x] = cache[0];
}

int main(void)
{
    float a[300], part[3], *d_a, *d_c;
    int i;
    for (i = 0; i < 300; i++) a[i] = (float)(i % 5);
    cudaMalloc((void **)&d_a, sizeof(a));
    cudaMalloc((void **)&d_c, sizeof(part));
    cudaMemcpy(d_a, a, sizeof(a), cudaMemcpyHostToDevice);
    dot<<<3, TPB>>>(d_a, d_a, d_c, 300);
    cudaMemcpy(part, d_c, sizeof(part), cudaMemcpyDeviceToHost);
    printf("%.0f\n", part[0] + part[1] + part[2]);
    cudaFree(d_a); cudaFree(d_c);
    return 0;
}
