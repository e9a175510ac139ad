// expect: clean
// The host and the device take turns on a managed k-means model, with a wait between the turns.
#include <iostream>
#include <vector>
using namespace std;
#include <climits>
const int K = 3, N = 300;

struct Managed {
    void *operator new(size_t bytes)
    {
        void *p;
        cudaMallocManaged(&p, bytes);
        return p;
    }
    void operator delete(void *p) { cudaFree(p); }
};

struct Model : Managed {
    int2 points[N], centre[K], sum[K];
    int members[K], label[N], moved;
};

__global__ void assign(Model *m)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    int2 p = m->points[i];
    int best, bestDist = INT_MAX;
    for (int k = 0; k < K; k++) {
        int dx = p.x - m->centre[k].x, dy = p.y - m->centre[k].y;
        if (dx * dx + dy * dy < bestDist) { bestDist = dx * dx + dy * dy; best = k; }
    }
    if (m->label[i] != best) { m->label[i] = best; atomicOr(&m->moved, 1); }
    atomicAdd(&m->sum[best].x, p.x);
    atomicAdd(&m->sum[best].y, p.y);
    atomicAdd(&m->members[best], 1);
}

int main()
{
    Model *m = new Model;
    for (int i = 0; i < N; i++) {
        m->points[i] = make_int2(i % 3 * 100 + i % 11, i % 3 * 40 + i % 7);
        m->label[i] = -1;
    }
    for (int k = 0; k < K; k++) m->centre[k] = make_int2(70 * k, 10);
    int rounds = 0;
    do {
        m->moved = 0;
        for (int k = 0; k < K; k++) { m->sum[k] = make_int2(0, 0); m->members[k] = 0; }
        assign<<<(N + 127) / 128, 128>>>(m);
        cudaDeviceSynchronize();
        for (int k = 0; k < K; k++)
            if (int c = m->members[k]) m->centre[k] = make_int2(m->sum[k].x / c, m->sum[k].y / c);
    } while (m->moved && ++rounds < 20);
    for (int k = 0; k < K; k++) cout << m->centre[k].x << "," << m->centre[k].y << endl;
    delete m;
}
