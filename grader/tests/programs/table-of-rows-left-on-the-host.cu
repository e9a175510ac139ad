// expect: out-of-bounds|host-misuse
// The kernel is given the host's table of device pointers instead of the table's copy on the device.
#include <iostream>
#include <vector>
using namespace std;
const int ROWS = 6, COLS = 40;

__global__ void fillRows(int **rows)
{
    int *mine = rows[blockIdx.x]; // <- here
    mine[threadIdx.x] = blockIdx.x * 100 + threadIdx.x;
}

int main()
{
    int **rows = new int *[ROWS];
    for (int r = 0; r < ROWS; r++)
        cudaMalloc((void **)&rows[r], COLS * sizeof(int));
    int **d_rows;
    cudaMalloc((void **)&d_rows, ROWS * sizeof(int *));
    cudaMemcpy(d_rows, rows, ROWS * sizeof(int *), cudaMemcpyHostToDevice);
#ifdef CORRECTED
    fillRows<<<ROWS, COLS>>>(d_rows);
#else
    fillRows<<<ROWS, COLS>>>(rows); // <- here
#endif
    vector<int> line(COLS);
    for (int r = 0; r < ROWS; r++) {
        cudaMemcpy(&line[0], rows[r], COLS * sizeof(int), cudaMemcpyDeviceToHost);
        cout << line.back() << endl;
        cudaFree(rows[r]);
    }
    cudaFree(d_rows);
    delete[] rows;
}
