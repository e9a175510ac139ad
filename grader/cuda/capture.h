// How the runtime hands work in a captured stream to libraries/graphs.cpp, if the program has that.
#pragma once

namespace __grader {

// Work that can be done later, in any stream. Its data can be copied byte by byte.
struct Deferred {
    int (*run)(const void* data, cudaStream_t);
    const void* data;
    size_t size;
};

// Why the host is about to wait.
enum class Waiting { ForStream, ForDevice, ToAllocate };

// Each that returns an error returns `cudaErrorNotReady` if no capture is concerned.
struct Capturing {
    bool (*is_captured)(cudaStream_t);
    cudaError_t (*add)(cudaStream_t, const Deferred&);
    cudaError_t (*add_launch)(const Call&);
    cudaError_t (*record)(cudaEvent_t, cudaStream_t);
    cudaError_t (*wait)(cudaStream_t, cudaEvent_t);
    cudaError_t (*free)(void*, cudaStream_t);
    cudaError_t (*synchronize)(Waiting, cudaStream_t);
};

// Makes this the runtime's last error.
cudaError_t fail(cudaError_t);

// It is null until the first capture begins.
extern const Capturing* capturing;

inline bool is_captured(cudaStream_t stream) { return capturing && capturing->is_captured(stream); }

template <class Work> Deferred deferred(const Work& work) {
    return {[](const void* data, cudaStream_t stream) { return int((*static_cast<const Work*>(data))(stream)); }, &work, sizeof work};
}

}  // namespace __grader
