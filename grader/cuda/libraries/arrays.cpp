// CUDA arrays, and memory and copies in three dimensions.
#include "arrays.h"

#include <mutex>
#include <set>

using namespace __grader;

namespace {

std::mutex lock;
std::set<cudaArray_const_t>& arrays() {
    static auto* all = new std::set<cudaArray_const_t>;
    return *all;
}

size_t at_least_one(size_t count) { return count ? count : 1; }

// One side of a copy, with its place and its extent in bytes.
struct Box {
    char* start;
    size_t pitch, rows;
};

cudaError_t box_in(Box& box, cudaArray_const_t array, cudaPos at, cudaExtent extent) {
    if (!is_array(array)) return REFUSE_CALL(cudaErrorInvalidResourceHandle, "no-handle", "cudaMallocArray");
    const auto [width, height, depth] = array->extent;
    const size_t pitch = width * texel_size(array->format);
    if (at.x + extent.width > pitch) return REFUSE_CALL(cudaErrorInvalidValue, "array-width", "", at.x + extent.width, pitch);
    if (at.y + extent.height > height) return REFUSE_CALL(cudaErrorInvalidValue, "array-height", "", at.y + extent.height, height);
    if (at.z + extent.depth > depth) return REFUSE_CALL(cudaErrorInvalidValue, "array-depth", "", at.z + extent.depth, depth);
    box = {array->data + (at.z * height + at.y) * pitch + at.x, pitch, height};
    return cudaSuccess;
}

cudaError_t copy(Box to, Box from, cudaExtent extent, cudaMemcpyKind kind, const cudaStream_t* stream) {
    for (size_t z = 0; z < extent.depth; z++, to.start += to.pitch * to.rows, from.start += from.pitch * from.rows) {
        const cudaError_t error = stream ? cudaMemcpy2DAsync(to.start, to.pitch, from.start, from.pitch, extent.width, extent.height, kind, *stream)
                                         : cudaMemcpy2D(to.start, to.pitch, from.start, from.pitch, extent.width, extent.height, kind);
        if (error) return error;
    }
    return cudaSuccess;
}

cudaError_t copy_rows(cudaArray_const_t array, bool is_target, cudaPos at, const void* memory, size_t pitch, cudaExtent extent, cudaMemcpyKind kind, const cudaStream_t* stream) {
    Box inside, outside = {static_cast<char*>(const_cast<void*>(memory)), pitch};
    return cudaError_t(box_in(inside, array, at, extent) ?: is_target ? copy(inside, outside, extent, kind, stream) : copy(outside, inside, extent, kind, stream));
}

// The bytes go on from one row to the next.
cudaError_t start_in(Box& box, cudaArray_const_t array, size_t x, size_t y) { return box_in(box, array, {x, y, 0}, {0, 1, 1}); }

// Where an array takes part, both places and the extent's width count its elements, and otherwise bytes.
cudaError_t copy_3d(const cudaMemcpy3DParms& it, const cudaStream_t* stream) {
    if (!it.srcArray == !it.srcPtr.ptr || !it.dstArray == !it.dstPtr.ptr) return REFUSE_CALL(cudaErrorInvalidValue, "array-or-pointer");
    const cudaArray_const_t array = it.srcArray ?: it.dstArray;
    const size_t element = is_array(array) ? texel_size(array->format) : 1;
    const cudaExtent extent = {it.extent.width * element, it.extent.height, it.extent.depth};
    auto side = [&](Box& box, cudaArray_const_t array, cudaPitchedPtr memory, cudaPos at) {
        if (array) return box_in(box, array, {at.x * element, at.y, at.z}, extent);
        box = {static_cast<char*>(memory.ptr) + (at.z * memory.ysize + at.y) * memory.pitch + at.x * element, memory.pitch, memory.ysize};
        const bool overlaps = extent.depth > 1 && at.y + extent.height > memory.ysize;
        return overlaps ? REFUSE_CALL(cudaErrorInvalidPitchValue, "slice-height", "", at.y + extent.height, memory.ysize) : cudaSuccess;
    };
    Box to, from;
    return cudaError_t(side(to, it.dstArray, it.dstPtr, it.dstPos) ?: side(from, it.srcArray, it.srcPtr, it.srcPos) ?: copy(to, from, extent, it.kind, stream));
}

}  // namespace

