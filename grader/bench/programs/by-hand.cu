// tp0 as a whole program, at the level that is given. It reads and writes no picture, which only flatters it.
#include <cstdlib>
#include <vector>

extern "C" __global__ void gpuBlur(const unsigned char* in, unsigned char* out, int width, int height, int radius);

int main(int, char** words) {
    const int width = 451, height = 300, size = 3 * width * height;
    std::vector<unsigned char> picture(size, 7);
    unsigned char *in, *out;
    cudaMalloc(&in, size);
    cudaMalloc(&out, size);
    cudaMemcpy(out, picture.data(), size, cudaMemcpyHostToDevice);
    for (int pass = 0; pass < atoi(words[1]); pass++) {
        cudaMemcpy(in, out, size, cudaMemcpyDeviceToDevice);
        gpuBlur<<<(width * height + 255) / 256, 256>>>(in, out, width, height, 2);
    }
    cudaMemcpy(picture.data(), out, size, cudaMemcpyDeviceToHost);
    return cudaGetLastError() != cudaSuccess || picture[0] != 7;
}
