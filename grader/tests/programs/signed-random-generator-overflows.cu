// expect: arithmetic
// The random generator keeps its state in a signed int, whose multiplication overflows.
#include <iostream>
#include <vector>
using namespace std;
class Lcg {
#ifdef CORRECTED
    unsigned state;
#else
    int state; // <- here
#endif
public:
    __device__ Lcg(int seed) : state(seed) {}
    __device__ int next()
    {
        state = state * 1103515245 + 12345; // <- here
        return (state >> 16) & 0x7fff;
    }
};

__global__ void rollDice(int *sixes)
{
    Lcg rng(threadIdx.x + 1);
    for (int k = 0; k < 20; k++)
        if (rng.next() % 6 == 5) atomicAdd(sixes, 1);
}

int main()
{
    int *d, h;
    cudaMalloc(&d, sizeof(int));
    cudaMemset(d, 0, sizeof(int));
    rollDice<<<1, 64>>>(d);
    cudaMemcpy(&h, d, sizeof(int), cudaMemcpyDeviceToHost);
    cout << h << " sixes" << endl;
    cudaFree(d);
}
