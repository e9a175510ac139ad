// The correct transpose on the CPU, with the output's rows shared among the cores.

#include <grader_host.h>

#include <algorithm>
#include <cstring>

grader::Image runOnCpu(const grader::Case& input) {
    const grader::Image image = input.image();
    const size_t width = image.width, height = image.height;
    grader::Image mirrored{image.height, image.width, 3, std::vector<unsigned char>(image.bytes.size())};
    // This many of the output's rows are filled together, so that each cache line of the input is read once.
    const size_t band = 32;
#pragma omp parallel for
    for (size_t left = 0; left < width; left += band) {
        const size_t right = std::min(left + band, width);
        for (size_t y = 0; y < height; y++) {
            for (size_t x = left; x < right; x++) {
                memcpy(&mirrored.bytes[3 * (x * height + y)], &image.bytes[3 * (y * width + x)], 3);
            }
        }
    }
    return mirrored;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnCpu); }
