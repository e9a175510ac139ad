// Graphs, captured from streams or built by hand. A launch does their work with a stream for each branch, so that the
// checkers find the races between branches.
#include <algorithm>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

#include "library.h"

using namespace __grader;

extern "C" __attribute__((visibility("default"))) int graderIsNonBlocking(cudaStream_t);

// Nodes, by their indices.
using Nodes = std::set<size_t>;

using Work = std::function<int(cudaStream_t)>;

struct CUgraphNode_st {
    Work run;
    Nodes after;
    size_t index;
};

struct CUgraph_st {
    // A node's handle is its address, which stays the same.
    std::deque<CUgraphNode_st> nodes;
    // What the captured work frees lives for as long as any copy of the graph.
    std::vector<std::shared_ptr<void>> memory;
};

struct CUgraphExec_st {
    CUgraph_st graph;
};

namespace {

struct Capture {
    cudaStream_t origin;
    cudaStreamCaptureMode mode;
    std::thread::id thread;
    // The last nodes of each stream that takes part, and those that each event marks.
    std::map<cudaStream_t, Nodes> tails;
    std::map<cudaEvent_t, Nodes> events;
    CUgraph_st graph;
    bool is_spoilt = false;
};

struct State {
    std::recursive_mutex lock;
    std::list<Capture> captures;
    std::set<const void*> handles;
};
State& state = *new State;

#define LOCKED const std::lock_guard guard(state.lock)
constexpr cudaError_t UNCONCERNED = cudaErrorNotReady;

template <class Test> Capture* capture_that(Test test) {
    const auto found = std::find_if(state.captures.begin(), state.captures.end(), test);
    return found == state.captures.end() ? nullptr : &*found;
}

Capture* capture_of(cudaStream_t stream) { return capture_that([=](Capture& it) { return it.tails.count(stream); }); }

bool is_default(cudaStream_t stream) { return !stream || stream == cudaStreamLegacy; }

#define SPOIL(capture, ...) ((capture)->is_spoilt = true, REFUSE_CALL(__VA_ARGS__))

// The default stream would wait for a captured one, unless that is non-blocking.
cudaError_t use_outside(cudaStream_t stream) {
    Capture* capture = capture_that([](Capture& it) { return it.origin != cudaStreamPerThread && !graderIsNonBlocking(it.origin); });
    return capture && is_default(stream) ? SPOIL(capture, cudaErrorStreamCaptureImplicit, "capture-default-stream") : UNCONCERNED;
}

cudaError_t add_node(cudaStream_t stream, Work run) {
    LOCKED;
    Capture* capture = capture_of(stream);
    if (!capture) return use_outside(stream);
    capture->graph.nodes.push_back({run, capture->tails[stream], capture->graph.nodes.size()});
    capture->tails[stream] = {capture->graph.nodes.size() - 1};
    return cudaSuccess;
}

struct alignas(64) Bytes {
    char bytes[64];
};

std::vector<Bytes> copy_of(const void* data, size_t size) {
    std::vector<Bytes> copy(size / sizeof(Bytes) + 1);
    return std::copy_n(static_cast<const char*>(data), size, copy.data()->bytes), copy;
}

const Capturing CAPTURING = {
    [](cudaStream_t stream) { LOCKED; return capture_of(stream) != nullptr; },
    [](cudaStream_t stream, const Deferred& work) {
        return add_node(stream, [run = work.run, data = copy_of(work.data, work.size)](cudaStream_t in) { return run(data.data(), in); });
    },
    [](const Call& call) {
        const std::vector<Value> values(call.values, call.values + call.count + 1);
        return add_node(call.stream, [call = call, values, closure = copy_of(call.closure, call.closure_size)](cudaStream_t in) mutable {
            call.stream = in, call.closure = closure.data(), call.values = values.data();
            return launch(call);
        });
    },
    [](cudaEvent_t event, cudaStream_t stream) {
        LOCKED;
        Capture* capture = capture_of(stream);
        return capture ? (capture->events[event] = capture->tails[stream], cudaSuccess) : use_outside(stream);
    },
    [](cudaStream_t stream, cudaEvent_t event) {
        LOCKED;
        Capture* capture = capture_that([=](Capture& it) { return it.events.count(event); });
        if (!capture) return (capture = capture_of(stream)) ? SPOIL(capture, cudaErrorStreamCaptureIsolation, "capture-event") : UNCONCERNED;
        return capture->tails[stream].insert(capture->events[event].begin(), capture->events[event].end()), cudaSuccess;
    },
    [](void* pointer, cudaStream_t stream) {
        LOCKED;
        Capture* capture = capture_of(stream);
        return capture ? (capture->graph.memory.emplace_back(pointer, cudaFree), cudaSuccess) : UNCONCERNED;
    },
    [](Waiting kind, cudaStream_t stream) {
        LOCKED;
        auto forbids = [=](Capture& it) { return kind == Waiting::ForDevice || (it.mode != cudaStreamCaptureModeRelaxed && it.thread == std::this_thread::get_id()); };
        Capture* capture = kind == Waiting::ForStream ? capture_of(stream) : capture_that(forbids);
        return capture ? SPOIL(capture, cudaErrorStreamCaptureUnsupported, "capture-wait") : kind == Waiting::ForStream ? use_outside(stream) : UNCONCERNED;
    },
};

// Whether all of the work comes before the end of the first stream.
bool is_joined(Capture& capture) {
    Nodes before = capture.tails[capture.origin];
    for (size_t node = capture.graph.nodes.size(); node-- > 0;) {
        if (!before.count(node)) return false;
        before.insert(capture.graph.nodes[node].after.begin(), capture.graph.nodes[node].after.end());
    }
    return true;
}

template <class T> cudaError_t hand_out(T** place, T* made) {
    LOCKED;
    return state.handles.insert(made), save(place, made), cudaSuccess;
}

cudaError_t check_ready(cudaGraphExec_t handle) {
    LOCKED;
    return state.handles.count(handle) ? cudaSuccess : REFUSE_CALL(cudaErrorInvalidValue, "no-handle", "cudaGraphInstantiate");
}

template <class T> cudaError_t destroy(T* handle) {
    LOCKED;
    return state.handles.erase(handle), delete handle, cudaSuccess;
}

// The nodes, each after those that it depends on. Those in or after a cycle are left out.
std::vector<size_t> in_order(const CUgraph_st& graph) {
    std::vector<size_t> order;
    Nodes done;
    for (size_t before = -1; before != order.size();) {
        before = order.size();
        for (const CUgraphNode_st& node : graph.nodes) {
            const bool is_ready = std::all_of(node.after.begin(), node.after.end(), [&](size_t it) { return done.count(it); });
            if (is_ready && done.insert(node.index).second) order.push_back(node.index);
        }
    }
    return order;
}

cudaError_t run(const CUgraph_st& graph, cudaStream_t stream) {
    // Each branch has a stream, and the node that it has done last. The first is the caller's.
    constexpr size_t START = -1;
    std::vector<std::pair<cudaStream_t, size_t>> branches = {{stream, START}};
    std::map<size_t, cudaEvent_t> ends;
    auto mark = [&](size_t node, cudaStream_t in) { return cudaError_t(cudaEventCreate(&ends[node]) ?: cudaEventRecord(ends[node], in)); };
    cudaError_t error = mark(START, stream);
    for (size_t node : in_order(graph)) {
        if (error) break;
        const Nodes after = graph.nodes[node].after.empty() ? Nodes{START} : graph.nodes[node].after;
        auto branch = std::find_if(branches.begin(), branches.end(), [&](auto& it) { return after.count(it.second); });
        if (branch == branches.end()) branch = branches.insert(branch, {0, START}), cudaStreamCreateWithFlags(&branch->first, cudaStreamNonBlocking);
        for (size_t earlier : after) cudaStreamWaitEvent(branch->first, ends[earlier]);
        branch->second = node;
        error = cudaError_t(graph.nodes[node].run(branch->first) ?: mark(node, branch->first));
    }
    for (size_t branch = 1; branch < branches.size() && !error; branch++) {
        cudaStreamWaitEvent(stream, ends[branches[branch].second]);
        cudaStreamDestroy(branches[branch].first);
    }
    for (auto [node, event] : ends) cudaEventDestroy(event);
    return error;
}

cudaError_t check_graph(cudaGraph_t graph) {
    LOCKED;
    return state.handles.count(graph) ? cudaSuccess : REFUSE_CALL(cudaErrorInvalidValue, "no-graph");
}

cudaError_t check_nodes(cudaGraph_t graph, const cudaGraphNode_t* nodes, size_t count) {
    auto is_own = [=](cudaGraphNode_t node) { return std::any_of(graph->nodes.rbegin(), graph->nodes.rend(), [=](auto& it) { return &it == node; }); };
    return cudaError_t(check_graph(graph) ?: std::all_of(nodes, nodes + count, is_own) ? cudaSuccess : REFUSE_CALL(cudaErrorInvalidValue, "graph-node"));
}

cudaError_t add_by_hand(GRADER_NEW_NODE, Work work) {
    if (cudaError_t error = check_nodes(graph, after, count)) return error;
    CUgraphNode_st& added = graph->nodes.emplace_back(CUgraphNode_st{work, {}, graph->nodes.size()});
    for (size_t earlier = 0; earlier < count; earlier++) added.after.insert(after[earlier]->index);
    return save(node, &added), cudaSuccess;
}

// The launch is captured from a stream that exists only here, which copies its arguments.
cudaError_t set_launch(Work& work, const cudaKernelNodeParams& it) {
    LOCKED;
    const cudaStream_t stream = cudaStream_t(&work);
    state.captures.push_front({stream, cudaStreamCaptureModeRelaxed, {}, {{stream, {}}}});
    capturing = &CAPTURING;
    const cudaError_t error = cudaLaunchKernel(it.func, it.gridDim, it.blockDim, it.kernelParams, it.sharedMemBytes, stream);
    if (!error) work = state.captures.front().graph.nodes[0].run;
    return state.captures.pop_front(), error;
}

cudaError_t fill(const cudaMemsetParams& it, cudaStream_t stream) {
    if (it.height == 1 && (it.elementSize == 1 || it.value == 0)) return cudaMemsetAsync(it.dst, it.value, it.width * it.elementSize, stream);
    return on_device(stream, it.width * it.height, [=](size_t index) {
        char* element = static_cast<char*>(it.dst) + index / it.width * it.pitch + index % it.width * it.elementSize;
        touch(element, it.elementSize, 1, Mode::Write);
        for (size_t byte = 0; byte < it.elementSize; byte++) element[byte] = it.value >> byte % 4 * 8;
    });
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
    LOCKED;
    if (is_default(stream)) return REFUSE_CALL(cudaErrorStreamCaptureUnsupported, "capture-default-stream");
    if (capture_of(stream)) return REFUSE_CALL(cudaErrorIllegalState, "capture-twice");
    state.captures.push_back({stream, mode, std::this_thread::get_id(), {{stream, {}}}});
    return capturing = &CAPTURING, cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
    LOCKED;
    Capture* found = capture_that([=](Capture& it) { return it.origin == stream; });
    if (!found) return REFUSE_CALL(cudaErrorIllegalState, "capture-not-begun");
    Capture capture = std::move(*found);
    state.captures.remove_if([=](Capture& it) { return &it == found; });
    save(graph, cudaGraph_t());
    if (capture.is_spoilt) return fail(cudaErrorStreamCaptureInvalidated);
    if (!is_joined(capture)) return REFUSE_CALL(cudaErrorStreamCaptureUnjoined, "capture-unjoined");
    return hand_out(graph, new CUgraph_st(std::move(capture.graph)));
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
    LOCKED;
    const Capture* capture = capture_of(stream);
    return *status = cudaStreamCaptureStatus(capture ? 1 + capture->is_spoilt : 0), cudaSuccess;
}

#define OF_GRAPH(...) cudaError_t(check_graph(graph) ?: __VA_ARGS__)
#define OF_READY(...) cudaError_t(check_ready(ready) ?: __VA_ARGS__)

#define ADD(...) add_by_hand(node, graph, after, count, __VA_ARGS__)

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned) { return hand_out(graph, new CUgraph_st); }
cudaError_t cudaGraphAddEmptyNode(GRADER_NEW_NODE) { return ADD([](cudaStream_t) { return 0; }); }
cudaError_t cudaGraphAddKernelNode(GRADER_NEW_NODE, const cudaKernelNodeParams* it) {
    Work work;
    return cudaError_t(set_launch(work, *it) ?: ADD(work));
}
cudaError_t cudaGraphAddMemcpyNode(GRADER_NEW_NODE, const cudaMemcpy3DParms* it) { return ADD([it = *it](cudaStream_t in) { return cudaMemcpy3DAsync(&it, in); }); }
cudaError_t cudaGraphAddMemcpyNode1D(GRADER_NEW_NODE, void* to, const void* from, size_t size, cudaMemcpyKind kind) {
    return ADD([=](cudaStream_t in) { return cudaMemcpyAsync(to, from, size, kind, in); });
}
cudaError_t cudaGraphAddMemsetNode(GRADER_NEW_NODE, const cudaMemsetParams* it) { return ADD([it = *it](cudaStream_t in) { return fill(it, in); }); }
cudaError_t cudaGraphAddHostNode(GRADER_NEW_NODE, const cudaHostNodeParams* it) { return ADD([it = *it](cudaStream_t in) { return cudaLaunchHostFunc(in, it.fn, it.userData); }); }
cudaError_t cudaGraphAddChildGraphNode(GRADER_NEW_NODE, cudaGraph_t child) {
    return cudaError_t(check_graph(child) ?: ADD([copy = *child](cudaStream_t in) { return run(copy, in); }));
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to, size_t count) {
    if (cudaError_t error = cudaError_t(check_nodes(graph, from, count) ?: check_nodes(graph, to, count))) return error;
    for (size_t edge = 0; edge < count; edge++) to[edge]->after.insert(from[edge]->index);
    return cudaSuccess;
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* it) {
    return node ? set_launch(node->run, *it) : REFUSE_CALL(cudaErrorInvalidValue, "graph-node");
}
cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t ready, cudaGraphNode_t node, const cudaKernelNodeParams* it) {
    return OF_READY(cudaGraphKernelNodeSetParams(node && node->index < ready->graph.nodes.size() ? &ready->graph.nodes[node->index] : nullptr, it));
}

