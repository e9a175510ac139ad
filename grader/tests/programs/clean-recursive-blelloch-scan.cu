// expect: clean
// A work-efficient exclusive scan handles long inputs by scanning the block totals recursively.
#include <iostream>
#include <vector>
using namespace std;
const int THREADS = 32, SPAN = 2 * THREADS;

__global__ void scanBlocks(int *data, int *totals, int n)
{
    extern __shared__ int s[];
    int t = threadIdx.x, base = blockIdx.x * SPAN, offset = 1;
    for (int k = t; k < SPAN; k += THREADS) s[k] = base + k < n ? data[base + k] : 0;
    for (int d = THREADS; d > 0; d >>= 1, offset <<= 1) {
        __syncthreads();
        if (t < d) s[offset * (2 * t + 2) - 1] += s[offset * (2 * t + 1) - 1];
    }
    if (t == 0) {
        if (totals) totals[blockIdx.x] = s[SPAN - 1];
        s[SPAN - 1] = 0;
    }
    for (int d = 1; d < SPAN; d <<= 1) {
        offset >>= 1;
        __syncthreads();
        if (t < d) {
            int a = offset * (2 * t + 1) - 1, b = a + offset, keep = s[a];
            s[a] = s[b];
            s[b] += keep;
        }
    }
    __syncthreads();
    for (int k = t; k < SPAN; k += THREADS)
        if (base + k < n) data[base + k] = s[k];
}

__global__ void addTotals(int *data, const int *totals, int n)
{
    int i = blockIdx.x * SPAN + threadIdx.x;
    if (i < n) data[i] += totals[blockIdx.x];
}

void scan(int *d, int n)
{
    int blocks = (n + SPAN - 1) / SPAN, *totals = NULL;
    if (blocks > 1) cudaMalloc(&totals, blocks * sizeof(int));
    scanBlocks<<<blocks, THREADS, SPAN * sizeof(int)>>>(d, totals, n);
    if (blocks > 1) {
        scan(totals, blocks);
        addTotals<<<blocks, SPAN>>>(d, totals, n);
    }
    cudaDeviceSynchronize();
    cudaFree(totals);
}

int main()
{
    vector<int> h(5000, 3);
    int *d;
    cudaMalloc(&d, h.size() * sizeof(int));
    cudaMemcpy(d, h.data(), h.size() * sizeof(int), cudaMemcpyHostToDevice);
    scan(d, h.size());
    cudaMemcpy(h.data(), d, h.size() * sizeof(int), cudaMemcpyDeviceToHost);
    cout << h[64] << " " << h.back() << endl;
    cudaFree(d);
}
