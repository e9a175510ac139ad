// Times fast-blur's steps, its solution, NPP's box filter and a copy, on 8K noise. Each line has a name, the radius
// and the median in seconds. It fails unless every blur of ours gives the naive kernel's bytes.
#include <npp.h>

#include <algorithm>
#include <cstdio>
#include <random>
#include <vector>

#define gpuBlur naive
namespace step1 {
#include "steps/1-naive/kernel.cu"
}
#undef gpuBlur
#define gpuBlur reuse
namespace step2 {
#include "steps/2-tiled/kernel.cu"
}
#undef gpuBlur
#define gpuBlur separable
namespace step3 {
#include "steps/3-separable/kernel.cu"
}
#undef gpuBlur
#define gpuBlur sliding
namespace step4 {
#include "steps/4-sliding/kernel.cu"
}
#undef gpuBlur
#include "kernel.cu"

constexpr int WIDTH = 7680, HEIGHT = 4320, SIZE = 3 * WIDTH * HEIGHT;

static void require(bool holds, const char* name) {
    const cudaError_t error = cudaGetLastError();
    if (holds && error == cudaSuccess) return;
    fprintf(stderr, "%s fails (%s)\n", name, cudaGetErrorString(error));
    exit(1);
}

template <class Work> static void measure(const char* name, int radius, Work work) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start), cudaEventCreate(&stop);
    std::vector<float> times(21);
    for (int warm_up = 0; warm_up < 3; warm_up++) work();
    for (float& milliseconds : times) {
        cudaEventRecord(start), work(), cudaEventRecord(stop);
        cudaEventSynchronize(stop), cudaEventElapsedTime(&milliseconds, start, stop);
    }
    require(true, name);
    std::sort(times.begin(), times.end());
    printf("%s %d %g\n", name, radius, times[times.size() / 2] / 1000);
}

static NppStreamContext npp_context() {
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    NppStreamContext context = {};
    context.nMultiProcessorCount = device.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
    context.nSharedMemPerBlock = device.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = device.major;
    context.nCudaDevAttrComputeCapabilityMinor = device.minor;
    return context;
}

int main() {
    std::vector<unsigned char> picture(SIZE), expected;
    std::generate(picture.begin(), picture.end(), std::minstd_rand(1));
    unsigned char *in, *out;
    cudaMalloc(&in, SIZE), cudaMalloc(&out, SIZE);
    cudaMemcpy(in, picture.data(), SIZE, cudaMemcpyHostToDevice);
    const NppStreamContext context = npp_context();

    for (int radius : {2, 10}) {
        expected.clear();
        const auto ours = [&](const char* name, auto kernel, dim3 block, dim3 covered) {
            const dim3 grid((WIDTH + covered.x - 1) / covered.x, (HEIGHT + covered.y - 1) / covered.y);
            cudaMemset(out, 0, SIZE);
            measure(name, radius, [&] { kernel<<<grid, block>>>(in, out, WIDTH, HEIGHT, radius); });
            cudaMemcpy(picture.data(), out, SIZE, cudaMemcpyDeviceToHost);
            if (expected.empty()) expected = picture;
            require(picture == expected, name);
        };
        ours("naive", step1::naive, {32, 8}, {32, 8});
        ours("reuse", step2::reuse, {step2::WIDE, step2::HIGH}, {step2::WIDE, step2::HIGH});
        ours("separable", step3::separable, step3::THREADS, dim3(step3::THREADS - 2 * radius, step3::ROWS));
        ours("sliding", step4::sliding, step4::THREADS, dim3(step4::THREADS - 2 * radius, step4::ROWS));
        ours("solution", gpuBlur, THREADS, dim3(THREADS - 2 * radius, ROWS));

        const NppiSize size = {WIDTH, HEIGHT}, window = {2 * radius + 1, 2 * radius + 1};
        NppStatus status = NPP_SUCCESS;
        measure("npp", radius, [&] {
            status = nppiFilterBoxBorder_8u_C3R_Ctx(in, 3 * WIDTH, size, {0, 0}, out, 3 * WIDTH, size, window,
                                                    {radius, radius}, NPP_BORDER_REPLICATE, context);
        });
        require(status == NPP_SUCCESS, "NPP");
        measure("copy", radius, [&] { cudaMemcpyAsync(out, in, SIZE, cudaMemcpyDeviceToDevice); });
    }
}
