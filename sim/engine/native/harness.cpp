// Clocks the generated model, with a television and a loudspeaker on its pins.
// sim/engine/model.py calls the C functions at the end.

#include "runtime.h"

// build.py marks the design's two functions with this. GCC compiles three times as fast if it
// simplifies them once, before copying them, and Clang's `flatten` does not reach them.
#ifdef __clang__
#define COPIED_INTO_THE_LOOP CXXRTL_ALWAYS_INLINE
#else
#define COPIED_INTO_THE_LOOP inline __attribute__((flatten))
#endif

#include "console.h" // generated from hdl/
#include "loudspeaker.h"
#include "television.h"

#ifdef _WIN32
#define EXPORT extern "C" __declspec(dllexport)
#else
#define EXPORT extern "C" __attribute__((visibility("default")))
#endif

using Console = cxxrtl_design::p_console;

#if PROBED
#include "probe.h"
#else
struct Probe {
    static constexpr bool recording = false;
    void sample(Console &, uint64_t) {}
    bool stops(Console &, bool) { return false; }
};
#endif

namespace {

struct Bench {
    Console console;
    Probe probe;
    Television television;
    Loudspeaker loudspeaker;
    uint64_t clocks = 0;
    uint32_t pins = 0;
};

enum : uint32_t { VIDEO = 1, SYNC_N = 2, SPEAKER = 4 };

// One clock. All logic is between registers, so one evaluation settles it.
// Returns the output pins as they were during the clock, before its closing edge.
template <class Sample>
CXXRTL_ALWAYS_INLINE uint32_t tick(Console &console, Sample sample) {
    console.p_ce.set(true);
    console.p_rst.set(false);
    console.prev_p_clk.set(false);
    console.p_clk.set(true);
    console.Console::eval();
    sample();
    uint32_t pins = console.p_video.data[0] * VIDEO | console.p_sync__n.data[0] * SYNC_N |
                    console.p_speaker.data[0] * SPEAKER;
    Unobserved unobserved;
    console.commit(unobserved);
    return pins;
}

__attribute__((noinline)) bool watch(Bench &bench, uint64_t now, uint32_t pins) {
    if ((pins ^ bench.pins) & SPEAKER)
        bench.loudspeaker.update(now, pins & SPEAKER);
    bench.pins = pins;
    return bench.television.update(now, pins & VIDEO, !(pins & SYNC_N));
}

struct Storage {
    const char *name;
    uint32_t *words;
    size_t depth;
};

template <size_t Width>
Storage storage(const char *name, cxxrtl::value<Width> &value) {
    return {name, value.data, 1};
}

template <size_t Width>
Storage storage(const char *name, cxxrtl::memory<Width> &memory) {
    return {name, memory[0].data, memory.depth};
}

// Says whether `wire` holds `value`. Storing it back changes nothing, but lets the compiler know.
template <size_t Width>
CXXRTL_ALWAYS_INLINE bool holds(cxxrtl::wire<Width> &wire, uint32_t value) {
    if (wire.curr.data[0] != value)
        return false;
    wire.curr.data[0] = wire.next.data[0] = value;
    return true;
}

// Whether an ordinary machine cycle is about to begin. From here the compiler can work out the
// clock's phase and the strobes for eight clocks, and drop from each the logic that it leaves idle.
CXXRTL_ALWAYS_INLINE bool cycle_begins(Console &c) {
    if (c.p_clear.data[0] || c.p_cpu_2e_state.curr.data[0] >= 8) // RESET and INITIALISE
        return false;
    c.p_clear.data[0] = 0;
    c.p_cpu_2e_state.curr.data[0] &= 7;
    return holds(c.p_cpu_2e_clock, 0) && holds(c.p_cpu_2e_tpa, 0) && holds(c.p_cpu_2e_tpb, 0) &&
           holds(c.p_cpu_2e_mrd__n, 1) && holds(c.p_cpu_2e_mwr__n, 1) &&
           holds(c.p_cpu_2e_data__oe, 0) && holds(c.p_display_2e_raster_2e_last__tpa, 0) &&
           holds(c.p_display_2e_raster_2e_last__tpb, 1);
}

// Every clock is the same `step`, whichever way it is reached: `unrolled` is only a matter of speed.
template <bool unrolled, class Sample>
CXXRTL_ALWAYS_INLINE bool run(Bench &bench, Console &console, uint64_t limit, Sample sample) {
    uint64_t now = bench.clocks, last = now + limit - 1;
    uint64_t wake = std::min(last, bench.television.deadline);
    uint32_t old_pins = bench.pins;
    bool frame_ended = false;
    auto step = [&]() __attribute__((always_inline)) {
        uint32_t pins = tick(console, [&] { sample(now); });
        bool going = true;
        if (__builtin_expect(pins != old_pins || now == wake, 0)) {
            frame_ended = watch(bench, now, old_pins = pins);
            wake = std::min(last, bench.television.deadline);
            going = !frame_ended && now != last;
        }
        now++;
        return !bench.probe.stops(console, frame_ended) && going;
    };
    for (bool going = limit; going;)
        if (unrolled && cycle_begins(console))
            going = step() && step() && step() && step() && step() && step() && step() && step();
        else
            going = step();
    bench.clocks = now;
    return frame_ended;
}

__attribute__((noinline)) bool record(Bench &bench, uint64_t limit) {
    auto sample = [&](uint64_t now) { bench.probe.sample(bench.console, now); };
    return run<false>(bench, bench.console, limit, sample);
}

} // namespace

