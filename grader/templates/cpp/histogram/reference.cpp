// The correct histogram on the CPU. Each core has private bins, just as each block has on the GPU.

#include <grader_host.h>

std::vector<unsigned> runOnCpu(const grader::Case& input) {
    const grader::Image image = input.image();
    std::vector<unsigned> bins(256);
#pragma omp parallel
    {
        unsigned mine[256] = {};
#pragma omp for
        for (size_t i = 0; i < image.bytes.size(); i++) mine[image.bytes[i]]++;
#pragma omp critical
        for (int bin = 0; bin < 256; bin++) bins[bin] += mine[bin];
    }
    return bins;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnCpu); }
