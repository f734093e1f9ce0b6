// Value changes as the tables of an FST file. sim/trace/fst.py packs them into its blocks.
#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include "design.h"
#include "digits.h"

namespace {

// Seven bits to a byte, the lowest first. The top bit says that more follow.
INLINE char *put_varint(char *at, uint64_t value) {
    for (; value > 0x7F; value >>= 7)
        *at++ = value | 0x80;
    *at++ = value;
    return at;
}

class Fst {
public:
    // Of the block in hand. Python maps this with ctypes.
    struct Span {
        uint64_t first, last, steps;
    };

    // Returns the channel's number.
    uint32_t add(uint32_t width) {
        chains.push_back({width, std::vector<uint32_t>(width > 32 ? (width + 31) / 32 : 0)});
        return chains.size();
    }

    __attribute__((noinline)) void time(uint64_t now) {
        write_ticks();
        uint64_t nanoseconds = nanoseconds_at(now);
        if (!span.steps++)
            span.first = nanoseconds;
        times.commit(put_varint(times.reserve(LONGEST_VARINT), nanoseconds - span.last));
        span.last = nanoseconds;
    }

    // A time and the clock's level. These come with no gap, so they are only counted for now.
    INLINE void tick(uint64_t now, uint32_t number) {
        if (__builtin_expect(clock, true)) {
            span.steps++;
        } else {
            time(now), word(number, 1, ~now & 1);
            clock = number, first_tick = now;
        }
    }

    INLINE void word(uint32_t number, uint32_t width, uint32_t value) {
        Chain &chain = chains[number - 1];
        char *at = chain.buffer.reserve(LONGEST_VARINT + sizeof value);
        // The lowest bit of either number would mean that there is an X or a Z.
        if (width == 1) {
            at = put_varint(at, steps_since(chain) << 2 | (value & 1) << 1);
        } else {
            at = put_varint(at, steps_since(chain) << 1);
            uint32_t packed = __builtin_bswap32(value << (32 - width)); // as in `words`
            std::memcpy(at, &packed, sizeof packed);
            at += (width + 7) / 8;
        }
        chain.value = value;
        chain.buffer.commit(at);
    }

    // The highest bit comes first, with zeros after the lowest.
    void words(uint32_t number, uint32_t width, const uint32_t *value) {
        Chain &chain = chains[number - 1];
        uint32_t bytes = (width + 7) / 8, zeros = 8 * bytes - width, carry = 0;
        char *at =
            put_varint(chain.buffer.reserve(LONGEST_VARINT + bytes), steps_since(chain) << 1);
        for (uint32_t n = 0; n < bytes; n++, carry >>= 8) {
            carry |= reinterpret_cast<const uint8_t *>(value)[n] << zeros;
            at[bytes - 1 - n] = carry;
        }
        std::memcpy(chain.wide_value.data(), value, bytes);
        chain.buffer.commit(at + bytes);
    }

    // Only within the last block: the table of values that a block leaves has no X.
    void unknown(uint32_t number, uint32_t width) {
        Chain &chain = chains[number - 1];
        char *at = chain.buffer.reserve(LONGEST_VARINT + width);
        at = put_varint(at, steps_since(chain) << (width == 1 ? 4 : 1) | 1);
        chain.buffer.commit(width == 1 ? at : std::fill_n(at, width, 'x'));
    }

    INLINE void text(uint32_t number, const std::string &text) {
        Chain &chain = chains[number - 1];
        char *at = chain.buffer.reserve(2 * LONGEST_VARINT + text.size());
        at = put_varint(put_varint(at, steps_since(chain) << 1), text.size());
        chain.buffer.commit(put_text(at, text.data(), text.size()));
    }

    // Begins a new block, and returns the span of the last. Its tables must now be taken.
    Span end_block() {
        write_ticks();
        for (Chain &chain : chains) {
            chain.step = 1;
            auto *value = chain.wide_value.empty() ? &chain.value : chain.wide_value.data();
            values.commit(put_binary(values.reserve(chain.width + 8), value, chain.width));
        }
        return std::exchange(span, {});
    }

    // The times, then each channel's changes, and then all the values that they leave, in binary.
    TextBuffer &table(size_t number) {
        return !number ? times : number > chains.size() ? values : chains[number - 1].buffer;
    }

private:
    static constexpr uint32_t LONGEST_VARINT = 10, LONGEST_GAP = 5; // bytes; a gap is under 1 s

    struct Chain {
        uint32_t width;
        std::vector<uint32_t> wide_value;
        uint32_t value = 0;
        uint64_t step = 1; // of its last change
        TextBuffer buffer;
    };
    std::vector<Chain> chains;
    TextBuffer times, values;
    Span span = {};
    uint32_t clock = 0; // its number, while only the first of the ticks is written
    uint64_t first_tick;

    INLINE uint64_t steps_since(Chain &chain) {
        return span.steps - std::exchange(chain.step, span.steps);
    }

    void write_ticks() {
        if (!clock)
            return;
        Chain &chain = chains[std::exchange(clock, 0) - 1];
        uint64_t end = first_tick + 1 + steps_since(chain);
        auto gap = [](uint64_t now) { return nanoseconds_at(now) - nanoseconds_at(now - 1); };
        write_each(times, end, gap);
        write_each(chain.buffer, end, [](uint64_t now) { return 1 << 2 | (~now & 1) << 1; });
        span.last = nanoseconds_at(end - 1), chain.value = end & 1;
    }

    // The numbers repeat, so all but the first period and the last are copies.
    template <class Number> void write_each(TextBuffer &buffer, uint64_t end, Number number) {
        constexpr uint64_t PERIOD = 2 * EXACT_HALVES;
        uint64_t now = first_tick + 1;
        char *start = buffer.reserve(LONGEST_GAP * (end - now)), *at = start;
        for (uint64_t stop = std::min(end, now + PERIOD); now < stop; now++)
            at = put_varint(at, number(now));
        for (size_t size = at - start; now + PERIOD <= end; now += PERIOD)
            at = put_text(at, start, size);
        for (; now < end; now++)
            at = put_varint(at, number(now));
        buffer.commit(at);
    }
};

} // namespace
