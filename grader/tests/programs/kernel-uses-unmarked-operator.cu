// expect: compile-error
// A kernel uses an operator of a struct that was never marked for the device.
#include <cstdio>

struct Vec2 {
    float x, y;
#ifdef CORRECTED
    __host__ __device__ Vec2 operator+(const Vec2 &o) const { return {x + o.x, y + o.y}; }
#else
    Vec2 operator+(const Vec2 &o) const { return {x + o.x, y + o.y}; } // <- here
#endif
};

__global__ void translate(Vec2 *p, Vec2 by) {
    p[threadIdx.x] = p[threadIdx.x] + by; // <- here
}

int main() {
    Vec2 points[3] = {{0, 0}, {1, 2}, {3, 4}}, *d;
    cudaMalloc(&d, sizeof points);
    cudaMemcpy(d, points, sizeof points, cudaMemcpyHostToDevice);
    translate<<<1, 3>>>(d, Vec2{10, 20});
    cudaMemcpy(points, d, sizeof points, cudaMemcpyDeviceToHost);
    printf("%g %g\n", points[2].x, points[2].y);
    cudaFree(d);
}
