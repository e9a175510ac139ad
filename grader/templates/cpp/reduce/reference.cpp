// The correct sum on the CPU, with the values shared among the cores.

#include <grader_host.h>

std::vector<long long> runOnCpu(const grader::Case& input) {
    const std::vector<long long> values = input.array<long long>(0);
    long long total = 0;
#pragma omp parallel for reduction(+ : total)
    for (size_t i = 0; i < values.size(); i++) total += values[i];
    return {total};
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnCpu); }
