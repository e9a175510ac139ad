// expect: clean
// Each warp reserves room for its kept values with one atomic, and only the filled part is downloaded.
#include <iostream>
#include <vector>
using namespace std;
#include <algorithm>

struct IsPalindrome {
    __host__ __device__ bool operator()(int v) const
    {
        int reversed = 0;
        for (int rest = v; rest > 0; rest /= 10) reversed = reversed * 10 + rest % 10;
        return reversed == v;
    }
};

template <class Keep> __global__ void compact(const int *in, int n, int *out, int *count, Keep keep)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x & 31;
    bool mine = i < n && keep(in[i]);
    unsigned votes = __ballot_sync(0xffffffffu, mine);
    if (!mine) return;
    int leader = __ffs(votes) - 1, base = 0;
    if (lane == leader) base = atomicAdd(count, __popc(votes));
    base = __shfl_sync(votes, base, leader);
    out[base + __popc(votes & ((1u << lane) - 1))] = in[i];
}

int main()
{
    const int n = 1500;
    vector<int> h(n);
    for (int i = 0; i < n; i++) h[i] = i;
    int *d_in, *d_out, *d_count, count;
    cudaMalloc(&d_in, n * sizeof(int));
    cudaMalloc(&d_out, n * sizeof(int));
    cudaMalloc(&d_count, sizeof(int));
    cudaMemcpy(d_in, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(d_count, 0, sizeof(int));
    compact<<<(n + 127) / 128, 128>>>(d_in, n, d_out, d_count, IsPalindrome());
    cudaMemcpy(&count, d_count, sizeof count, cudaMemcpyDeviceToHost);
    vector<int> kept(count);
    cudaMemcpy(kept.data(), d_out, count * sizeof(int), cudaMemcpyDeviceToHost);
    sort(kept.begin(), kept.end());
    cout << count << " kept, largest " << kept.back() << endl;
    cudaFree(d_in);
    cudaFree(d_out);
    cudaFree(d_count);
    return count != count_if(h.begin(), h.end(), IsPalindrome());
}
