// Launches a tiny kernel 5,000 times. Without its barrier, it has a race.
__global__ void rotate(int* ring) {
    const int next = ring[(threadIdx.x + 1) % blockDim.x];
    __syncthreads();
    ring[threadIdx.x] = next + 1;
}

int main() {
    int* ring;
    cudaMalloc(&ring, 4 * sizeof(int));
    cudaMemset(ring, 0, 4 * sizeof(int));
    for (int turn = 0; turn < 5000; turn++) rotate<<<1, 4>>>(ring);
    cudaFree(ring);
}
