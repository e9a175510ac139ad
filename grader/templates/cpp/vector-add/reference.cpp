// The correct sum on the CPU, with the elements shared among the cores.

#include <grader_host.h>

std::vector<float> runOnCpu(const grader::Case& input) {
    const std::vector<float> a = input.array<float>(0);
    const std::vector<float> b = input.array<float>(1);
    std::vector<float> c(a.size());
#pragma omp parallel for
    for (size_t i = 0; i < c.size(); i++) c[i] = a[i] + b[i];
    return c;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnCpu); }
