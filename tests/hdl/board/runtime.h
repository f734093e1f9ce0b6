// CXXRTL's run-time library, with its two kinds of storage specialised for a free-running design.
// It stops the program sooner than drop a write.
#pragma once

#include <cstdlib>
#include <cxxrtl/cxxrtl.h>

// For `commit` when nobody asks what changed.
struct Unobserved : cxxrtl::observer {};

// A memory with at most one write port. The library's queues and sorts its writes, enabled or not.
template <size_t Width>
struct SimpleMemory {
    using Word = cxxrtl::value<Width>;

    size_t depth;
    std::unique_ptr<Word[]> data;
    Word *pending = nullptr;
    Word pending_value;

    explicit SimpleMemory(size_t depth) : depth(depth), data(new Word[depth]) {}

    Word &operator[](size_t index) { return data[index]; }

    void update(size_t index, const Word &value, const Word &mask, int) {
        if (!mask.is_zero()) {
            if (pending)
                std::abort();
            pending = &data[index];
            pending_value = pending->update(value, mask);
        }
    }

    template <class Observer>
    bool commit(Observer &) {
        if (pending)
            *pending = pending_value;
        pending = nullptr;
        return false;
    }
};

namespace cxxrtl {

#define SPECIALISE(BITS)                                                                       \
    template <> struct memory<BITS> : SimpleMemory<BITS> { using SimpleMemory::SimpleMemory; }; \
    /* Copy without comparing first: the host cannot predict that branch. */                   \
    template <> template <> inline bool wire<BITS>::commit<Unobserved>(Unobserved &) {         \
        curr = next;                                                                           \
        return false;                                                                          \
    }
#define SPECIALISE_4(N) SPECIALISE(N) SPECIALISE(N + 1) SPECIALISE(N + 2) SPECIALISE(N + 3)
SPECIALISE_4(1) SPECIALISE_4(5) SPECIALISE_4(9) SPECIALISE_4(13) SPECIALISE_4(17)

} // namespace cxxrtl
