// A 2D kernel steps between rows by the height of a tall image, not by its width.
#include <stdio.h>

__global__ void paint(unsigned char* img, int width, int height) {
  int Col = blockIdx.x * blockDim.x + threadIdx.x;
  int Row = blockIdx.y * blockDim.y + threadIdx.y;
  if (Col < width && Row < height) {
    img[Row * height + Col] = Row + Col; // expect: out-of-bounds
  }
}

int main() {
  unsigned char* img;
  cudaMalloc((void**)&img, 12 * 20);
  dim3 dimGrid(2, 3), dimBlock(8, 8);
  paint<<<dimGrid, dimBlock>>>(img, 12, 20);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  return 0;
}
