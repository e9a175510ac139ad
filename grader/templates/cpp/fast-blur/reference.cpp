// The correct blur on the CPU, with the rows shared among the cores. It is no straw man: its sums slide too.

#include <grader_host.h>

#include <algorithm>

// How many of the places within `radius` of `at` are inside the image.
int inside(int at, int radius, int size) { return std::min(at + radius, size - 1) - std::max(at - radius, 0) + 1; }

// Fills a row of the output from the sums of its columns, each of which holds `rows` pixels.
void blurRow(const int* columns, int width, int radius, int rows, unsigned char* out) {
    int sum[3] = {0, 0, 0};
    for (int x = 0; x < std::min(radius, width); x++) {
        for (int c = 0; c < 3; c++) sum[c] += columns[3 * x + c];
    }
    for (int x = 0; x < width; x++) {
        const int count = rows * inside(x, radius, width);
        for (int c = 0; c < 3; c++) {
            if (x + radius < width) sum[c] += columns[3 * (x + radius) + c];
            out[3 * x + c] = sum[c] / count;
            if (x >= radius) sum[c] -= columns[3 * (x - radius) + c];
        }
    }
}

// Fills the output's rows from `top` to just before `bottom`.
void blurBand(const grader::Image& image, int radius, int top, int bottom, unsigned char* out) {
    const size_t pitch = size_t(image.width) * 3;
    std::vector<int> columns(pitch);
    const auto addRow = [&](int y, int sign) {
        if (y < 0 || y >= image.height) return;
        const unsigned char* row = &image.bytes[y * pitch];
#pragma omp simd
        for (size_t i = 0; i < pitch; i++) columns[i] += sign * row[i];
    };
    for (int y = top - radius; y < top + radius; y++) addRow(y, 1);
    for (int y = top; y < bottom; y++) {
        addRow(y + radius, 1);
        blurRow(columns.data(), image.width, radius, inside(y, radius, image.height), out + y * pitch);
        addRow(y - radius, -1);
    }
}

grader::Image runOnCpu(const grader::Case& input) {
    grader::Image image = input.image();
    const int radius = input.integer("radius");
    const int band = 32;
    std::vector<unsigned char> blurred(image.bytes.size());
#pragma omp parallel for
    for (int top = 0; top < image.height; top += band) {
        blurBand(image, radius, top, std::min(top + band, image.height), blurred.data());
    }
    image.bytes.swap(blurred);
    return image;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnCpu); }
