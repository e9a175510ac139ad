// The correct blur on the CPU, with the rows shared among the cores.

#include <grader_host.h>

#include <algorithm>

void blurRow(const grader::Image& image, int y, int radius, unsigned char* row) {
    const int top = std::max(y - radius, 0), bottom = std::min(y + radius + 1, image.height);
    for (int x = 0; x < image.width; x++) {
        const int left = std::max(x - radius, 0), right = std::min(x + radius + 1, image.width);
        long long sum[3] = {0, 0, 0};
        for (int ny = top; ny < bottom; ny++) {
            for (int nx = left; nx < right; nx++) {
                for (int c = 0; c < 3; c++) sum[c] += image.bytes[(size_t(ny) * image.width + nx) * 3 + c];
            }
        }
        for (int c = 0; c < 3; c++) row[x * 3 + c] = sum[c] / ((bottom - top) * (right - left));
    }
}

grader::Image runOnCpu(const grader::Case& input) {
    grader::Image image = input.image();
    const int radius = input.integer("radius");
    std::vector<unsigned char> blurred(image.bytes.size());
#pragma omp parallel for
    for (int y = 0; y < image.height; y++) blurRow(image, y, radius, &blurred[size_t(y) * image.width * 3]);
    image.bytes.swap(blurred);
    return image;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnCpu); }
