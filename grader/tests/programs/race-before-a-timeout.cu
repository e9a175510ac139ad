// expect: race|timeout
// Block 0 races, and block 1 never ends. Both must be reported. Do not run this on a GPU.
__global__ void work(int *count, volatile int *flag) {
    if (blockIdx.x == 0) *count += 1; // <- here
    else while (*flag == 0) {}
}
int main() {
    int *count, *flag;
    cudaMalloc(&count, sizeof(int));
    cudaMalloc(&flag, sizeof(int));
    cudaMemset(count, 0, sizeof(int));
    cudaMemset(flag, 0, sizeof(int));
    work<<<2, 32>>>(count, flag);
    cudaDeviceSynchronize();
}