// A program that updates expects this to fail at times, and then instantiates anew. So that is no finding.
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t ready, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* found) {
    *found = {cudaGraphExecUpdateError};
    if (cudaError_t error = OF_READY(OF_GRAPH(cudaSuccess))) return error;
    const auto &old = ready->graph.nodes, &next = graph->nodes;
    if (!std::equal(old.begin(), old.end(), next.begin(), next.end(), [](auto& one, auto& other) { return one.after == other.after; }))
        return found->result = cudaGraphExecUpdateErrorTopologyChanged, fail(cudaErrorGraphExecUpdateFailure);
    return ready->graph = *graph, found->result = cudaGraphExecUpdateSuccess, cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
    if (cudaError_t error = OF_GRAPH(cudaSuccess)) return error;
    for (size_t node = 0; nodes && node < *count; node++) nodes[node] = node < graph->nodes.size() ? &graph->nodes[node] : nullptr;
    return *count = nodes ? std::min(*count, graph->nodes.size()) : graph->nodes.size(), cudaSuccess;
}
cudaError_t cudaGraphClone(cudaGraph_t* copy, cudaGraph_t graph) { return OF_GRAPH(hand_out(copy, new CUgraph_st(*graph))); }
cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return OF_GRAPH(destroy(graph)); }
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* ready, cudaGraph_t graph, unsigned long long) {
    return OF_GRAPH(in_order(*graph).size() < graph->nodes.size() ? REFUSE_CALL(cudaErrorInvalidValue, "graph-cycle") : hand_out(ready, new CUgraphExec_st{*graph}));
}
cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream) { return OF_READY(run(ready->graph, stream)); }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) { return OF_READY(destroy(ready)); }
