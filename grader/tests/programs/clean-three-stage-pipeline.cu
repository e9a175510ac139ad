// expect: clean
// Upload, compute and download streams share two slots, and events order every reuse of a slot.
#include <iostream>
#include <vector>
using namespace std;
const int SLOTS = 2, CHUNKS = 7, LEN = 192;
const size_t BYTES = LEN * sizeof(int);

struct Slot {
    int *in, *out;
    cudaEvent_t uploaded, computed, downloaded;
};

__global__ void transformChunk(const int *in, int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = 3 * in[i] + 1;
}

int main()
{
    int *src, *dst;
    cudaMallocHost(&src, CHUNKS * BYTES);
    cudaMallocHost(&dst, CHUNKS * BYTES);
    cudaStream_t up, run, down;
    for (cudaStream_t *s : {&up, &run, &down}) cudaStreamCreateWithFlags(s, cudaStreamNonBlocking);
    Slot slots[SLOTS];
    for (Slot &s : slots) {
        cudaMalloc(&s.in, BYTES);
        cudaMalloc(&s.out, BYTES);
        for (cudaEvent_t *e : {&s.uploaded, &s.computed, &s.downloaded})
            cudaEventCreateWithFlags(e, cudaEventDisableTiming);
    }
    for (int c = 0; c < CHUNKS; c++) {
        Slot &s = slots[c % SLOTS];
        for (int i = c * LEN; i < (c + 1) * LEN; i++) src[i] = i;
        if (c >= SLOTS) cudaStreamWaitEvent(up, s.computed, 0);
        cudaMemcpyAsync(s.in, src + c * LEN, BYTES, cudaMemcpyHostToDevice, up);
        cudaEventRecord(s.uploaded, up);
        cudaStreamWaitEvent(run, s.uploaded, 0);
        if (c >= SLOTS) cudaStreamWaitEvent(run, s.downloaded, 0);
        transformChunk<<<LEN / 64, 64, 0, run>>>(s.in, s.out);
        cudaEventRecord(s.computed, run);
        cudaStreamWaitEvent(down, s.computed, 0);
        cudaMemcpyAsync(dst + c * LEN, s.out, BYTES, cudaMemcpyDeviceToHost, down);
        cudaEventRecord(s.downloaded, down);
    }
    cudaStreamSynchronize(down);
    long sum = 0;
    for (int i = 0; i < CHUNKS * LEN; i++) sum += dst[i];
    cout << sum << endl;
    for (Slot &s : slots) {
        cudaFree(s.in); cudaFree(s.out);
        for (cudaEvent_t e : {s.uploaded, s.computed, s.downloaded}) cudaEventDestroy(e);
    }
    for (cudaStream_t s : {up, run, down}) cudaStreamDestroy(s);
    cudaFreeHost(src); cudaFreeHost(dst);
}
