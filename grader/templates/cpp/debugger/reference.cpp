// The correct roots on the CPU, with the elements shared among the cores.

#include <grader_host.h>

#include <math.h>

std::vector<unsigned> runOnCpu(const grader::Case& input) {
    std::vector<unsigned> values = input.array<unsigned>(0);
    // A double is precise enough that no root of a 32-bit value is rounded up to the next integer.
#pragma omp parallel for
    for (size_t i = 0; i < values.size(); i++) values[i] = unsigned(sqrt(double(values[i])));
    return values;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnCpu); }
