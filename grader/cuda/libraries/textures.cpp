// Texture and surface objects. A handle is a number in the device's table, and each texel that counts is an access.
#include <math.h>

#include <algorithm>

#include "arrays.h"
#include "grader/textures.h"

using namespace __grader;

namespace __grader {
float half_value(unsigned short bits, int fraction);
}

// The device's textures.rs has the same type, and the same size for the table.
struct Texture {
    char* data;
    cudaChannelFormatDesc format;
    long extent[3];
    size_t pitch;
    cudaTextureDesc reading;
};

constexpr size_t MOST = 1 << 16;
static_assert(sizeof(Texture) == 136);

#pragma GCC visibility push(default)
extern "C" {
extern const Texture graderTextures[MOST];
int graderAddTexture(unsigned long long* handle, const Texture*);
int cuTexObjectDestroy(unsigned long long handle);
}
#pragma GCC visibility pop

namespace {

// What a handle leads to that was never made, or has been destroyed.
const Texture NONE = {nullptr, {32, 0, 0, 0, cudaChannelFormatKindFloat}, {1, 1, 1}};

const Texture& texture_of(unsigned long long handle) { return handle - 1 < MOST && graderTextures[handle - 1].data ? graderTextures[handle - 1] : NONE; }

unsigned bits_of(float value) { return __builtin_bit_cast(unsigned, value); }

// Only normalised coordinates wrap and mirror.
bool clamps(const Texture& it, int axis) {
    const cudaTextureAddressMode mode = it.reading.addressMode[axis];
    return mode == cudaAddressModeClamp || (mode != cudaAddressModeBorder && !it.reading.normalizedCoords);
}

// The place of a texel on one axis, or -1 for the border. One that clamps has been clamped.
long addressed(const Texture& it, int axis, long place) {
    const long size = it.extent[axis], in_two = (place % (2 * size) + 2 * size) % (2 * size);
    const cudaTextureAddressMode mode = it.reading.addressMode[axis];
    if (mode == cudaAddressModeBorder) return place >= 0 && place < size ? place : -1;
    return mode == cudaAddressModeWrap || in_two < size ? in_two % size : 2 * size - 1 - in_two;
}

bool gives_floats(const Texture& it) { return it.format.f == cudaChannelFormatKindFloat || it.reading.readMode == cudaReadModeNormalizedFloat; }

unsigned word_of(const Texture& it, const char* channel) {
    const int bits = it.format.x, is_signed = it.format.f == cudaChannelFormatKindSigned;
    unsigned word = 0;
    __builtin_memcpy(&word, channel, bits / 8);
    if (it.format.f == cudaChannelFormatKindFloat) return bits == 16 ? bits_of(half_value(word, 10)) : word;
    if (is_signed) word = int(word << (32 - bits)) >> (32 - bits);
    return gives_floats(it) ? bits_of(fmaxf(float(int(word)) / ((1 << (bits - is_signed)) - 1), -1)) : word;
}

uint4 texel_at(const Texture& it, const long (&at)[3]) {
    const size_t size = texel_size(it.format), step = it.format.x / 8;
    const bool is_border = at[0] < 0 || at[1] < 0 || at[2] < 0;
    const char* texel = it.data + (at[2] * it.extent[1] + at[1]) * it.pitch + at[0] * size;
    if (!is_border) touch(texel, size, step, Mode::Read);
    uint4 words = {};
    for (size_t channel = 0; channel < size / step; channel++)
        (&words.x)[channel] = is_border ? bits_of(it.reading.borderColor[channel]) : word_of(it, texel + channel * step);
    return words;
}

// A GPU shares out 256 parts among the corners, first along z, then x, then y, and rounds each time.
long weight_of(int corner, const long (&weights)[3]) {
    auto share = [](long parts, bool is_second, long second) { return is_second ? second : parts - second; };
    const long of_slice = share(256, corner & 4, weights[2]);
    const long of_column = share(of_slice, corner & 1, (of_slice * weights[0] + 128) >> 8);
    return share(of_column, corner & 2, (of_column * weights[1] + 127 + (corner & 1)) >> 8);
}

cudaError_t describe(Texture& it, const cudaResourceDesc& resource) {
    if (resource.resType == cudaResourceTypeArray) {
        const cudaArray* array = resource.res.array.array;
        if (!is_array(array)) return REFUSE_CALL(cudaErrorInvalidResourceHandle, "no-handle", "cudaMallocArray");
        const auto [width, height, depth] = array->extent;
        it = {array->data, array->format, {long(width), long(height), long(depth)}, width * texel_size(array->format)};
        return cudaSuccess;
    }
    // Both other kinds start alike.
    const auto& rows = resource.res.pitch2D;
    if (!is_format(rows.desc)) return REFUSE_CALL(cudaErrorInvalidChannelDescriptor, "channels");
    const size_t size = texel_size(rows.desc), bytes = resource.res.linear.sizeInBytes;
    if (!rows.devPtr || uintptr_t(rows.devPtr) % 512) return REFUSE_CALL(cudaErrorInvalidValue, "texture-start");
    if (resource.resType == cudaResourceTypeLinear && bytes < size) return REFUSE_CALL(cudaErrorInvalidValue, "negative-size");
    if (resource.resType == cudaResourceTypeLinear) return it = {static_cast<char*>(rows.devPtr), rows.desc, {long(bytes / size), 1, 1}, bytes}, cudaSuccess;
    if (rows.pitchInBytes % 32) return REFUSE_CALL(cudaErrorInvalidValue, "texture-pitch", "", rows.pitchInBytes);
    if (!rows.width || !rows.height) return REFUSE_CALL(cudaErrorInvalidValue, "negative-size");
    return it = {static_cast<char*>(rows.devPtr), rows.desc, {long(rows.width), long(rows.height), 1}, rows.pitchInBytes}, cudaSuccess;
}

cudaError_t enter(unsigned long long* handle, const Texture& it) {
    unsigned long long made;
    return graderAddTexture(&made, &it), save(handle, made), cudaSuccess;
}

}  // namespace

