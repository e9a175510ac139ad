// expect: driver-error
// A launch between the two ends of a capture is not given the stream.
__global__ void nothing() {}
int main() {
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
#ifdef CORRECTED
    nothing<<<1, 1, 0, stream>>>();
#else
    nothing<<<1, 1>>>(); // <- here
#endif
    cudaStreamEndCapture(stream, &graph);
}
