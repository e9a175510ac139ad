// expect: compile-error
// The median filter calls std::sort, which is a host function, from a kernel.
#include <algorithm>
#include <cstdio>

__device__ void insertionSort(int *v, int n)
{
    for (int i = 1; i < n; i++)
        for (int j = i; j > 0 && v[j] < v[j - 1]; j--) { int t = v[j]; v[j] = v[j - 1]; v[j - 1] = t; }
}

__global__ void median5(const int *in, int *out, int n)
{
    int window[5], i = threadIdx.x;
    for (int k = 0; k < 5; k++) window[k] = in[min(max(i + k - 2, 0), n - 1)];
#ifdef CORRECTED
    insertionSort(window, 5);
#else
    std::sort(window, window + 5); // <- here
#endif
    out[i] = window[2];
}

int main()
{
    int h[40], *in, *out;
    for (int i = 0; i < 40; i++) h[i] = i * 17 % 23;
    cudaMalloc(&in, sizeof h);
    cudaMalloc(&out, sizeof h);
    cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
    median5<<<1, 40>>>(in, out, 40);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    std::printf("%d %d\n", h[10], h[39]);
    cudaFree(in); cudaFree(out);
}
