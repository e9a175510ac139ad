// expect: barrier-divergence
// Even and odd threads wait at two different barriers, one in each branch.
#include <iostream>
#include <vector>
using namespace std;
__global__ void exchange(int *a)
{
    __shared__ int s[64];
    int t = threadIdx.x;
#ifdef CORRECTED
    s[t] = t % 2 == 0 ? a[t] * 2 : a[t] + 100;
    __syncthreads();
#else
    if (t % 2 == 0) { // <- here
        s[t] = a[t] * 2;
        __syncthreads(); // <- here
    } else {
        s[t] = a[t] + 100;
        __syncthreads(); // <- here
    }
#endif
    a[t] = s[t ^ 1];
}

int main()
{
    int h[64], *d;
    for (int i = 0; i < 64; i++) h[i] = i;
    cudaMalloc(&d, sizeof h);
    cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
    exchange<<<1, 64>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    cout << h[62] << " " << h[63] << endl;
    cudaFree(d);
}
