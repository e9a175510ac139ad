// expect: race
// A stream uses what another has allocated, and does not wait for that.
#include <cstdio>
__global__ void fill(int* values) { values[threadIdx.x] = 7; }
int main() {
    int* values;
    cudaStream_t owner, user;
    cudaEvent_t allocated, used;
    cudaStreamCreate(&owner), cudaStreamCreate(&user), cudaEventCreate(&allocated), cudaEventCreate(&used);
    cudaMallocAsync(&values, 32 * sizeof(int), owner);
#ifdef CORRECTED
    cudaEventRecord(allocated, owner), cudaStreamWaitEvent(user, allocated);
#endif
    fill<<<1, 32, 0, user>>>(values); // <- here
    cudaFreeAsync(values, user);
    printf("%d\n", cudaDeviceSynchronize());
}
