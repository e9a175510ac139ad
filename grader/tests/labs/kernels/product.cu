__global__ void product(float* result, float* left, float* right, int rows, int inner, int columns) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= columns || y >= rows) return;
    float sum = 0;
    for (int k = 0; k < inner; k++) sum += left[y * inner + k] * right[k * columns + x];
    result[y * columns + x] = sum;
}
