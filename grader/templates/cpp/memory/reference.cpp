// The correct calibration on the CPU, with the rows shared among the cores.

#include <grader_host.h>

grader::Matrix<int> runOnCpu(const grader::Case& input) {
    grader::Matrix<int> frame = input.matrix<int>(0);
    const std::vector<int> gains = input.array<int>(1), offsets = input.array<int>(2);
#pragma omp parallel for
    for (int y = 0; y < frame.height; y++) {
        int* row = &frame.values[size_t(y) * frame.width];
        for (int x = 0; x < frame.width; x++) row[x] = row[x] * gains[x] + offsets[y];
    }
    return frame;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnCpu); }
