// expect: driver-error|host-misuse
// The timer records its start event twice and never its stop event, so no elapsed time can be read.
#include <iostream>
#include <vector>
using namespace std;
struct GpuTimer {
    cudaEvent_t start, stop;
    GpuTimer() { cudaEventCreate(&start); cudaEventCreate(&stop); }
    ~GpuTimer() { cudaEventDestroy(start); cudaEventDestroy(stop); }
    void Start() { cudaEventRecord(start, 0); }
#ifdef CORRECTED
    void Stop() { cudaEventRecord(stop, 0); }
#else
    void Stop() { cudaEventRecord(start, 0); } // <- here
#endif
    float Elapsed()
    {
        float ms = -1;
        cudaEventSynchronize(stop);
        cudaEventElapsedTime(&ms, start, stop); // <- here
        return ms;
    }
};

__global__ void cube(int *a) { a[threadIdx.x] = threadIdx.x * threadIdx.x * threadIdx.x; }

int main()
{
    int h[96], *d;
    cudaMalloc(&d, sizeof h);
    GpuTimer timer;
    timer.Start();
    cube<<<1, 96>>>(d);
    timer.Stop();
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    cout << h[95] << (timer.Elapsed() >= 0 ? " timed" : " not timed") << endl;
    cudaFree(d);
}
