// expect: out-of-bounds
// The test for the left edge compares an unsigned value with zero, so it is always true.
#include <iostream>
#include <vector>
using namespace std;
__global__ void difference(const int *a, int *d, unsigned n)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int left = 0;
#ifdef CORRECTED
    if (i >= 1)
#else
    if (i - 1 >= 0) // <- here
#endif
        left = a[i - 1]; // <- here
    d[i] = a[i] - left;
}

int main()
{
    const unsigned n = 150;
    vector<int> h(n);
    for (unsigned i = 0; i < n; i++) h[i] = i * i;
    int *a, *d;
    cudaMalloc(&a, n * sizeof(int));
    cudaMalloc(&d, n * sizeof(int));
    cudaMemcpy(a, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    difference<<<3, 64>>>(a, d, n);
    cudaMemcpy(h.data(), d, n * sizeof(int), cudaMemcpyDeviceToHost);
    cout << h[0] << " " << h[n - 1] << endl;
    cudaFree(a); cudaFree(d);
}
