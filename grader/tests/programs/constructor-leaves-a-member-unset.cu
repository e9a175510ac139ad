// expect: uninitialized-read
// The constructor forgets one member, and the kernel then adds to it.
#include <iostream>
#include <vector>
using namespace std;
struct Stats {
    int count;
    float total;
#ifdef CORRECTED
    __device__ Stats() : count(0), total(0) {}
#else
    __device__ Stats() : count(0) {} // <- here
#endif
    __device__ void add(float x) { count++; total += x; } // <- here
    __device__ float mean() const { return total / count; }
};

__global__ void columnMeans(const float *m, int rows, float *means)
{
    Stats s; // <- here
    for (int r = 0; r < rows; r++) s.add(m[r * blockDim.x + threadIdx.x]);
    means[threadIdx.x] = s.mean(); // <- here
}

int main()
{
    float m[8][16], means[16], *d_m, *d_means;
    for (int r = 0; r < 8; r++)
        for (int c = 0; c < 16; c++) m[r][c] = 2 * r + c;
    cudaMalloc(&d_m, sizeof m);
    cudaMalloc(&d_means, sizeof means);
    cudaMemcpy(d_m, m, sizeof m, cudaMemcpyHostToDevice);
    columnMeans<<<1, 16>>>(d_m, 8, d_means);
    cudaMemcpy(means, d_means, sizeof means, cudaMemcpyDeviceToHost);
    cout << means[15] << endl;
    cudaFree(d_m); cudaFree(d_means);
}