EXPORT Bench *s2_create() { return new Bench; }

EXPORT void s2_destroy(Bench *bench) { delete bench; }

// Runs until a frame ends, and says so, or for `limit` clocks, or until the probe stops it.
EXPORT __attribute__((flatten)) bool s2_run(Bench *bench, uint64_t limit) {
    if (bench->probe.recording)
        return record(*bench, limit);
    // As a local, the design's state can live in registers, and its temporaries vanish.
    Console console = std::move(bench->console);
    bool frame_ended = run<true>(*bench, console, limit, [](uint64_t) {});
    bench->console = std::move(console);
    return frame_ended;
}

#if PROBED
EXPORT Probe *s2_probe(Bench *bench) { return bench->probe.attach(bench->console); }
#endif

EXPORT uint64_t s2_clocks(Bench *bench) { return bench->clocks; }

EXPORT uint32_t s2_pins(Bench *bench) { return bench->pins; }

EXPORT const uint8_t *s2_picture(Bench *bench) { return bench->television.picture; }

// Moves up to `room` samples out of the loudspeaker and returns how many.
EXPORT size_t s2_take_sound(Bench *bench, int16_t *out, size_t room) {
    bench->loudspeaker.update(bench->clocks, bench->pins & SPEAKER);
    auto &samples = bench->loudspeaker.samples;
    size_t count = std::min(room, samples.size());
    std::copy_n(samples.begin(), count, out);
    samples.erase(samples.begin(), samples.begin() + count);
    return count;
}

// The storage of a port, register or memory: one word for each row. Null if it is not listed.
// CXXRTL's own table of names would take half as long again to compile.
EXPORT uint32_t *s2_find(Bench *bench, const char *name, size_t *depth) {
    auto &c = bench->console;
    for (const Storage &item : {
             storage("keys_a", c.p_keys__a),
             storage("keys_b", c.p_keys__b),
             storage("clear", c.p_clear),
             storage("cpu r", c.memory_p_cpu_2e_r),
             storage("cpu d", c.p_cpu_2e_d.curr),
             storage("cpu df", c.p_cpu_2e_df.curr),
             storage("cpu x", c.p_cpu_2e_x.curr),
             storage("cpu p", c.p_cpu_2e_p.curr),
             storage("cpu t", c.p_cpu_2e_t.curr),
             storage("cpu ie", c.p_cpu_2e_ie.curr),
             storage("cpu q", c.p_cpu_2e_q.curr),
             storage("cpu clock", c.p_cpu_2e_clock.curr),
             storage("cpu state", c.p_cpu_2e_state.curr),
             storage("cpu opcode", c.p_cpu_2e_opcode.curr),
             storage("memory rom", c.memory_p_memory_2e_rom),
             storage("memory ram", c.memory_p_memory_2e_ram),
             storage("cartridge rom", c.memory_p_cartridge_2e_rom),
             storage("cartridge pages", c.memory_p_cartridge_2e_pages),
         })
        if (!std::strcmp(item.name, name)) {
            *depth = item.depth;
            return item.words;
        }
    return nullptr;
}
