// Clocks the DVI encoder and serialiser, with five serial clocks to each pixel.

#include "system.h"

// `lag` is how many half serial clocks the pixel clock's edge comes late.
extern "C" void play(const uint16_t *video, size_t pixels, int lag, uint8_t *lanes) {
    cxxrtl_design::p_system system;
    for (size_t half = 0; half < 10 * pixels; half++) {
        size_t phase = (half + 10 - lag) % 10;
        if (phase == 5)
            system.p_inputs.set<uint32_t>(video[half / 10] & 15);
        system.p_clk.set(phase < 5);
        system.p_serial__clk.set(half % 2 == 0);
        system.step();
        // A double-rate buffer takes both bits at once, and sends them in turn.
        if (half % 2) {
            lanes[half - 1] = system.p_outputs.get<uint32_t>() & 15;
            lanes[half] = system.p_outputs.get<uint32_t>() >> 4;
        }
    }
}