uint4 __grader::fetch_texel(cudaTextureObject_t handle, int index) {
    const Texture& it = texture_of(handle);
    return !it.data ? texel_at(it, {0, 0, 0}) : index >= 0 && index < it.extent[0] ? texel_at(it, {index, 0, 0}) : uint4{};
}

uint4 __grader::sample_texture(cudaTextureObject_t handle, int axes, float x, float y, float z, int layer) {
    const Texture& it = texture_of(handle);
    const bool is_filtered = it.reading.filterMode == cudaFilterModeLinear;
    // On each axis: the two texels around the place, and the second one's weight, which has 8 bits.
    long around[3][2] = {}, weights[3] = {};
    around[2][0] = layer < 0 || layer >= it.extent[2] ? it.extent[2] - 1 : layer;
    // A GPU reads a row as a picture at y = 0, which shows where its mode for y is the border.
    axes = axes == 3 ? 3 : 2;
    for (int axis = 0; axis < axes; axis++) {
        const double given = axis == 0 ? x : axis == 1 ? y : z, scaled = given * (it.reading.normalizedCoords ? it.extent[axis] : 1);
        const double place = isnan(scaled) ? 0 : fmin(fmax(scaled, -1e12), 1e12);
        long fixed = is_filtered ? long(floor(256 * place + 0.5)) - 128 : 256 * long(floor(place));
        if (clamps(it, axis)) fixed = std::clamp(fixed, 0L, 256 * (it.extent[axis] - 1));
        around[axis][0] = addressed(it, axis, fixed >> 8), around[axis][1] = addressed(it, axis, (fixed >> 8) + 1);
        weights[axis] = fixed & 255;
    }
    if (!is_filtered) return texel_at(it, {around[0][0], around[1][0], around[2][0]});
    double sums[4] = {};
    for (int corner = 0; corner < 1 << axes; corner++) {
        const double weight = weight_of(corner, weights) / 256.0;
        if (weight == 0) continue;
        const uint4 words = texel_at(it, {around[0][corner & 1], around[1][corner >> 1 & 1], around[2][corner >> 2]});
        for (int channel = 0; channel < 4; channel++) sums[channel] += weight * __builtin_bit_cast(float, (&words.x)[channel]);
    }
    // Integers are filtered with 16 bits. The small term undoes the rounding of their floats, so that a half goes up.
    const double steps = it.format.f == cudaChannelFormatKindSigned ? 32767 : 65535;
    for (double& sum : sums) sum = it.format.f == cudaChannelFormatKindFloat ? sum : floor(sum * steps + 0.502) / steps;
    return {bits_of(sums[0]), bits_of(sums[1]), bits_of(sums[2]), bits_of(sums[3])};
}

void* __grader::surface_address(cudaSurfaceObject_t handle, int x, int y, int z, size_t size, cudaSurfaceBoundaryMode mode) {
    const Texture& it = texture_of(handle);
    const long last[] = {long(it.pitch - size), it.extent[1] - 1, it.extent[2] - 1};
    long at[] = {x, y, z};
    for (int axis = 0; axis < 3; axis++) {
        if (it.data && at[axis] >= 0 && at[axis] <= last[axis]) continue;
        if (it.data && mode == cudaBoundaryModeZero) return nullptr;
        // A GPU traps, even where the place would be in another row. So the checkers hear of one past the array's end.
        if (!it.data || mode == cudaBoundaryModeTrap) observe(it.data + it.pitch * it.extent[1] * it.extent[2], size, 1, Mode::Read, FRAME);
        at[axis] = at[axis] < 0 ? 0 : last[axis];
    }
    return it.data + (at[2] * it.extent[1] + at[1]) * it.pitch + at[0];
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* handle, const cudaResourceDesc* resource, const cudaTextureDesc* reading, const void*) {
    Texture it;
    if (cudaError_t error = describe(it, *resource)) return error;
    it.reading = *reading;
    const bool normalises = reading->readMode == cudaReadModeNormalizedFloat;
    if (normalises && (it.format.x == 32 || it.format.f == cudaChannelFormatKindFloat)) return REFUSE_CALL(cudaErrorInvalidNormSetting, "normalised-reads");
    if (reading->filterMode == cudaFilterModeLinear && !gives_floats(it)) return REFUSE_CALL(cudaErrorInvalidFilterSetting, "filtered-integers");
    return enter(handle, it);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* handle, const cudaResourceDesc* resource) {
    Texture it;
    if (resource->resType != cudaResourceTypeArray) return REFUSE_CALL(cudaErrorInvalidValue, "surface-array");
    return cudaError_t(describe(it, *resource) ?: enter(handle, it));
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) { return cudaError_t(cuTexObjectDestroy(handle)); }
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) { return cudaDestroyTextureObject(handle); }
