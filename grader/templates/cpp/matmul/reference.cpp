// The correct product on the CPU, with its rows shared among the cores.

#include <grader_host.h>

#include <cassert>

// A row of the product is a sum of B's rows, weighted by a row of A. In this order, memory is read straight through.
void multiplyRow(const float* aRow, const grader::Matrix<float>& b, float* cRow) {
    for (int k = 0; k < b.height; k++) {
        const float weight = aRow[k];
        const float* bRow = &b.values[size_t(k) * b.width];
#pragma omp simd
        for (int column = 0; column < b.width; column++) cRow[column] += weight * bRow[column];
    }
}

grader::Matrix<float> runOnCpu(const grader::Case& input) {
    const grader::Matrix<float> a = input.matrix<float>(0);
    const grader::Matrix<float> b = input.matrix<float>(1);
    assert(a.width == b.height && "A must have as many columns as B has rows");
    grader::Matrix<float> c{b.width, a.height, std::vector<float>(size_t(a.height) * b.width)};
#pragma omp parallel for
    for (int row = 0; row < c.height; row++) {
        multiplyRow(&a.values[size_t(row) * a.width], b, &c.values[size_t(row) * c.width]);
    }
    return c;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnCpu); }
