// The correct square roots on the CPU, with the numbers shared among the cores.

#include <grader_host.h>

#include <cmath>

std::vector<unsigned> runOnCpu(const grader::Case& input) {
    std::vector<unsigned> values = input.array<unsigned>(0);
    // A double has enough digits for this to be exact.
#pragma omp parallel for
    for (size_t i = 0; i < values.size(); i++) values[i] = std::sqrt(double(values[i]));
    return values;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnCpu); }
