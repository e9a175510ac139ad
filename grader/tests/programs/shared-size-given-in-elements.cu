// expect: out-of-bounds
// The launch gives the size of dynamic shared memory in elements instead of bytes.
#include <iostream>
#include <vector>
using namespace std;
__global__ void reverseEach(double *d)
{
    extern __shared__ double buf[];
    int t = threadIdx.x, base = blockIdx.x * blockDim.x;
    buf[t] = d[base + t]; // <- here
    __syncthreads();
    d[base + t] = buf[blockDim.x - 1 - t];
}

int main()
{
    const int threads = 256, blocks = 3;
    vector<double> h(threads * blocks);
    for (size_t i = 0; i < h.size(); i++) h[i] = i;
    double *d;
    cudaMalloc(&d, h.size() * sizeof(double));
    cudaMemcpy(d, h.data(), h.size() * sizeof(double), cudaMemcpyHostToDevice);
#ifdef CORRECTED
    reverseEach<<<blocks, threads, threads * sizeof(double)>>>(d);
#else
    reverseEach<<<blocks, threads, threads>>>(d); // <- here
#endif
    cudaMemcpy(h.data(), d, h.size() * sizeof(double), cudaMemcpyDeviceToHost);
    cout << h.front() << " " << h.back() << endl;
    cudaFree(d);
}
