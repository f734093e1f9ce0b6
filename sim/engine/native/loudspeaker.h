// A loudspeaker: the beeper pin in, 48 kHz samples out. Integers only, so every host agrees.
#pragma once

#include <cstdint>
#include <vector>

class Loudspeaker {
public:
    std::vector<int16_t> samples;

    // Accounts for every clock before `now`; the pin is at `new_level` from then on.
    void update(uint64_t now, bool new_level) {
        for (uint64_t until = now * TICKS_A_CLOCK; tick < until;) {
            uint64_t step = (until < sample_end ? until : sample_end) - tick;
            high_ticks += level ? step : 0;
            tick += step;
            if (tick == sample_end)
                emit();
        }
        level = new_level;
    }

private:
    // 1,760,640 / 48,000 = 917 / 25
    static constexpr uint32_t TICKS_A_CLOCK = 25, TICKS_A_SAMPLE = 917;
    static constexpr int32_t VOLUME = 12000;

    uint64_t tick = 0, sample_end = TICKS_A_SAMPLE;
    int32_t high_ticks = 0, last_input = 0, output = 0;
    bool level = false;

    void emit() {
        // Averaging the pin over the sample tames aliasing; the 60 Hz high-pass removes DC.
        int32_t input = high_ticks * VOLUME / int32_t(TICKS_A_SAMPLE);
        output = output * 127 / 128 + input - last_input;
        last_input = input;
        samples.push_back(int16_t(output));
        high_ticks = 0;
        sample_end += TICKS_A_SAMPLE;
    }
};
