// Watches the model for events, and records its signals. It only ever reads the design.
// sim/trace/probe.py is the other side.
#pragma once

#include "recorder.h"

enum Event : uint32_t {
    FETCH = 1, READ = 2, WRITE = 4, INTERRUPT = 8, DMA = 16,
    Q_RISE = 32, Q_FALL = 64, CYCLE = 128, LINE = 256,
};

// Python maps this part with ctypes.
struct Shared {
    uint32_t stop_anywhere; // events
    uint32_t seen;          // the events that the coming clock begins with
    uint32_t frame, fetched;
    uint32_t state_text, instruction_text, label_text; // of the coming clock, while recording
    uint32_t state_texts[16];
    uint32_t instruction_texts[0x10000], label_texts[0x10000];
    uint8_t stop_at[0x10000]; // events, by address
};

struct Probe {
    Shared shared = {};
    Recorder recorder;
    bool recording = false;
    Console *console = nullptr;
    cxxrtl::debug_items items;
    std::string names;

    Probe *attach(Console &design) {
        console = &design;
        design.debug_info(&items, nullptr, "");
        for (auto &[name, parts] : items.table)
            if (parts[0].width <= 32)
                names += name + '\t' + std::to_string(parts[0].width) + '\t' +
                         std::to_string(uintptr_t(parts[0].curr)) + '\n';
        return this;
    }

    __attribute__((noinline)) void sample(Console &design, uint64_t now) {
        design.debug_eval();
        shared.state_text = shared.state_texts[design.p_cpu_2e_state.curr.data[0]];
        shared.instruction_text = shared.instruction_texts[shared.fetched];
        shared.label_text = shared.label_texts[shared.fetched];
        recorder.sample(now);
    }

    // Called between clocks.
    CXXRTL_ALWAYS_INLINE bool stops(Console &design, bool frame_ended) {
        shared.frame += frame_ended;
        uint32_t clock = design.p_cpu_2e_clock.curr.data[0], events = 0;
        uint32_t address = design.p_cpu_2e___read____data.curr.data[0];
        uint32_t code = design.p_cpu_2e_state.curr.data[0] & 3;
        if (clock == 0) {
            uint32_t now_line = design.p_display_2e_raster_2e_line.curr.data[0];
            events = CYCLE | (now_line != line) * LINE | (code == 3) * INTERRUPT |
                     (code == 2 && last_code != 2) * DMA;
            if (code == 0) {
                events |= FETCH;
                shared.fetched = address;
            }
            line = now_line;
            last_code = code;
        } else if (clock == 6) { // the byte is on the bus, and a write has reached the RAM
            events = !design.p_cpu_2e_mwr__n.curr.data[0] * WRITE |
                     (!design.p_cpu_2e_mrd__n.curr.data[0] && code == 1) * READ;
        }
        if (design.p_cpu_2e_q.curr.data[0] != q)
            events |= (q = !q) ? Q_RISE : Q_FALL;
        shared.seen = events;
        return events && events & (shared.stop_anywhere | shared.stop_at[address]);
    }

private:
    uint32_t line = 0, last_code = 1;
    bool q = false;
};

EXPORT Shared *s2_shared(Probe *probe) { return &probe->shared; }

// A line for each signal and memory: its path, its width and the address of its storage.
EXPORT const char *s2_names(Probe *probe) { return probe->names.c_str(); }

// Brings every signal up to date, as it will be in the coming clock, without a clock edge.
EXPORT void s2_settle(Probe *probe) {
    probe->console->prev_p_clk.set(true);
    probe->console->eval();
    probe->console->debug_eval();
}

EXPORT void s2_add_channel(Probe *probe, const uint32_t *word, uint32_t width) {
    probe->recorder.add(word, width);
}

EXPORT uint32_t s2_add_text(Probe *probe, const char *text) {
    probe->recorder.texts.push_back(text);
    return probe->recorder.texts.size() - 1;
}

// With null, the recording is VCD text.
EXPORT void s2_start_recording(Probe *probe, const Recorder::Fst *fst) {
    if (fst)
        probe->recorder.fst = *fst;
    probe->recording = true;
}

EXPORT void s2_finish_recording(Probe *probe, uint64_t now) {
    probe->recorder.finish(now);
    probe->recording = false;
}

// The VCD text since the last call, valid until the next.
EXPORT const char *s2_take_vcd(Probe *probe) {
    static thread_local std::string taken;
    taken.swap(probe->recorder.vcd);
    probe->recorder.vcd.clear();
    return taken.c_str();
}
