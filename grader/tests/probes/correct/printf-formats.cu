// Device printf: formats, its argument count as result, and turns taken by launch.
#include <stdio.h>

__global__ void formats(int n) {
    const char *word = n > 0 ? "warp" : "block";
    printf("[%5d] [%-5d] [%05d] [%+d] [%u]\n", n, n, n, n, -n);
    printf("[%x] [%#X] [%o] [%c] [%s] [%8s] [%%]\n", n, n, n, 'A' + 2, word, word);
    printf("[%ld] [%llu] [%hd]\n", -1l, ~0ull, (short)-7);
    int count = printf("[%f] [%8.2f] [%e] [%g]\n", 1.5f, -2.25, 1024.0, 0.125f);
    printf("returned %d\n", count);
}

__global__ void hello(int block) {
    if (blockIdx.x == block && threadIdx.x == 3) printf("Hello from block %d, thread %d\n", blockIdx.x, threadIdx.x);
}

int main() {
    printf("before\n");
    formats<<<1, 1>>>(42);
    cudaDeviceSynchronize();
    for (int b = 1; b >= 0; b--) {
        hello<<<2, 4>>>(b);
        cudaDeviceSynchronize();
    }
    printf("after\n");
    return 0;
}
