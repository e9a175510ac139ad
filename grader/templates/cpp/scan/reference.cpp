// The correct prefix sum on the CPU. The cores sum parts, and then scan each from the sum of the parts before.

#include <grader_host.h>

#include <algorithm>

std::vector<unsigned int> runOnCpu(const grader::Case& input) {
    std::vector<unsigned int> values = input.array<unsigned int>(0);
    const size_t n = values.size(), each = 16384, parts = (n + each - 1) / each;

    // `carries[part]` becomes the sum of all values before that part.
    std::vector<unsigned int> carries(parts + 1);
#pragma omp parallel for
    for (size_t part = 0; part < parts; part++) {
        unsigned int total = 0;
        for (size_t i = part * each; i < std::min((part + 1) * each, n); i++) total += values[i];
        carries[part + 1] = total;
    }
    for (size_t part = 1; part < parts; part++) carries[part] += carries[part - 1];

#pragma omp parallel for
    for (size_t part = 0; part < parts; part++) {
        unsigned int sum = carries[part];
        for (size_t i = part * each; i < std::min((part + 1) * each, n); i++) {
            sum += values[i];
            values[i] = sum;
        }
    }
    return values;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnCpu); }
