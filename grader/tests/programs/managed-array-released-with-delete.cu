// expect: host-misuse|crash
// An array from cudaMallocManaged is released with delete instead of cudaFree.
#include <iostream>
#include <vector>
using namespace std;
template <class T> T *allocate(int n)
{
    T *p;
    cudaMallocManaged(&p, n * sizeof(T));
    return p;
}

__global__ void add(int n, const float *x, float *y)
{
    for (int i = threadIdx.x; i < n; i += blockDim.x) y[i] += x[i];
}

int main()
{
    const int N = 1 << 10;
    float *x = allocate<float>(N), *y = allocate<float>(N);
    for (int i = 0; i < N; i++) { x[i] = 1; y[i] = 2; }
    add<<<1, 256>>>(N, x, y);
    cudaDeviceSynchronize();
    cout << y[N - 1] << endl;
    cudaFree(x);
#ifdef CORRECTED
    cudaFree(y);
#else
    delete[] y; // <- here
#endif
    return 0;
}
