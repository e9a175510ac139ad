// expect: race
// Two branches of a graph write one buffer.
__global__ void fill(int* out, int value) { out[threadIdx.x] = value; }
int main() {
    int* out;
    cudaMalloc(&out, 16 * sizeof(int));
    cudaStream_t stream, side;
    cudaEvent_t fork, join;
    cudaStreamCreate(&stream), cudaStreamCreate(&side), cudaEventCreate(&fork), cudaEventCreate(&join);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaEventRecord(fork, stream), cudaStreamWaitEvent(side, fork);
    fill<<<1, 8, 0, stream>>>(out, 1);
#ifdef CORRECTED
    fill<<<1, 8, 0, side>>>(out + 8, 2);
#else
    fill<<<1, 8, 0, side>>>(out + 4, 2);
#endif
    cudaEventRecord(join, side), cudaStreamWaitEvent(stream, join);
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&ready, graph, 0);
    cudaGraphLaunch(ready, stream); // <- here
    cudaFree(out);
}
