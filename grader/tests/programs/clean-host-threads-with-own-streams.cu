// expect: clean
// Three host threads count divisors in their own streams while they all read one table.
#include <iostream>
#include <vector>
using namespace std;
#include <mutex>
#include <thread>
const int WORKERS = 3, PART = 200, PRIMES = 6;
int *d_primes;
long grandTotal = 0;
mutex totalLock;

__global__ void countFactors(const int *primes, int first, int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= PART) return;
    int count = 0;
    for (int k = 0; k < PRIMES; k++) count += (first + i) % primes[k] == 0;
    out[i] = count;
}

void worker(int id)
{
    cudaSetDevice(0);
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    int *d, *h;
    cudaMalloc(&d, PART * sizeof(int));
    cudaMallocHost(&h, PART * sizeof(int));
    for (int round = 0; round < 2; round++) {
        countFactors<<<2, 128, 0, stream>>>(d_primes, 1 + (2 * id + round) * PART, d);
        cudaMemcpyAsync(h, d, PART * sizeof(int), cudaMemcpyDeviceToHost, stream);
        cudaStreamSynchronize(stream);
        lock_guard<mutex> guard(totalLock);
        for (int i = 0; i < PART; i++) grandTotal += h[i];
    }
    cudaFreeHost(h);
    cudaFree(d);
    cudaStreamDestroy(stream);
}

int main()
{
    const int primes[PRIMES] = {2, 3, 5, 7, 11, 13};
    cudaMalloc(&d_primes, sizeof primes);
    cudaMemcpy(d_primes, primes, sizeof primes, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    vector<thread> pool;
    for (int id = 0; id < WORKERS; id++) pool.emplace_back(worker, id);
    for (thread &t : pool) t.join();
    cout << grandTotal << endl;
    cudaFree(d_primes);
}
