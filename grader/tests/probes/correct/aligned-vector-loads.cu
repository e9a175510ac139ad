// Vector loads at offsets that suit their types, and a scalar tail.
#include <cstdio>

__global__ void twice(float *a, int n) {
    int i = threadIdx.x;
    if (i < n / 4) {
        float4 v = reinterpret_cast<float4 *>(a)[i];
        reinterpret_cast<float4 *>(a)[i] = make_float4(2 * v.w, 2 * v.z, 2 * v.y, 2 * v.x);
    }
    if (i < n % 4) a[n - 1 - i] *= 2;
}

__global__ void peek(const float *a) {
    float2 p = *(const float2 *)(a + 2);
    float3 q = *(const float3 *)(a + 1);
    uchar3 b = *(const uchar3 *)((const char *)a + 1);
    printf("%g %g\n%g %g %g\n%d %d %d\n%g\n", p.x, p.y, q.x, q.y, q.z, b.x, b.y, b.z, a[42]);
}

int main() {
    float h[43], *d;
    for (int i = 0; i < 43; i++) h[i] = i;
    cudaMalloc(&d, sizeof h);
    cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
    twice<<<1, 32>>>(d, 43);
    peek<<<1, 1>>>(d);
    cudaDeviceSynchronize();
    return 0;
}
