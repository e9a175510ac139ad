// Dot product: each block reduces its share, and the host adds the partial sums.
#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define N 5003
#define THREADS 128
#define BLOCKS 12

__global__ void dot(const float *a, const float *b, float *partial, int n)
{
    __shared__ float cache[THREADS];
    int tid = threadIdx.x + blockIdx.x * blockDim.x;
    float temp = 0.0f;
    while (tid < n) {
        temp += a[tid] * b[tid];
        tid += blockDim.x * gridDim.x;
    }
    cache[threadIdx.x] = temp;
    __syncthreads();

    for (int i = blockDim.x / 2; i > 0; i /= 2) {
        if (threadIdx.x < i)
            cache[threadIdx.x] += cache[threadIdx.x + i];
        __syncthreads();
    }
    if (threadIdx.x == 0)
        partial[blockIdx.x] = cache[0];
}

int main(void)
{
    float *a = (float *)malloc(N * sizeof(float));
    float *b = (float *)malloc(N * sizeof(float));
    float partial[BLOCKS];
    for (int i = 0; i < N; i++) {
        a[i] = (i % 17 + 1) * 0.5f;
        b[i] = (i % 11 + 1) * 0.25f;
    }

    float *dev_a, *dev_b, *dev_partial;
    cudaMalloc((void **)&dev_a, N * sizeof(float));
    cudaMalloc((void **)&dev_b, N * sizeof(float));
    cudaMalloc((void **)&dev_partial, BLOCKS * sizeof(float));
    cudaMemcpy(dev_a, a, N * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(dev_b, b, N * sizeof(float), cudaMemcpyHostToDevice);

    dot<<<BLOCKS, THREADS>>>(dev_a, dev_b, dev_partial, N);
    cudaMemcpy(partial, dev_partial, BLOCKS * sizeof(float), cudaMemcpyDeviceToHost);

    double gpu = 0.0;
    for (int i = 0; i < BLOCKS; i++)
        gpu += partial[i];
    double cpu = 0.0;
    for (int i = 0; i < N; i++)
        cpu += a[i] * b[i];
    int ok = fabs(gpu - cpu) < 1e-3;
    printf("GPU %.3f, CPU %.3f\n", gpu, cpu);
    printf("%s\n", ok ? "PASSED" : "FAILED");

    cudaFree(dev_a);
    cudaFree(dev_b);
    cudaFree(dev_partial);
    free(a);
    free(b);
    return ok ? 0 : 1;
}
