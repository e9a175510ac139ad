// expect: remark
// Normalising the zero vector divides zero by zero, and the NaN spreads into the result.
#include <cstdio>

__global__ void normalise(float2 *v) {
    float2 p = v[threadIdx.x];
    float length = sqrtf(p.x * p.x + p.y * p.y);
#ifdef CORRECTED
    float2 unit = make_float2(p.x / length, p.y / length);
    v[threadIdx.x] = length > 0 ? unit : p;
#else
    v[threadIdx.x] = make_float2(p.x / length, p.y / length); // <- here
#endif
}

__global__ void brightness(const float2 *v, float *out) { out[threadIdx.x] = 8 * v[threadIdx.x].x + 2 * v[threadIdx.x].y; }

int main() {
    float2 h[4] = {{4, 0}, {0, 2}, {0, 0}, {-8, 0}}, *d;
    float out[4], *d_out;
    cudaMalloc(&d, sizeof h);
    cudaMalloc(&d_out, sizeof out);
    cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
    normalise<<<1, 4>>>(d);
    brightness<<<1, 4>>>(d, d_out);
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    printf("%g %g %g %g\n", out[0], out[1], out[2], out[3]);
    cudaFree(d);
    cudaFree(d_out);
}
