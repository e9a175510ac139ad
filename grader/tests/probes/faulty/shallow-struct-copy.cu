// A struct is copied to the device while its member still points at the host's stack.
#include <cstdio>

struct Vector { int size; float *data; };

__global__ void zero(Vector *v) {
    if (threadIdx.x < v->size)
        v->data[threadIdx.x] = 0; // expect: out-of-bounds
}

int main() {
    float values[8] = {1, 2, 3};
    Vector h = {8, values}, *d;
    cudaMalloc(&d, sizeof h);
    cudaMemcpy(d, &h, sizeof h, cudaMemcpyHostToDevice);
    zero<<<1, 32>>>(d);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
