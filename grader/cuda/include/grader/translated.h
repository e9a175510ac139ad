// What the grader's translation calls inside the bodies of functions.
#pragma once

#include <type_traits>

namespace __grader {

void unset_bytes(const volatile void* start, size_t size, const char* name, bool is_array, bool is_constructed);

// This follows a local variable that is declared without a value. Handing out its address also has the compiler check
// every access to it.
template <class T> GRADER_INLINE void unset(T& local, const char* name) {
    using Element = std::remove_all_extents_t<T>;
    if constexpr (!std::is_empty_v<Element>) {
        unset_bytes(__builtin_addressof(local), sizeof local, name, std::is_array_v<T>, !std::is_trivial_v<Element>);
    }
}

// An array of variable length fits no template. nvcc refuses it, and the grader says so.
GRADER_INLINE void unset(const volatile void*, const char*) {}

// This stands before a kernel's closing brace.
void reach_end();

// Whether a `__host__ __device__` function is running in a kernel.
bool is_on_device();

}  // namespace __grader
