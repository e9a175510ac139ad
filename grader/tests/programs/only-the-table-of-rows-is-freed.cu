// expect: remark
// The table of device pointers is freed, but the rows that it points to are leaked.
#include <iostream>
#include <vector>
using namespace std;
const int BATCH = 5, LEN = 32;

__global__ void fillAndCount(int **rows, int *total)
{
    rows[blockIdx.x][threadIdx.x] = threadIdx.x;
    atomicAdd(total, rows[blockIdx.x][threadIdx.x]);
}

int main()
{
    int *rows[BATCH], **d_rows, *d_total, total;
    for (int b = 0; b < BATCH; b++)
        cudaMalloc(&rows[b], LEN * sizeof(int)); // <- here
    cudaMalloc(&d_rows, sizeof rows);
    cudaMalloc(&d_total, sizeof(int));
    cudaMemcpy(d_rows, rows, sizeof rows, cudaMemcpyHostToDevice);
    cudaMemset(d_total, 0, sizeof(int));
    fillAndCount<<<BATCH, LEN>>>(d_rows, d_total);
    cudaMemcpy(&total, d_total, sizeof(int), cudaMemcpyDeviceToHost);
    cout << total << endl;
    cudaFree(d_total);
#ifdef CORRECTED
    for (int b = 0; b < BATCH; b++) cudaFree(rows[b]);
    cudaFree(d_rows);
#else
    cudaFree(d_rows); // <- here
#endif
}
