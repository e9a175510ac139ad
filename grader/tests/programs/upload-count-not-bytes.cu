// expect: uninitialized-read|host-misuse
// The second vector is uploaded with its element count as the size, so three quarters of it never arrive.
#include <cstdio>
#include <vector>

__global__ void axpy(int a, const int *x, const int *y, int *z, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        z[i] = a * x[i] + y[i];
}

int main() {
    const int n = 2000;
    std::vector<int> x(n, 2), y(n, 5), z(n);
    int *dx, *dy, *dz;
    cudaMalloc(&dx, n * sizeof(int));
    cudaMalloc(&dy, n * sizeof(int));
    cudaMalloc(&dz, n * sizeof(int));
    cudaMemcpy(dx, x.data(), x.size() * sizeof(int), cudaMemcpyHostToDevice);
#ifdef CORRECTED
    cudaMemcpy(dy, y.data(), y.size() * sizeof(int), cudaMemcpyHostToDevice);
#else
    cudaMemcpy(dy, y.data(), y.size(), cudaMemcpyHostToDevice); // <- here
#endif
    axpy<<<4, 128>>>(3, dx, dy, dz, n);
    cudaMemcpy(z.data(), dz, n * sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d %d\n", z.front(), z.back());
    cudaFree(dx); cudaFree(dy); cudaFree(dz);
}
