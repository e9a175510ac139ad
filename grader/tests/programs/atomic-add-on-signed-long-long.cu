// expect: compile-error
// There is no atomicAdd for a signed long long, only for an unsigned one.
#include <iostream>
#include <vector>
using namespace std;
#ifdef CORRECTED
typedef unsigned long long counter_t;
#else
typedef long long counter_t; // <- here
#endif

__global__ void sumOfSquares(counter_t *total, int n)
{
    counter_t mine = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        mine += (counter_t)i * i;
    atomicAdd(total, mine); // <- here
}

int main()
{
    counter_t *d_total, total = 0;
    cudaMalloc(&d_total, sizeof(counter_t));
    cudaMemset(d_total, 0, sizeof(counter_t));
    sumOfSquares<<<4, 64>>>(d_total, 20000);
    cudaMemcpy(&total, d_total, sizeof(counter_t), cudaMemcpyDeviceToHost);
    cout << total << endl;
    cudaFree(d_total);
    return 0;
}
