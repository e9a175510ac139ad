// expect: clean
// A breadth-first search claims vertices with atomicCAS and swaps two partly filled queues.
#include <iostream>
#include <vector>
using namespace std;
struct Graph { int *offsets, *targets; };

__global__ void expand(Graph g, const int *frontier, int size, int *next, int *nextSize, int *dist, int level)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= size) return;
    int u = frontier[i];
    for (int e = g.offsets[u]; e < g.offsets[u + 1]; e++) {
        int v = g.targets[e];
        if (atomicCAS(&dist[v], -1, level) == -1) next[atomicAdd(nextSize, 1)] = v;
    }
}

static int *upload(const vector<int> &v)
{
    int *d;
    cudaMalloc(&d, v.size() * sizeof(int));
    cudaMemcpy(d, v.data(), v.size() * sizeof(int), cudaMemcpyHostToDevice);
    return d;
}

int main()
{
    const int n = 600;
    vector<int> offsets(1, 0), targets, dist(n);
    for (int u = 0; u < n; u++) {
        targets.push_back((u + 1) % n);
        targets.push_back(u * 3 % n);
        offsets.push_back(targets.size());
    }
    Graph g = {upload(offsets), upload(targets)};
    int *cur, *nxt, *d_size, *d_dist, zero = 0, size = 1, level = 0;
    cudaMalloc(&cur, n * sizeof(int));
    cudaMalloc(&nxt, n * sizeof(int));
    cudaMalloc(&d_dist, n * sizeof(int));
    cudaMalloc(&d_size, sizeof(int));
    cudaMemset(d_dist, -1, n * sizeof(int));
    cudaMemcpy(d_dist, &zero, sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(cur, &zero, sizeof(int), cudaMemcpyHostToDevice);
    while (size > 0 && level < n) {
        cudaMemset(d_size, 0, sizeof(int));
        expand<<<(size + 31) / 32, 32>>>(g, cur, size, nxt, d_size, d_dist, ++level);
        cudaMemcpy(&size, d_size, sizeof(int), cudaMemcpyDeviceToHost);
        swap(cur, nxt);
    }
    cudaMemcpy(dist.data(), d_dist, n * sizeof(int), cudaMemcpyDeviceToHost);
    cout << level << " levels, last vertex at " << dist[n - 1] << endl;
    for (int *p : {cur, nxt, d_size, d_dist, g.offsets, g.targets}) cudaFree(p);
}
