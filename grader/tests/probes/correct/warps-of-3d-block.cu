// A 3D grid of 3D blocks: indices, dimensions, and warps that are cut x first.
#include <cstdio>

__global__ void describe(int *where, int *leader) {
  int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  int b = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  int i = b * blockDim.x * blockDim.y * blockDim.z + t;
  int code = threadIdx.z * 100 + threadIdx.y * 10 + threadIdx.x;
  where[i] = (blockIdx.z * 100 + blockIdx.y * 10 + blockIdx.x) * 1000 + code;
  leader[i] = __shfl_sync(0xffffffff, code, 0) + 1000 * warpSize;
}

int main() {
  const int n = 12 * 96;
  static int where[n], leader[n];
  int *d;
  cudaMalloc(&d, 2 * sizeof where);
  describe<<<dim3(2, 3, 2), dim3(6, 4, 4)>>>(d, d + n);
  cudaMemcpy(where, d, sizeof where, cudaMemcpyDeviceToHost);
  cudaMemcpy(leader, d + n, sizeof leader, cudaMemcpyDeviceToHost);
  for (int i : {0, 33, 95, 500, n - 1}) printf("%d: %06d %d\n", i, where[i], leader[i]);
  return 0;
}
