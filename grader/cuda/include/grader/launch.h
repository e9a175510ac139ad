// What the grader's translation of kernels and of <<<…>>> calls.
#pragma once

#include <type_traits>
#include <utility>

#include "unsupported.h"

// Exactly one frame lies between the executor and a kernel, and it is not checked.
#define GRADER_LAUNCHER __attribute__((no_sanitize("thread"), noinline))

namespace __grader {

// A kernel that a host can look up by name. `Entry` in the device's module.rs.
struct Kernel {
    const void* function;
    void (*invoke)(const void*);
    size_t count;
    const unsigned (*parameters)[2];
    size_t max_threads;
    const Kernel* next;
};
bool add(const Kernel&);

// Arguments come in 16-byte slots.
template <class... P> constexpr size_t slot(size_t index) {
    size_t offset = 0, position = 0;
    ((offset += position++ < index ? (sizeof(P) + 15) / 16 * 16 : 0), ...);
    return offset;
}

// The order of `Class` in the protocol.
template <class T> constexpr unsigned class_of =
    std::is_pointer_v<T> ? 0 : std::is_integral_v<T> || std::is_enum_v<T> ? 1 : std::is_floating_point_v<T> ? 2 : 3;

template <auto F, class... P> struct Invoker {
    template <size_t... I> GRADER_LAUNCHER static void invoke(const void* slots) {
        F(*(P*)((char*)slots + std::integral_constant<size_t, slot<P...>(I)>::value)...);
    }
    template <size_t... I> static auto pointer(std::index_sequence<I...>) { return invoke<I...>; }
};

template <auto F, class... P> bool enrol(void (*)(P...), size_t max_threads = 1024, size_t = 0, size_t = 0) {
    static const unsigned parameters[sizeof...(P) + 1][2] = {{class_of<P>, sizeof(P)}...};
    auto invoke = Invoker<F, P...>::pointer(std::index_sequence_for<P...>());
    return add({(const void*)F, invoke, sizeof...(P), parameters, max_threads, nullptr});
}

// Each kernel of a whole program starts by calling this with its launch bounds, and returns if it says so. That is how
// the runtime learns which kernel a launch names: it calls the kernel once on the host.
bool is_only_asked(size_t max_threads = 1024, size_t = 0, size_t = 0);

// An argument as a pointer and as an integer, or else 0. `Value` in the device's program.rs.
struct Value {
    const void* pointer;
    long long integer;
};

// One <<<…>>>. `LaunchRequest` in the same file.
struct Call {
    dim3 grid, block;
    size_t shared;
    cudaStream_t stream;
    void (*invoke)(const void*);
    const void* closure;
    size_t closure_size;
    const Value* values;
    size_t count;
    bool is_cooperative;
};
cudaError_t launch(const Call&);

template <class T> Value value_of(const T& value) {
    if constexpr (std::is_pointer_v<T>) return {(const void*)value, 0};
    else if constexpr (std::is_integral_v<T>) return {nullptr, (long long)value};
    else return {};
}

template <class Closure> GRADER_LAUNCHER void invoke_closure(const void* closure) { (*(Closure*)closure)(); }

// What stands for a reference parameter is passed by its address, and is not read.
template <class T> GRADER_INLINE auto address_of(T&& value) { return __builtin_addressof(value); }

struct Launch {
    dim3 grid, block;
    size_t shared;
    cudaStream_t stream;
    bool is_cooperative;
    Launch(dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = 0, bool is_cooperative = false)
        : grid(grid), block(block), shared(shared), stream(stream), is_cooperative(is_cooperative) {}

    // The arguments are evaluated once. `call` names the kernel, so C++ picks the overload and deduces templates.
    // Plain values are not bound to references, which a bit-field or an undefined static constant cannot be.
    template <class F, class... A, std::enable_if_t<!(std::is_class_v<A> || ...), int> = 0>
    GRADER_INLINE void operator()(F call, A... arguments) const { run(call, arguments...); }
    template <class F, class... A, std::enable_if_t<(std::is_class_v<std::decay_t<A>> || ...), int> = 0>
    GRADER_INLINE void operator()(F call, A&&... arguments) const { run(call, arguments...); }

    template <class F, class... A> GRADER_INLINE cudaError_t run(F call, A... arguments) const {
        auto closure = [=]() __attribute__((always_inline)) { call(const_cast<A&>(arguments)...); };
        const Value values[] = {value_of(arguments)..., {}};
        return launch({grid, block, shared, stream, invoke_closure<decltype(closure)>, &closure, sizeof closure, values, sizeof...(A), is_cooperative});
    }
};

template <class... P, size_t... I> GRADER_INLINE cudaError_t unpack(const Launch& launch, void (*kernel)(P...), void** arguments, std::index_sequence<I...>) {
    return launch.run(kernel, *(std::remove_reference_t<P>*)arguments[I]...);
}

// How a kernel that is known only by its address is launched. One that is asked answers with this, if its file may need it.
using Unpacker = cudaError_t (*)(const Launch&, const void* kernel, void** arguments);
void tell_unpacker(Unpacker);
template <class... P> void tell_parameters(void (*)(P...)) {
    tell_unpacker([](const Launch& launch, const void* kernel, void** arguments) {
        return unpack(launch, (void (*)(P...))kernel, arguments, std::index_sequence_for<P...>());
    });
}

}  // namespace __grader

template <class... P> GRADER_INLINE cudaError_t cudaLaunchKernel(void (*kernel)(P...), dim3 grid, dim3 block, void** arguments, size_t shared = 0, cudaStream_t stream = 0) {
    return __grader::unpack({grid, block, shared, stream}, kernel, arguments, std::index_sequence_for<P...>());
}
template <class... P> GRADER_INLINE cudaError_t cudaLaunchCooperativeKernel(void (*kernel)(P...), dim3 grid, dim3 block, void** arguments, size_t shared = 0, cudaStream_t stream = 0) {
    return __grader::unpack({grid, block, shared, stream, true}, kernel, arguments, std::index_sequence_for<P...>());
}
