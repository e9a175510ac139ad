// The radix sort under Thrust and CUB. Kernels have read the keys, and will move the values.
#include "library.h"

#include <algorithm>

namespace __grader {

void sort_indices(const unsigned long long* keys, unsigned* order, size_t count, cudaStream_t stream) {
    if (is_captured(stream)) return unsupported(Feature::CapturedLibrary);
    std::vector<unsigned long long> copied(count);
    if (cudaMemcpyAsync(copied.data(), keys, count * sizeof *keys, cudaMemcpyDeviceToHost, stream)) return;
    std::vector<std::pair<unsigned long long, unsigned>> pairs(count);
    for (size_t index = 0; index < count; index++) pairs[index] = {copied[index], index};
    std::sort(pairs.begin(), pairs.end());
    std::vector<unsigned> indices(count);
    for (size_t index = 0; index < count; index++) indices[index] = pairs[index].second;
    cudaMemcpyAsync(order, indices.data(), count * sizeof *order, cudaMemcpyHostToDevice, stream);
}

}  // namespace __grader
