// expect: clean
// Each kind of node, a dependency that points backwards, and three ways to change a graph.
#include <cstdio>
__global__ void scale(int* values, int factor) { values[threadIdx.x] = values[threadIdx.x] * factor + threadIdx.x; }
void show(void* values) { printf("%d %d\n", static_cast<int*>(values)[1], static_cast<int*>(values)[15]); }
int main() {
    int *values, *host, factor = 2;
    cudaMalloc(&values, 16 * sizeof(int)), cudaMallocHost(&host, 16 * sizeof(int));
    cudaGraph_t graph, inner;
    cudaGraphNode_t fill, launch, empty, copy, print, child, unused;
    cudaGraphCreate(&graph, 0), cudaGraphCreate(&inner, 0);
    void* arguments[] = {&values, &factor};
    cudaKernelNodeParams kernel = {};
    kernel.func = (void*)scale, kernel.gridDim = 1, kernel.blockDim = 16, kernel.kernelParams = arguments;
    cudaGraphAddKernelNode(&launch, graph, nullptr, 0, &kernel);
    factor = 10;
    cudaGraphAddKernelNode(&unused, inner, nullptr, 0, &kernel);
    cudaMemsetParams memset = {};
    memset.dst = values, memset.value = 300, memset.elementSize = 4, memset.width = 16, memset.height = 1;
    cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &memset);
    cudaGraphAddDependencies(graph, &fill, &launch, nullptr, 1);
    cudaGraphAddChildGraphNode(&child, graph, &launch, 1, inner);
    cudaGraphAddEmptyNode(&empty, graph, &child, 1);
    cudaGraphAddMemcpyNode1D(&copy, graph, &empty, 1, host, values, 16 * sizeof(int), cudaMemcpyDeviceToHost);
    cudaHostNodeParams callback = {show, host};
    cudaGraphAddHostNode(&print, graph, &copy, 1, &callback);

    cudaGraphExec_t ready;
    cudaGraphInstantiate(&ready, graph, 0);
    cudaGraphLaunch(ready, 0), cudaDeviceSynchronize();
    factor = 3;
    cudaGraphExecKernelNodeSetParams(ready, launch, &kernel);
    cudaGraphLaunch(ready, 0), cudaDeviceSynchronize();
    factor = 4;
    cudaGraphKernelNodeSetParams(launch, &kernel);
    cudaGraphExecUpdateResultInfo found;
    printf("%d\n", cudaGraphExecUpdate(ready, graph, &found));
    cudaGraphLaunch(ready, 0), cudaDeviceSynchronize();
    cudaGraphExecDestroy(ready), cudaGraphDestroy(graph), cudaGraphDestroy(inner);
    cudaFree(values), cudaFreeHost(host);
}
