// The correct rotation on the CPU, with the rows shared among the cores.

#include <grader_host.h>

#include <algorithm>
#include <array>
#include <cmath>

struct Neighbour {
    size_t index;
    double weight;
};

// The two pixels whose centres are on either side of a place. The picture is mirrored outside.
std::array<Neighbour, 2> nearest(double place, int length) {
    const int before = std::floor(place - 0.5), period = 2 * length;
    const double weight = place - 0.5 - before;
    const auto mirrored = [&](int index) -> size_t {
        index = (index % period + period) % period;
        return std::min(index, period - 1 - index);
    };
    return {{{mirrored(before), 1 - weight}, {mirrored(before + 1), weight}}};
}

grader::Image runOnCpu(const grader::Case& input) {
    const grader::Image image = input.image();
    grader::Image turned = image;
    const int width = image.width, height = image.height;
    const double radians = input.number("degrees") * M_PI / 180, c = std::cos(radians), s = std::sin(radians);
#pragma omp parallel for
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            const double dx = x + 0.5 - width / 2.0, dy = y + 0.5 - height / 2.0;
            const auto columns = nearest(width / 2.0 + c * dx + s * dy, width);
            const auto rows = nearest(height / 2.0 + c * dy - s * dx, height);
            for (int channel = 0; channel < 3; channel++) {
                double sum = 0;
                for (Neighbour row : rows) {
                    for (Neighbour column : columns) {
                        sum += row.weight * column.weight * image.bytes[3 * (row.index * width + column.index) + channel];
                    }
                }
                turned.bytes[3 * (size_t(y) * width + x) + channel] = sum + 0.5;
            }
        }
    }
    return turned;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnCpu); }
