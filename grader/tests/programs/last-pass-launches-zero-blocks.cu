// expect: driver-error
// The number of blocks is rounded down, so the short passes of the fold launch no blocks at all.
#include <iostream>
#include <vector>
using namespace std;
__global__ void fold(int *a, int half)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < half) a[i] += a[i + half];
}

int main()
{
    const int n = 2048, threads = 128;
    vector<int> h(n, 1);
    int *d, sum = 0;
    cudaMalloc(&d, n * sizeof(int));
    cudaMemcpy(d, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    for (int half = n / 2; half >= 1; half /= 2) {
#ifdef CORRECTED
        int blocks = (half + threads - 1) / threads;
#else
        int blocks = half / threads; // <- here
#endif
        fold<<<blocks, threads>>>(d, half); // <- here
    }
    cudaMemcpy(&sum, d, sizeof(int), cudaMemcpyDeviceToHost);
    cout << "sum = " << sum << endl;
    cudaFree(d);
}
