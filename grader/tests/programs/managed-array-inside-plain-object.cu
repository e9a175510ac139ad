// expect: out-of-bounds|host-misuse
// The array is managed, but the object whose this pointer goes to the kernel is ordinary host memory.
#include <iostream>
#include <vector>
using namespace std;
class Field {
public:
    int n;
    int *cells;
    Field(int size) : n(size) { cudaMallocManaged(&cells, n * sizeof(int)); }
    ~Field() { cudaFree(cells); }
    void seed();
};

__global__ void seedObject(Field *f)
{
    if (threadIdx.x < f->n) f->cells[threadIdx.x] = threadIdx.x % 7; // <- here
}

__global__ void seedCells(int *cells, int n)
{
    if (threadIdx.x < n) cells[threadIdx.x] = threadIdx.x % 7;
}

void Field::seed()
{
#ifdef CORRECTED
    seedCells<<<1, 128>>>(cells, n);
#else
    seedObject<<<1, 128>>>(this); // <- here
#endif
    cudaDeviceSynchronize();
}

int main()
{
    Field *f = new Field(100);
    f->seed();
    cout << f->cells[97] << endl;
    delete f;
}
