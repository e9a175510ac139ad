// expect: race
// A stream frees memory, and does not wait for the other one's kernel.
#include <cstdio>
__global__ void fill(int* values) { values[threadIdx.x] = 7; }
int main() {
    int* values;
    cudaStream_t owner, user;
    cudaEvent_t allocated, used;
    cudaStreamCreate(&owner), cudaStreamCreate(&user), cudaEventCreate(&allocated), cudaEventCreate(&used);
    cudaMallocAsync(&values, 32 * sizeof(int), owner);
    cudaEventRecord(allocated, owner), cudaStreamWaitEvent(user, allocated);
    fill<<<1, 32, 0, user>>>(values);
#ifdef CORRECTED
    cudaEventRecord(used, user), cudaStreamWaitEvent(owner, used);
#endif
    cudaFreeAsync(values, owner); // <- here
    printf("%d\n", cudaDeviceSynchronize());
}
