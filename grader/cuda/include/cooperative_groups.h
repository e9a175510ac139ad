// Cooperative groups: the grid, blocks, tiles and coalesced groups.
#pragma once
#pragma GCC system_header

#include "cuda_runtime.h"
#include "grader/unsupported.h"

namespace cooperative_groups {

GRADER_INLINE unsigned __rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
GRADER_INLINE unsigned __threads() { return blockDim.x * blockDim.y * blockDim.z; }

// The whole block when the mask is 0, else those lanes of this warp.
class thread_group {
  public:
    unsigned __mask;
    GRADER_INLINE explicit thread_group(unsigned mask) : __mask(mask) {}
    GRADER_INLINE void sync() const { __mask ? __syncwarp(__mask) : __syncthreads(); }
    GRADER_INLINE unsigned size() const { return __mask ? __popc(__mask) : __threads(); }
    GRADER_INLINE unsigned num_threads() const { return size(); }
    GRADER_INLINE unsigned thread_rank() const { return __mask ? __popc(__mask & ((1u << __rank() % 32) - 1)) : __rank(); }
};

class thread_block : public thread_group {
  public:
    GRADER_INLINE thread_block() : thread_group(0) {}
    GRADER_INLINE static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    GRADER_INLINE static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
    GRADER_INLINE static dim3 group_dim() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
    GRADER_INLINE static dim3 dim_threads() { return group_dim(); }
};
GRADER_INLINE thread_block this_thread_block() { return thread_block(); }

class coalesced_group : public thread_group {
    // One bit for each member, from one bit for each lane.
    GRADER_INLINE unsigned by_rank(unsigned lanes) const {
        unsigned ranks = 0;
        for (unsigned rank = 0, rest = __mask; rest; rank++, rest &= rest - 1) ranks |= unsigned((lanes & rest & -rest) != 0) << rank;
        return ranks;
    }

  public:
    unsigned __index, __count;
    GRADER_INLINE explicit coalesced_group(unsigned mask, unsigned index = 0, unsigned count = 1) : thread_group(mask), __index(index), __count(count) {}
    GRADER_INLINE unsigned meta_group_rank() const { return __index; }
    GRADER_INLINE unsigned meta_group_size() const { return __count; }
    template <class T> GRADER_INLINE T shfl(T value, unsigned rank) const {
        unsigned rest = __mask, words[(sizeof(T) + 3) / 4] = {};
        for (rank %= size(); rank; rank--) rest &= rest - 1;
        memcpy(words, &value, sizeof(T));
        for (unsigned& word : words) word = __shfl_sync(__mask, word, __ffs(rest) - 1);
        memcpy(&value, words, sizeof(T));
        return value;
    }
    template <class T> GRADER_INLINE T shfl_up(T value, unsigned delta) const { return shfl(value, thread_rank() - (thread_rank() >= delta ? delta : 0)); }
    template <class T> GRADER_INLINE T shfl_down(T value, unsigned delta) const { return shfl(value, thread_rank() + (thread_rank() + delta < size() ? delta : 0)); }
    template <class T> GRADER_INLINE T shfl_xor(T value, unsigned bits) const { return shfl(value, thread_rank() ^ bits); }
    GRADER_INLINE int any(int vote) const { return __any_sync(__mask, vote); }
    GRADER_INLINE int all(int vote) const { return __all_sync(__mask, vote); }
    GRADER_INLINE unsigned ballot(int vote) const { return by_rank(__ballot_sync(__mask, vote)); }
    template <class T> GRADER_INLINE unsigned match_any(T value) const { return by_rank(__match_any_sync(__mask, value)); }
    template <class T> GRADER_INLINE unsigned match_all(T value, int& all) const { return by_rank(__match_all_sync(__mask, value, &all)); }
};
GRADER_INLINE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

GRADER_INLINE coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
    if (size > 32) __grader::unsupported(__grader::Feature::LargeTile);
    unsigned mask = 0, index = parent.thread_rank() / size;
    unsigned rank = parent.__mask ? 0 : __rank() / 32 * 32;
    for (unsigned rest = parent.__mask ? parent.__mask : ~0u; rest; rest &= rest - 1, rank++)
        if (rank / size == index) mask |= rest & -rest;
    return coalesced_group(mask, index, (parent.size() + size - 1) / size);
}

template <unsigned Size, class Parent = void> class thread_block_tile : public coalesced_group {
  public:
    GRADER_INLINE explicit thread_block_tile(const coalesced_group& lanes) : coalesced_group(lanes) {}
    template <class Other> GRADER_INLINE thread_block_tile(const thread_block_tile<Size, Other>& other) : coalesced_group(other) {}
    GRADER_INLINE static constexpr unsigned size() { return Size; }
    GRADER_INLINE static constexpr unsigned num_threads() { return Size; }
};
template <unsigned Size> GRADER_INLINE thread_block_tile<Size> tiled_partition(const thread_group& parent) {
    return thread_block_tile<Size>(tiled_partition(parent, Size));
}
// Only tiles of more than 32 threads use this memory.
template <unsigned...> struct block_tile_memory {};
template <unsigned... Sizes> GRADER_INLINE thread_block this_thread_block(block_tile_memory<Sizes...>&) { return thread_block(); }
namespace experimental {
using cooperative_groups::block_tile_memory, cooperative_groups::this_thread_block, cooperative_groups::tiled_partition;
}
GRADER_INLINE thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }
template <class T> GRADER_INLINE coalesced_group labeled_partition(const coalesced_group& parent, T label) {
    return coalesced_group(__match_any_sync(parent.__mask, label));
}
GRADER_INLINE coalesced_group binary_partition(const coalesced_group& parent, bool side) { return labeled_partition(parent, int(side)); }

struct grid_group {
    GRADER_INLINE static unsigned long long num_blocks() { return (unsigned long long)gridDim.x * gridDim.y * gridDim.z; }
    GRADER_INLINE static unsigned long long block_rank() { return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
    GRADER_INLINE static unsigned long long size() { return num_blocks() * __threads(); }
    GRADER_INLINE static unsigned long long num_threads() { return size(); }
    GRADER_INLINE static unsigned long long thread_rank() { return block_rank() * __threads() + __rank(); }
    GRADER_INLINE static dim3 group_dim() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
    GRADER_INLINE static dim3 dim_blocks() { return group_dim(); }
    GRADER_INLINE static dim3 block_index() { return thread_block::group_index(); }
    GRADER_INLINE static bool is_valid() { return __grader_is_cooperative(); }
    // As on a GPU, a block's first thread waits for the other blocks, between two barriers of its own.
    GRADER_INLINE static void sync() {
        __syncthreads();
        if (__rank() == 0) __grader_wait_for_grid();
        __syncthreads();
    }
};
GRADER_INLINE grid_group this_grid() { return grid_group(); }

template <class Group> GRADER_INLINE void sync(const Group& group) { group.sync(); }

}  // namespace cooperative_groups
