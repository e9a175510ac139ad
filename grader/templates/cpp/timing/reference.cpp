// The correct hashes on the CPU, with the numbers shared among the cores.

#include <grader_host.h>

#include <algorithm>

std::vector<unsigned> runOnCpu(const grader::Case& input) {
    std::vector<unsigned> values = input.array<unsigned>(0);
    const int rounds = input.integer("rounds");
    // A few values at a time stay in the cache, and go through the vector units together.
    const size_t batch = 256;
#pragma omp parallel for
    for (size_t first = 0; first < values.size(); first += batch) {
        const size_t end = std::min(first + batch, values.size());
        for (int round = 0; round < rounds; round++) {
#pragma omp simd
            for (size_t i = first; i < end; i++) values[i] = (values[i] ^ values[i] >> 15) * 1664525u + 1013904223u;
        }
    }
    return values;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnCpu); }
