// Runs the kernel that its argument names, once. The grader's counts for each are held to Nsight Compute's.
#include <cstdio>
#include <cstring>

constexpr int TILE = 32, HIGH = 8;

// A row for each warp, so the loads are coalesced and the stores are not.
__global__ void naive(const float* in, float* out, int width, int height) {
    const int x = blockIdx.x * TILE + threadIdx.x;
    for (int y = blockIdx.y * TILE + threadIdx.y; y < min((blockIdx.y + 1) * TILE, height); y += HIGH) {
        if (x < width) out[x * height + y] = in[y * width + x];
    }
}

// The other way round.
__global__ void gathering(const float* in, float* out, int width, int height) {
    const int y = blockIdx.y * TILE + threadIdx.x;
    for (int x = blockIdx.x * TILE + threadIdx.y; x < min((blockIdx.x + 1) * TILE, width); x += HIGH) {
        if (y < height) out[x * height + y] = in[y * width + x];
    }
}

template <class T, int PADDING, bool TURNED> __global__ void tiled(const T* in, T* out, int width, int height) {
    __shared__ T tile[TILE][TILE + PADDING];
    const int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int row = threadIdx.y; row < TILE; row += HIGH) {
        const int x = left + threadIdx.x, y = top + row;
        if (x < width && y < height) tile[row][threadIdx.x] = in[y * width + x];
    }
    __syncthreads();
    for (int turn = threadIdx.y; turn < TILE; turn += HIGH) {
        const int column = TURNED ? turn : threadIdx.x, row = TURNED ? threadIdx.x : turn;
        const int x = left + column, y = top + row;
        if (x < width && y < height) out[x * height + y] = tile[row][column];
    }
}

// Lanes skip different turns of the loop, and must meet again after each.
__global__ void skipping(const float* in, float* out, int width, int height) {
    const int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    float sum = 0;
    for (int row = 0; row < height; row++) {
        if ((row + x) % 3 == 0) continue;
        sum += in[row * width + x];
    }
    out[y * width + x] = sum;
}

template <class T> void run(void (*kernel)(const T*, T*, int, int), int width, int height) {
    T *in, *out;
    cudaMalloc(&in, width * height * sizeof(T));
    cudaMalloc(&out, width * height * sizeof(T));
    cudaMemset(in, 0, width * height * sizeof(T));
    kernel<<<dim3((width + TILE - 1) / TILE, (height + TILE - 1) / TILE), dim3(TILE, HIGH)>>>(in, out, width, height);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

int main(int, char** arguments) {
    const auto is = [&](const char* name) { return strcmp(arguments[1], name) == 0; };
    if (is("naive")) run(naive, 256, 128);
    else if (is("gathering")) run(gathering, 256, 128);
    else if (is("tiled-unturned")) run(tiled<float, 1, false>, 256, 128);
    else if (is("tiled")) run(tiled<float, 0, true>, 256, 128);
    else if (is("padded")) run(tiled<float, 1, true>, 256, 128);
    else if (is("padded-by-2")) run(tiled<float, 2, true>, 256, 128);
    else if (is("tiled-ragged")) run(tiled<float, 0, true>, 451, 300);
    else if (is("padded-ragged")) run(tiled<float, 1, true>, 451, 300);
    else if (is("tiled-bytes")) run(tiled<unsigned char, 0, true>, 256, 128);
    else if (is("tiled-uchar3")) run(tiled<uchar3, 0, true>, 256, 128);
    else if (is("tiled-double")) run(tiled<double, 0, true>, 256, 128);
    else if (is("padded-double")) run(tiled<double, 1, true>, 256, 128);
    else if (is("tiled-float4")) run(tiled<float4, 0, true>, 256, 128);
    else if (is("padded-float4")) run(tiled<float4, 1, true>, 256, 128);
    else if (is("skipping")) run(skipping, 64, 32);
    else return 1;
}
