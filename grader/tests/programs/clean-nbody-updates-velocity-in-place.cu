// expect: clean
// Each thread reads every body's position while it writes only its own body's velocity.
#include <stdio.h>
#include <stdlib.h>
#include <math.h>
#define BLOCK 32
typedef struct { float x, y, z, vx, vy, vz; } Body;

__global__ void bodyForce(Body *p, float dt, int n)
{
    __shared__ float3 tile[BLOCK];
    int i = blockIdx.x * BLOCK + threadIdx.x;
    float3 me, f = make_float3(0, 0, 0);
    if (i < n) me = make_float3(p[i].x, p[i].y, p[i].z);
    for (int base = 0; base < n; base += BLOCK) {
        int j = base + threadIdx.x;
        if (j < n) tile[threadIdx.x] = make_float3(p[j].x, p[j].y, p[j].z);
        __syncthreads();
        for (int k = 0; i < n && k < min(BLOCK, n - base); k++) {
            float dx = tile[k].x - me.x, dy = tile[k].y - me.y, dz = tile[k].z - me.z;
            float inv = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f), w = inv * inv * inv;
            f.x += dx * w; f.y += dy * w; f.z += dz * w;
        }
        __syncthreads();
    }
    if (i < n) { p[i].vx += dt * f.x; p[i].vy += dt * f.y; p[i].vz += dt * f.z; }
}

__global__ void integrate(Body *p, float dt, int n)
{
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= n) return;
    p[i].x += p[i].vx * dt; p[i].y += p[i].vy * dt; p[i].z += p[i].vz * dt;
}

int main(void)
{
    int n = 100, i;
    float momentum = 0;
    Body *h = (Body *)calloc(n, sizeof(Body)), *d;
    for (i = 0; i < n; i++) { h[i].x = i % 5; h[i].y = i / 5 % 5; h[i].z = i / 25; }
    cudaMalloc((void **)&d, n * sizeof(Body));
    cudaMemcpy(d, h, n * sizeof(Body), cudaMemcpyHostToDevice);
    for (i = 0; i < 3; i++) {
        bodyForce<<<4, BLOCK>>>(d, 0.01f, n);
        integrate<<<4, BLOCK>>>(d, 0.01f, n);
    }
    cudaMemcpy(h, d, n * sizeof(Body), cudaMemcpyDeviceToHost);
    for (i = 0; i < n; i++) momentum += h[i].vx;
    printf("momentum %s\n", fabsf(momentum) < 1e-2f ? "conserved" : "lost");
    free(h);
    cudaFree(d);
    return 0;
}
