// expect: driver-error|host-misuse
// The timer waits for its start event instead of its stop event before it asks for the elapsed time.
#include <cstdio>

struct GpuTimer {
    cudaEvent_t start, stop;
    GpuTimer() { cudaEventCreate(&start); cudaEventCreate(&stop); cudaEventRecord(start, 0); }
    ~GpuTimer() { cudaEventDestroy(start); cudaEventDestroy(stop); }
    bool finish(float *ms) {
        cudaEventRecord(stop, 0);
#ifdef CORRECTED
        cudaEventSynchronize(stop);
#else
        cudaEventSynchronize(start); // <- here
#endif
        return cudaEventElapsedTime(ms, start, stop) == cudaSuccess; // <- here
    }
};

__global__ void gray(unsigned *v) { unsigned i = blockIdx.x * blockDim.x + threadIdx.x; v[i] = i ^ (i >> 1); }

int main() {
    static unsigned h[4096];
    unsigned *d;
    cudaMalloc(&d, sizeof h);
    GpuTimer timer;
    gray<<<16, 256>>>(d);
    float ms;
    bool timed = timer.finish(&ms);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("timed %d, last %u\n", timed, h[4095]);
    cudaFree(d);
}
