// expect: remark
// The softmax exponentiates large scores directly, which gives infinity and then NaN.
#include <stdio.h>
#include <stdlib.h>
#include <math.h>
#define CLASSES 4

__global__ void softmax(const float *z, float *p)
{
    const float *row = z + threadIdx.x * CLASSES;
    float e[CLASSES], sum = 0, top = row[0];
    for (int k = 1; k < CLASSES; k++) top = fmaxf(top, row[k]);
    for (int k = 0; k < CLASSES; k++) {
#ifdef CORRECTED
        e[k] = expf(row[k] - top);
#else
        e[k] = expf(row[k]); // <- here
#endif
        sum += e[k];
    }
    for (int k = 0; k < CLASSES; k++) p[threadIdx.x * CLASSES + k] = e[k] / sum;
}

int main(void)
{
    float z[2][CLASSES] = {{1, 1, 1, 1}, {120, 120, 120, 120}}, p[2][CLASSES];
    float *d_z, *d_p;
    cudaMalloc((void **)&d_z, sizeof(z));
    cudaMalloc((void **)&d_p, sizeof(p));
    cudaMemcpy(d_z, z, sizeof(z), cudaMemcpyHostToDevice);
    softmax<<<1, 2>>>(d_z, d_p);
    cudaMemcpy(p, d_p, sizeof(p), cudaMemcpyDeviceToHost);
    printf("%.2f %.2f\n", p[0][0], p[1][0]);
    cudaFree(d_z); cudaFree(d_p);
    return 0;
}
