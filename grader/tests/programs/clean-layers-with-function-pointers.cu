// expect: clean
// A small network picks activations from device function pointers, and a host loop drives two batches.
#include <iostream>
#include <vector>
using namespace std;
#include <chrono>
typedef float (*Activation)(float);
__device__ float relu(float x) { return fmaxf(x, 0.0f); }
__device__ float identity(float x) { return x; }
__device__ Activation d_activations[2] = {relu, identity};

const int WIDTH = 16, BATCH = 8, PARTS = 2;
__constant__ float c_bias[2][WIDTH];

__global__ void dense(const float *x, const float *w, float *y, int layer, Activation f)
{
    __shared__ float input[WIDTH];
    int j = threadIdx.x;
    input[j] = x[blockIdx.x * WIDTH + j];
    __syncthreads();
    float sum = c_bias[layer][j];
    for (int k = 0; k < WIDTH; k++) sum = fmaf(w[j * WIDTH + k], input[k], sum);
    y[blockIdx.x * WIDTH + j] = f(sum);
}

int main()
{
    Activation f[2];
    cudaMemcpyFromSymbol(f, d_activations, sizeof f);
    for (int layer = 0; layer < 2; layer++) {
        vector<float> bias(WIDTH, layer + 0.5f);
        cudaMemcpyToSymbol(c_bias, bias.data(), WIDTH * sizeof(float), layer * WIDTH * sizeof(float));
    }
    vector<float> w(WIDTH * WIDTH), x(PARTS * BATCH * WIDTH);
    for (size_t i = 0; i < w.size(); i++) w[i] = int(i % 5) - 2;
    for (size_t i = 0; i < x.size(); i++) x[i] = i % 7;
    float *d_w, *d_x;
    cudaMalloc(&d_w, w.size() * sizeof(float));
    cudaMalloc(&d_x, x.size() * sizeof(float));
    cudaMemcpy(d_w, w.data(), w.size() * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d_x, x.data(), x.size() * sizeof(float), cudaMemcpyHostToDevice);
    auto start = chrono::steady_clock::now();
#pragma omp parallel for
    for (int part = 0; part < PARTS; part++) {
        float *mine = d_x + part * BATCH * WIDTH;
        for (int layer = 0; layer < 2; layer++)
            dense<<<BATCH, WIDTH, 0, cudaStreamPerThread>>>(mine, d_w, mine, layer, f[layer]);
        cudaStreamSynchronize(cudaStreamPerThread);
    }
    bool timed = chrono::steady_clock::now() >= start;
    cudaMemcpy(x.data(), d_x, x.size() * sizeof(float), cudaMemcpyDeviceToHost);
    cout << x.front() << " " << x.back() << endl;
    cudaFree(d_w); cudaFree(d_x);
    return !timed;
}
