// What kernels do with texture and surface objects.
#pragma once

namespace __grader {

// libraries/textures.cpp has these. A texel comes as four words, each the bits of a float or of an integer.
uint4 fetch_texel(cudaTextureObject_t, int index);
uint4 sample_texture(cudaTextureObject_t, int axes, float x, float y, float z, int layer);
// It is null for a place outside that `mode` lets pass.
void* surface_address(cudaSurfaceObject_t, int x, int y, int z, size_t size, cudaSurfaceBoundaryMode mode);

template <class T> T from_words(uint4 texel) {
    using Channel = decltype(__grader_channel_of(T(), 0));
    const unsigned words[] = {texel.x, texel.y, texel.z, texel.w};
    T result = T();
    for (size_t channel = 0; channel < sizeof(T) / sizeof(Channel); channel++)
        reinterpret_cast<Channel*>(&result)[channel] = *reinterpret_cast<const Channel*>(words + channel);
    return result;
}

template <class T> T read_surface(const void* address) { return address ? *static_cast<const T*>(address) : T(); }
template <class T> void write_surface(void* address, const T& value) { if (address) *static_cast<T*>(address) = value; }

}  // namespace __grader

#define GRADER_LIST(...) __VA_ARGS__
#define GRADER_TEXTURE(name, parameters, texel)                                                                                    \
    template <class T> T name(cudaTextureObject_t texture, GRADER_LIST parameters) { return __grader::from_words<T>(__grader::texel); } \
    template <class T> void name(T* result, cudaTextureObject_t texture, GRADER_LIST parameters) {                                 \
        const T value = __grader::from_words<T>(__grader::texel);                                                                  \
        *result = value;                                                                                                           \
    }
GRADER_TEXTURE(tex1Dfetch, (int x), fetch_texel(texture, x))
GRADER_TEXTURE(tex1D, (float x), sample_texture(texture, 1, x, 0, 0, 0))
GRADER_TEXTURE(tex2D, (float x, float y), sample_texture(texture, 2, x, y, 0, 0))
GRADER_TEXTURE(tex3D, (float x, float y, float z), sample_texture(texture, 3, x, y, z, 0))
GRADER_TEXTURE(tex1DLayered, (float x, int layer), sample_texture(texture, 1, x, 0, 0, layer))
GRADER_TEXTURE(tex2DLayered, (float x, float y, int layer), sample_texture(texture, 2, x, y, 0, layer))

#define GRADER_SURFACE_PLACE(parameters) cudaSurfaceObject_t surface, GRADER_LIST parameters, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap
#define GRADER_SURFACE(name, parameters, ...)                                                                                      \
    template <class T> T name##read(GRADER_SURFACE_PLACE(parameters)) {                                                            \
        return __grader::read_surface<T>(__grader::surface_address(surface, __VA_ARGS__, sizeof(T), mode));                        \
    }                                                                                                                              \
    template <class T> void name##read(T* result, GRADER_SURFACE_PLACE(parameters)) {                                              \
        __grader::write_surface(result, __grader::read_surface<T>(__grader::surface_address(surface, __VA_ARGS__, sizeof(T), mode))); \
    }                                                                                                                              \
    template <class T> void name##write(T value, GRADER_SURFACE_PLACE(parameters)) {                                               \
        __grader::write_surface(__grader::surface_address(surface, __VA_ARGS__, sizeof(T), mode), value);                          \
    }
GRADER_SURFACE(surf1D, (int x), x, 0, 0)
GRADER_SURFACE(surf2D, (int x, int y), x, y, 0)
GRADER_SURFACE(surf3D, (int x, int y, int z), x, y, z)
GRADER_SURFACE(surf2DLayered, (int x, int y, int layer), x, y, layer)
