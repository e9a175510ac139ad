// Multiplies two square matrices in one of three ways. Built as C++ it runs the same loops without CUDA.
// PLAIN: a sum for each thread. TILED: through shared memory. COURSE: summed in global memory, and checked by the host.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int TILE = 16;

#ifdef __CUDACC__
__global__ void multiply(const int* a, const int* b, int* c, int n) {
    const int column = blockIdx.x * TILE + threadIdx.x, row = blockIdx.y * TILE + threadIdx.y;
#if defined(COURSE)
    c[row * n + column] = 0;
    for (int k = 0; k < n; k++) c[row * n + column] += a[row * n + k] * b[k * n + column];
#elif defined(TILED)
    __shared__ int left[TILE][TILE], right[TILE][TILE];
    const int x = threadIdx.x, y = threadIdx.y;
    int sum = 0;
    for (int first = 0; first < n; first += TILE) {
        left[y][x] = a[row * n + first + x];
        right[y][x] = b[(first + y) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
#else
    int sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
#endif
}

void product(const int* a, const int* b, int* c, int n) {
    const size_t bytes = sizeof(int) * n * n;
    int* on_device[3];
    for (int*& matrix : on_device) cudaMalloc(&matrix, bytes);
    cudaMemcpy(on_device[0], a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(on_device[1], b, bytes, cudaMemcpyHostToDevice);
    multiply<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(on_device[0], on_device[1], on_device[2], n);
    cudaMemcpy(c, on_device[2], bytes, cudaMemcpyDeviceToHost);
    for (int* matrix : on_device) cudaFree(matrix);
}
#elif defined(TILED)
void product(const int* a, const int* b, int* c, int n) {
    int left[TILE][TILE], right[TILE][TILE];
    for (int top = 0; top < n; top += TILE)
        for (int side = 0; side < n; side += TILE)
            for (int first = 0; first < n; first += TILE) {
                for (int y = 0; y < TILE; y++)
                    for (int x = 0; x < TILE; x++) {
                        left[y][x] = a[(top + y) * n + first + x];
                        right[y][x] = b[(first + y) * n + side + x];
                    }
                for (int y = 0; y < TILE; y++)
                    for (int x = 0; x < TILE; x++)
                        for (int k = 0; k < TILE; k++) c[(top + y) * n + side + x] += left[y][k] * right[k][x];
            }
}
#else
void product(const int* a, const int* b, int* c, int n) {
    for (int row = 0; row < n; row++)
        for (int column = 0; column < n; column++) {
#ifdef COURSE
            for (int k = 0; k < n; k++) c[row * n + column] += a[row * n + k] * b[k * n + column];
#else
            int sum = 0;
            for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
            c[row * n + column] = sum;
#endif
        }
}
#endif

int main(int, char** words) {
    const int n = atoi(words[1]);
    std::vector<int> a(n * n), b(n * n), c(n * n);
    for (int i = 0; i < n * n; i++) a[i] = i % 5, b[i] = i % 3;
#ifdef COURSE
    const int first_checked = 0;
#else
    const int first_checked = n - 1;
#endif

    const auto began = std::chrono::steady_clock::now();
    product(a.data(), b.data(), c.data(), n);
    for (int row = first_checked; row < n; row++)
        for (int column = 0; column < n; column++) {
            int sum = 0;
            for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
            if (sum != c[row * n + column]) return 1;
        }
    printf("seconds %g\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
}