bool __grader::is_format(const cudaChannelFormatDesc& it) {
    const bool has_size = it.x == 32 || it.x == 16 || (it.x == 8 && it.f != cudaChannelFormatKindFloat);
    const bool has_one_two_or_four = (it.y == 0 || it.y == it.x) && it.z == it.w && (it.z == 0 || it.z == it.y);
    return has_size && has_one_two_or_four && it.f < cudaChannelFormatKindNone;
}

bool __grader::is_array(cudaArray_const_t array) { return std::lock_guard(lock), arrays().count(array); }

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) { return {x, y, z, w, kind}; }
cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) { return {width, height, depth}; }
cudaPos make_cudaPos(size_t x, size_t y, size_t z) { return {x, y, z}; }
cudaPitchedPtr make_cudaPitchedPtr(void* start, size_t pitch, size_t width, size_t height) { return {start, pitch, width, height}; }

cudaError_t cudaMalloc3DArray(cudaArray_t* result, const cudaChannelFormatDesc* format, cudaExtent extent, unsigned flags) {
    if (!is_format(*format)) return REFUSE_CALL(cudaErrorInvalidChannelDescriptor, "channels");
    cudaArray array = {nullptr, *format, {extent.width, at_least_one(extent.height), at_least_one(extent.depth)}, flags};
    if (cudaError_t error = cudaMalloc(&array.data, texel_size(*format) * array.extent.width * array.extent.height * array.extent.depth)) return error;
    save(result, new cudaArray(array));
    return std::lock_guard(lock), arrays().insert(*result), cudaSuccess;
}

cudaError_t cudaMallocArray(cudaArray_t* result, const cudaChannelFormatDesc* format, size_t width, size_t height, unsigned flags) {
    return cudaMalloc3DArray(result, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    if (array && !is_array(array)) return REFUSE_CALL(cudaErrorInvalidResourceHandle, "no-handle", "cudaMallocArray");
    return cudaFree(array ? array->data : nullptr);
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
    return is_array(array) ? (*format = array->format, cudaSuccess) : REFUSE_CALL(cudaErrorInvalidResourceHandle, "no-handle", "cudaMallocArray");
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* result, cudaExtent extent) {
    result->xsize = extent.width, result->ysize = extent.height;
    return cudaMallocPitch(&result->ptr, &result->pitch, extent.width, extent.height * extent.depth);
}

cudaError_t cudaMemset3D(cudaPitchedPtr memory, int byte, cudaExtent extent) {
    for (size_t z = 0; z < extent.depth; z++) {
        char* slice = static_cast<char*>(memory.ptr) + z * memory.ysize * memory.pitch;
        if (cudaError_t error = cudaMemset2D(slice, memory.pitch, byte, extent.width, extent.height)) return error;
    }
    return cudaSuccess;
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* it) { return copy_3d(*it, nullptr); }
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* it, cudaStream_t stream) { return copy_3d(*it, &stream); }

cudaError_t cudaMemcpyToArray(cudaArray_t array, size_t x, size_t y, const void* from, size_t size, cudaMemcpyKind kind) {
    Box box;
    return cudaError_t(start_in(box, array, x, y) ?: cudaMemcpy(box.start, from, size, kind));
}
cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t array, size_t x, size_t y, size_t size, cudaMemcpyKind kind) {
    Box box;
    return cudaError_t(start_in(box, array, x, y) ?: cudaMemcpy(to, box.start, size, kind));
}
cudaError_t cudaMemcpy2DToArray(cudaArray_t array, size_t x, size_t y, const void* from, size_t pitch, size_t width, size_t height, cudaMemcpyKind kind) {
    return copy_rows(array, true, {x, y, 0}, from, pitch, {width, height, 1}, kind, nullptr);
}
cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t array, size_t x, size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
    return copy_rows(array, false, {x, y, 0}, to, pitch, {width, height, 1}, kind, nullptr);
}
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t array, size_t x, size_t y, const void* from, size_t pitch, size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_rows(array, true, {x, y, 0}, from, pitch, {width, height, 1}, kind, &stream);
}
cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t array, size_t x, size_t y, size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_rows(array, false, {x, y, 0}, to, pitch, {width, height, 1}, kind, &stream);
}
