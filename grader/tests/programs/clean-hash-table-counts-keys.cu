// expect: clean
// An open-addressing table is filled with atomics in one launch and searched plainly in the next.
#include <iostream>
#include <vector>
using namespace std;
const unsigned CAPACITY = 512, EMPTY = 0xffffffffu;

class Table {
    unsigned *keys, *counts;
    __device__ static unsigned slotOf(unsigned key) { return (key * 2654435761u) >> 23; }
public:
    void create()
    {
        cudaMalloc(&keys, 2 * CAPACITY * sizeof(unsigned));
        counts = keys + CAPACITY;
        cudaMemset(keys, 0xff, CAPACITY * sizeof(unsigned));
        cudaMemset(counts, 0, CAPACITY * sizeof(unsigned));
    }
    void destroy() { cudaFree(keys); }
    __device__ void insert(unsigned key)
    {
        for (unsigned n = 0, s = slotOf(key); n < CAPACITY; n++, s = (s + 1) % CAPACITY) {
            unsigned old = atomicCAS(keys + s, EMPTY, key);
            if (old == EMPTY || old == key) { atomicAdd(counts + s, 1u); return; }
        }
    }
    __device__ bool find(unsigned key, unsigned &count) const
    {
        for (unsigned n = 0, s = slotOf(key); n < CAPACITY && keys[s] != EMPTY; n++, s = (s + 1) % CAPACITY)
            if (keys[s] == key) { count = counts[s]; return true; }
        return false;
    }
};

__global__ void insertSquares(Table t)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    t.insert(i * i % 331);
}

__global__ void report(Table t)
{
    for (unsigned key = 0; key < 5; key++) {
        unsigned count;
        if (t.find(key, count)) printf("%u occurs %u times\n", key, count);
        else printf("%u is absent\n", key);
    }
}

int main()
{
    Table t;
    t.create();
    insertSquares<<<8, 125>>>(t);
    report<<<1, 1>>>(t);
    cudaError_t status = cudaDeviceSynchronize();
    t.destroy();
    return status != cudaSuccess;
}
