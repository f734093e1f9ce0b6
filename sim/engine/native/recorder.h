// Turns each clock's signals into value changes, for libfst or as VCD text.
#pragma once

#include <numeric>
#include <string>

#include "design.h"

namespace {

class Recorder {
public:
    // libfst's writer and three of its functions. With no writer, changes go to `vcd`.
    struct Fst {
        void *writer;
        void (*time)(void *, uint64_t);
        void (*bits)(void *, uint32_t, const void *);
        void (*text)(void *, uint32_t, const void *, uint32_t);
    } fst = {};
    std::string vcd;
    std::vector<std::string> texts;

    // Channels are numbered from 1 in the order they are added. With no `words`, it is the clock;
    // with no `width`, the word is an index into `texts`.
    void add(const uint32_t *words, uint32_t width) {
        uint32_t number = ++count;
        Channel channel = {words, 0, width, number, std::to_string(number) + '\n'};
        if (!words) {
            clock = channel;
        } else if (width > WORD_BITS) {
            channel.all_last.resize((width + WORD_BITS - 1) / WORD_BITS);
            wide_channels.push_back(channel);
        } else {
            channels.push_back(channel);
        }
        if (bits.size() < width)
            bits.resize(width);
    }

    // Time is in half clocks since power-on.
    void sample(uint64_t now) {
        clock_only(now);
        for (Channel &channel : channels)
            if (*channel.words != channel.last || first)
                emit(channel, &(channel.last = *channel.words));
        for (Channel &channel : wide_channels) {
            size_t size = channel.all_last.size() * sizeof(uint32_t);
            if (std::memcmp(channel.words, channel.all_last.data(), size) || first) {
                std::memcpy(channel.all_last.data(), channel.words, size);
                emit(channel, channel.words);
            }
        }
        first = false;
    }

    void clock_only(uint64_t now) {
        half = now;
        timed = false;
        uint32_t level = ~now & 1;
        if (clock.number)
            emit(clock, &level);
    }

    // Marks where the last clock ends.
    void finish(uint64_t now) {
        half = now;
        emit_time();
    }

private:
    static constexpr uint32_t WORD_BITS = 32;

    struct Channel {
        const uint32_t *words;
        uint32_t last, width, number;
        std::string code;
        std::vector<uint32_t> all_last;
    };
    std::vector<Channel> channels, wide_channels;
    std::vector<char> bits;
    Channel clock = {};
    uint32_t count = 0;
    uint64_t half = 0;
    bool first = true, timed = false;

    void emit_time() {
        // Nanoseconds, rounded from the count of half clocks, so that no error builds up.
        constexpr uint64_t COMMON = std::gcd(1'000'000'000, 2 * CLOCK_HZ);
        constexpr uint64_t HALVES = 2 * CLOCK_HZ / COMMON, NANOSECONDS = 1'000'000'000 / COMMON;
        uint64_t time = (half * NANOSECONDS + HALVES / 2) / HALVES;
        if (fst.writer)
            fst.time(fst.writer, time);
        else
            vcd.append("#").append(std::to_string(time)).append("\n");
        timed = true;
    }

    void emit(const Channel &channel, const uint32_t *value) {
        if (!timed)
            emit_time();
        if (!channel.width) {
            const std::string &text = texts[*value];
            if (fst.writer)
                fst.text(fst.writer, channel.number, text.data(), text.size());
            else
                vcd.append("s").append(text).append(" ").append(channel.code);
            return;
        }
        // From the last digit back.
        for (char *first = bits.data(), *digit = first + channel.width; digit != first;)
            for (uint32_t word = *value++, left = WORD_BITS; left && digit != first; left--, word >>= 1)
                *--digit = '0' + (word & 1);
        if (fst.writer)
            fst.bits(fst.writer, channel.number, bits.data());
        else if (channel.width == 1)
            vcd.append(bits.data(), 1).append(channel.code);
        else
            vcd.append("b").append(bits.data(), channel.width).append(" ").append(channel.code);
    }
};

} // namespace
