// expect: clean
// A graph with two branches and memory of its own is captured once and launched three times.
#include <cstdio>
#include <initializer_list>

__global__ void add(int* to, const int* from, int times) { to[threadIdx.x] += times * from[threadIdx.x]; }

void count(void* calls) { ++*static_cast<int*>(calls); }

int main() {
    int *total, *left, *right, *pinned, calls = 0;
    const size_t bytes = 8 * sizeof(int);
    cudaMalloc(&total, bytes), cudaMalloc(&left, bytes), cudaMallocHost(&pinned, bytes);
    for (int i = 0; i < 8; i++) pinned[i] = i;
    cudaStream_t stream, side;
    cudaEvent_t fork, join;
    cudaStreamCreate(&stream), cudaStreamCreate(&side), cudaEventCreate(&fork), cudaEventCreate(&join);

    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMemcpyAsync(total, pinned, bytes, cudaMemcpyHostToDevice, stream);
    cudaEventRecord(fork, stream), cudaStreamWaitEvent(side, fork);
    cudaMemsetAsync(left, 0, bytes, side);
    add<<<1, 8, 0, side>>>(left, total, 2);
    cudaMallocAsync(&right, bytes, stream);
    cudaMemsetAsync(right, 0, bytes, stream);
    add<<<1, 8, 0, stream>>>(right, total, 3);
    cudaEventRecord(join, side), cudaStreamWaitEvent(stream, join);
    for (int* part : {left, right}) add<<<1, 8, 0, stream>>>(total, part, 1);
    cudaFreeAsync(right, stream);
    cudaMemcpyAsync(pinned, total, bytes, cudaMemcpyDeviceToHost, stream);
    cudaLaunchHostFunc(stream, count, &calls);
    cudaGraph_t graph;
    cudaStreamEndCapture(stream, &graph);
    printf("%d %d\n", pinned[7], calls);

    cudaGraphExec_t ready;
    cudaGraphInstantiate(&ready, graph, 0);
    for (int round = 0; round < 3; round++) cudaGraphLaunch(ready, stream);
    cudaStreamSynchronize(stream);
    printf("%d %d %s\n", pinned[7], calls, cudaGetErrorName(cudaGetLastError()));
    cudaGraphExecDestroy(ready), cudaGraphDestroy(graph);
    cudaFree(total), cudaFree(left), cudaFreeHost(pinned);
}
