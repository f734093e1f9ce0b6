// Turns each clock's signals into value changes, for libfst or as VCD text.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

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

    // Channels are numbered from 1 in the order they are added. With no `word`, it is the clock;
    // with no `width`, the word is an index into `texts`.
    void add(const uint32_t *word, uint32_t width) {
        uint32_t number = ++count;
        if (word)
            channels.push_back({word, ~*word, width, number, std::to_string(number) + '\n'});
        else
            clock = {nullptr, 0, 1, number, std::to_string(number) + '\n'};
    }

    void sample(uint64_t now) {
        half = 2 * now;
        timed = false;
        if (clock.number)
            emit(clock, 1);
        for (Channel &channel : channels)
            if (*channel.word != channel.last || first)
                emit(channel, channel.last = *channel.word);
        first = false;
        if (clock.number) {
            half++;
            timed = false;
            emit(clock, 0);
        }
    }

    // Marks where the last clock ends.
    void finish(uint64_t now) {
        half = 2 * now;
        emit_time();
    }

private:
    struct Channel {
        const uint32_t *word;
        uint32_t last, width, number;
        std::string code;
    };
    std::vector<Channel> channels;
    Channel clock = {};
    uint32_t count = 0;
    uint64_t half = 0;
    bool first = true, timed = false;

    void emit_time() {
        // Nanoseconds, rounded from the count of half clocks, so that no error builds up.
        uint64_t time = (half * 1562500 + 2751) / 5502;
        if (fst.writer)
            fst.time(fst.writer, time);
        else
            vcd.append("#").append(std::to_string(time)).append("\n");
        timed = true;
    }

    void emit(const Channel &channel, uint32_t value) {
        if (!timed)
            emit_time();
        if (!channel.width) {
            const std::string &text = texts[value];
            if (fst.writer)
                fst.text(fst.writer, channel.number, text.data(), text.size());
            else
                vcd.append("s").append(text).append(" ").append(channel.code);
            return;
        }
        char bits[32];
        for (uint32_t i = 0; i < channel.width; i++)
            bits[i] = '0' + (value >> (channel.width - 1 - i) & 1);
        if (fst.writer)
            fst.bits(fst.writer, channel.number, bits);
        else if (channel.width == 1)
            vcd.append(bits, 1).append(channel.code);
        else
            vcd.append("b").append(bits, channel.width).append(" ").append(channel.code);
    }
};
