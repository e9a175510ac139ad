// The correct temperatures on the CPU, with each step's rows shared among the cores.

#include <grader_host.h>

grader::Matrix<float> runOnCpu(const grader::Case& input) {
    grader::Matrix<float> plate = input.matrix<float>(0);
    const int width = plate.width, height = plate.height, steps = input.integer("steps");
    std::vector<float>& now = plate.values;
    std::vector<float> next = now;
    for (int step = 0; step < steps; step++) {
#pragma omp parallel for
        for (int y = 1; y < height - 1; y++) {
            for (int x = 1; x < width - 1; x++) {
                const size_t i = size_t(y) * width + x;
                next[i] = now[i] + 0.2f * (now[i - 1] + now[i + 1] + now[i - width] + now[i + width] - 4 * now[i]);
            }
        }
        now.swap(next);
    }
    return plate;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnCpu); }
