// expect: race|host-misuse
// Joining the worker thread does not wait for the download that the thread only queued.
#include <iostream>
#include <vector>
using namespace std;
#include <thread>

__global__ void triangular(int *out)
{
    int i = threadIdx.x;
    out[i] = i * (i + 1) / 2;
}

int main()
{
    const size_t bytes = 100 * sizeof(int);
    int *d, *h;
    cudaStream_t s;
    cudaMalloc(&d, bytes);
    cudaHostAlloc(&h, bytes, cudaHostAllocDefault);
    cudaStreamCreate(&s);
    thread producer([&] {
        triangular<<<1, 100, 0, s>>>(d);
        cudaMemcpyAsync(h, d, bytes, cudaMemcpyDeviceToHost, s); // <- here
    });
#ifdef CORRECTED
    producer.join();
    cudaStreamSynchronize(s);
#else
    producer.join(); // <- here
#endif
    cout << h[99] << endl; // <- here
    cudaDeviceSynchronize();
    cudaStreamDestroy(s);
    cudaFreeHost(h);
    cudaFree(d);
}
