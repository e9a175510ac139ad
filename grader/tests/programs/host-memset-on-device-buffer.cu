// expect: crash|host-misuse
// The class clears its device buffer with the C library's memset.
#include <iostream>
#include <vector>
using namespace std;
#include <cstring>

__global__ void deposit(int *bins) { atomicAdd(bins + threadIdx.x % 10, 1); }

class Accumulator {
    int *d_bins;
public:
    Accumulator() { cudaMalloc(&d_bins, 10 * sizeof(int)); }
    ~Accumulator() { cudaFree(d_bins); }
    void clear()
    {
#ifdef CORRECTED
        cudaMemset(d_bins, 0, 10 * sizeof(int));
#else
        memset(d_bins, 0, 10 * sizeof(int)); // <- here
#endif
    }
    void add(int n) { deposit<<<1, n>>>(d_bins); }
    vector<int> bins()
    {
        vector<int> h(10);
        cudaMemcpy(h.data(), d_bins, 10 * sizeof(int), cudaMemcpyDeviceToHost);
        return h;
    }
};

int main()
{
    Accumulator acc;
    acc.clear();
    acc.add(95);
    cout << acc.bins()[4] << endl;
}
