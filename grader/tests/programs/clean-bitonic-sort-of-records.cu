// expect: clean
// Padded records are sorted by a bitonic network with one launch for each step.
#include <iostream>
#include <vector>
using namespace std;
#include <algorithm>
#include <climits>

struct Record { char grade; int key; };

struct ByKey {
    __host__ __device__ bool operator()(const Record &a, const Record &b) const { return a.key < b.key; }
};

template <class T> __device__ void exchange(T &a, T &b)
{
    T t = a;
    a = b;
    b = t;
}

template <class T, class Less> __global__ void bitonicStep(T *v, unsigned j, unsigned k, Less before)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, partner = i ^ j;
    if (partner <= i) return;
    bool up = (i & k) == 0;
    if (up ? before(v[partner], v[i]) : before(v[i], v[partner])) exchange(v[i], v[partner]);
}

int main()
{
    const unsigned n = 400, padded = 512;
    vector<Record> h;
    for (unsigned i = 0; i < padded; i++) {
        Record r;
        r.key = i < n ? int(i * 211 % 401) : INT_MAX;
        r.grade = 'A' + i % 5;
        h.push_back(r);
    }
    Record *d;
    cudaMalloc(&d, padded * sizeof(Record));
    cudaMemcpy(d, h.data(), padded * sizeof(Record), cudaMemcpyHostToDevice);
    for (unsigned k = 2; k <= padded; k <<= 1)
        for (unsigned j = k >> 1; j > 0; j >>= 1)
            bitonicStep<<<padded / 128, 128>>>(d, j, k, ByKey());
    cudaMemcpy(h.data(), d, padded * sizeof(Record), cudaMemcpyDeviceToHost);
    h.resize(n);
    bool ok = is_sorted(h.begin(), h.end(), ByKey());
    cout << (ok ? "sorted " : "unsorted ") << h.back().key << h.back().grade << endl;
    cudaFree(d);
    return !ok;
}
