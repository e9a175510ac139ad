// Times one launch of the kernel that is included before this: the blur with GPUBLUR, else the reduction.
#include <chrono>
#include <vector>

int main(int, char** words) {
#ifdef GPUBLUR
    using Value = unsigned char;
    const int width = atoi(words[1]), height = atoi(words[2]), threads = width * height, values = 3 * threads;
    const Value given = 7, wanted = 7;
#else
    using Value = int;
    const int threads = atoi(words[1]), values = threads;
    const Value given = 1, wanted = 256;
#endif
    Value *in, *out, first;
    cudaMalloc(&in, values * sizeof(Value));
    cudaMalloc(&out, values * sizeof(Value));
    cudaMemcpy(in, std::vector<Value>(values, given).data(), values * sizeof(Value), cudaMemcpyHostToDevice);

    const auto began = std::chrono::steady_clock::now();
#ifdef GPUBLUR
    gpuBlur<<<threads / 256, 256>>>(in, out, width, height, atoi(words[3]));
#else
    reduce<<<threads / 256, 256>>>(in, out);
#endif
    cudaDeviceSynchronize();
    printf("seconds %g\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());

    cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
    return first != wanted;
}
