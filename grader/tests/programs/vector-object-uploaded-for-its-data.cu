// expect: host-misuse|out-of-bounds
// The upload starts at the vector object itself rather than at the vector's elements.
#include <iostream>
#include <vector>
using namespace std;
#include <numeric>

__global__ void countEven(const int *v, int n, int *count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && v[i] % 2 == 0) atomicAdd(count, 1);
}

int main()
{
    vector<int> values(200);
    iota(values.begin(), values.end(), 1);
    size_t bytes = values.size() * sizeof(int);
    int *d_values, *d_count, count = 0;
    cudaMalloc((void **)&d_values, bytes);
    cudaMalloc((void **)&d_count, sizeof(int));
#ifdef CORRECTED
    cudaMemcpy(d_values, &values[0], bytes, cudaMemcpyHostToDevice);
#else
    cudaMemcpy(d_values, &values, bytes, cudaMemcpyHostToDevice); // <- here
#endif
    cudaMemcpy(d_count, &count, sizeof(int), cudaMemcpyHostToDevice);
    countEven<<<2, 128>>>(d_values, values.size(), d_count);
    cudaMemcpy(&count, d_count, sizeof(int), cudaMemcpyDeviceToHost);
    cout << "even: " << count << endl;
    cudaFree(d_values);
    cudaFree(d_count);
}
