// Bus cycles that the design's own CPU is made to run, in a trial run that leaves no trace.
// They keep to the bus's rules: the cycle in progress ends first, and WAIT stretches each one.
#pragma once

#include "registers.h"

namespace {

constexpr int NO_ANSWER = -1;

class BusDriver {
public:
    enum Mode {
        DATA,
        OPCODES,  // reads are fetches, which a design can tell from other reads
        NO_WAITS, // WAIT and CLEAR are ignored, so a slow memory reads as rubbish
    };

    State &state;
    TrialRun trial; // as far as the start of a cycle
    bool is_ready = false;
    bool is_forced = false; // WAIT or CLEAR was overruled, so the memory may not be listening

    explicit BusDriver(State &state, Mode mode = DATA) : state(state), trial(state), mode(mode) {
        if (mode == NO_WAITS) {
            force(0);
            is_ready = finish_cycle();
            return;
        }
        is_ready = (is_out_of_reset() && start()) || start_with_inputs_at_rest() || start() ||
                   start_by_force(false) || start_by_force(true);
    }

    // These two go on from one cycle to the next, within the caller's own excursion.
    int read(TrialRun &run, uint32_t address) {
        bool is_fetch = mode == OPCODES;
        is_fetch ? set(FETCH_CYCLE) : set(READ_CYCLE);
        return cycle(run, address) ? state.get(is_fetch ? OPCODE_FIELD : D_FIELD) : NO_ANSWER;
    }

    bool write(TrialRun &run, uint32_t address, uint8_t byte) {
        set(WRITE_CYCLE);
        state.put(D_FIELD, byte);
        return cycle(run, address);
    }

    // No read sees what another did, such as switching a bank.
    int read(uint32_t address) {
        TrialRun run(state);
        return read(run, address);
    }

private:
    // A CPU that must be forced is single-stepped, to give a slow memory its time.
    static constexpr uint32_t SLOW_STEP = 256, NEVER = ~0u;

    Mode mode;
    uint32_t overrule_after = NEVER; // clocks of WAIT

    // Whether the CPU ends its cycle, and can then read. If not, that is undone.
    bool start() {
        if (finish_cycle() && can_read())
            return true;
        trial.undo();
        return false;
    }

    // The program may itself have run into a device that is never ready.
    bool can_read() {
        uint32_t counter = get_register(state, state.get(P_FIELD));
        return read(counter) != NO_ANSWER || read(0) != NO_ANSWER ||
               read(counter ^ 0x8000) != NO_ANSWER;
    }

    // For Pause, Load and Reset. An input that does not hold the CPU may select a bank, and stays.
    bool start_with_inputs_at_rest() {
        std::vector<int> resting;
        for (int field : INPUT_FIELDS)
            if (field >= 0 && field != CE_FIELD && state.get(field) != FIELDS[field].init)
                resting.push_back(field);
        auto start_without = [&](int kept) {
            trial.undo();
            obey_clear();
            for (int field : resting)
                if (field >= 0 && field != kept)
                    state.put(field, FIELDS[field].init);
            state.settle(&trial.journal);
            return start();
        };
        if (resting.empty() || !start_without(-1))
            return false;
        for (int &field : resting)
            if (start_without(field))
                field = -1;
        return start_without(-1);
    }

    // For a CPU that the design holds by itself: in this cycle only, or in all.
    bool start_by_force(bool always) {
        force(SLOW_STEP);
        bool finished = finish_cycle();
        if (!always)
            force(NEVER);
        if (finished && can_read())
            return is_forced = true;
        trial.undo();
        return false;
    }

    void force(uint32_t after) {
        overrule_after = after;
        state.put(CLEAR_OVERRULED_FIELD, after != NEVER);
        state.settle(&trial.journal);
    }

    // A write or a port's strobe that the design has yet to see is left out, so that memory stays
    // as it is now. Anything else must run to its end, or the next read could meet this one's
    // leavings.
    bool finish_cycle() {
        if (!await_end_of_reset())
            return false;
        Taps taps = state.taps();
        bool is_stalled = (taps.clock || port()) && !is_clocked();
        if (taps.clock == 0 && !(port() && (is_stalled || !ONE_EDGE)))
            return true;
        if (holds(WRITING) && (taps.mwr_n || !is_stalled))
            change(NO_WRITE);
        while (state.taps().clock != LAST_CLOCK)
            if (!step(trial, port() != 0))
                return false;
        if (!ONE_EDGE && is_fetching_a_port())
            change(NO_FETCH);
        return step(trial);
    }

    // An N line may be a clock, so it must not rise for an instant as the next cycle begins.
    bool is_fetching_a_port() {
        TrialRun run(state);
        return step(run) && port();
    }

    // A reset cuts the cycle in progress short, and Load mode ends it with no waits.
    void obey_clear() {
        if (is_out_of_reset())
            return;
        if (holds(WRITING))
            change(NO_WRITE);
        for (uint32_t waited = 0; waited < TIMEOUT_CLOCKS && state.taps().clock; waited++)
            trial.tick();
        // What was cut short gets a cycle's time to come to rest.
        for (uint32_t waited = 0; waited < CYCLE_CLOCKS && control().wait_n; waited++)
            trial.tick();
    }

    bool await_end_of_reset() {
        for (uint32_t waited = 0; !is_out_of_reset(); waited++)
            if (waited == TIMEOUT_CLOCKS || !changes_in_a_tick(trial))
                return false;
        return true;
    }

    bool is_clocked() {
        TrialRun run(state);
        uint32_t clock = state.taps().clock;
        run.tick();
        return state.taps().clock != clock;
    }

    bool cycle(TrialRun &run, uint32_t address) {
        state.put(ADDRESS_FIELD, address);
        state.settle(&run.journal);
        for (uint32_t clock = 0; clock < CYCLE_CLOCKS; clock++)
            if (!step(run))
                return false;
        return true;
    }

    // One of the CPU's own clocks. It fails if that never comes, or if a reset cuts it short.
    bool step(TrialRun &run, bool drops_port = false) {
        uint32_t clock = state.taps().clock;
        // A memory that counts from MRD must not be left to finish with half of the address.
        bool hurries = !state.taps().mrd_n && clock < LOW_ADDRESS_CLOCK;
        bool overruled = false, at_rest = false;
        for (uint32_t waited = 0; waited < TIMEOUT_CLOCKS && is_out_of_reset(); waited++) {
            bool is_due = hurries || at_rest || waited >= overrule_after;
            if (!overruled && overrule_after != NEVER && is_due)
                overrule_wait(run, overruled = true);
            else if (at_rest)
                break;
            if (waited)
                at_rest = !changes_in_a_tick(run, drops_port);
            else
                tick(run, drops_port);
            if (uint32_t next = state.taps().clock; next != clock) {
                if (overruled)
                    overrule_wait(run, false);
                return next == (clock + 1) % CYCLE_CLOCKS && !state.oscillating;
            }
        }
        return false;
    }

    // The N lines are dropped as TPB rises, unless the CPU has yet to get the port's byte.
    void tick(TrialRun &run, bool drops_port) {
        for (bool is_rise : {false, true}) {
            is_rise ? state.rise(&run.journal) : state.fall(&run.journal);
            if (drops_port && state.taps().clock == LAST_CLOCK && control().wait_n)
                change(NO_PORT);
        }
    }

    bool changes_in_a_tick(TrialRun &run, bool drops_port = false) {
        Variables before;
        std::memcpy(&before, &state.variables, sizeof before);
        size_t first = run.journal.size();
        tick(run, drops_port);
        bool changed = std::memcmp(&before, &state.variables, sizeof before);
        for (size_t i = first; i < run.journal.size(); i++)
            changed |= run.journal[i].before != run.journal[i].after;
        return changed;
    }

    void overrule_wait(TrialRun &run, bool level) {
        state.put(WAIT_OVERRULED_FIELD, level);
        state.settle(&run.journal);
    }

    Control control() const { return sense_control(state.variables, state.memories); }

    bool is_out_of_reset() const { return control().clear_n; }

    uint32_t port() const { return control().n; }

    template <size_t Count> void set(const Setting (&settings)[Count]) {
        for (const Setting &each : settings)
            state.put(each.field, (state.get(each.field) & ~each.mask) | each.value);
    }

    template <size_t Count> void change(const Setting (&settings)[Count]) {
        set(settings);
        state.settle(&trial.journal);
    }

    template <size_t Count> bool holds(const Setting (&settings)[Count]) const {
        for (const Setting &each : settings)
            if ((state.get(each.field) & each.mask) != each.value)
                return false;
        return true;
    }
};

// The byte that the read or write in progress will transfer, which a slow device has yet to give.
int transferred(State &state) {
    TrialRun trial(state);
    Taps taps = state.taps();
    bool is_write = !taps.mwr_n;
    uint32_t last_clock = is_write ? WRITE_CLOCKS_STOP - 1 : LAST_CLOCK;
    for (uint32_t waited = 0; waited < 2 * TIMEOUT_CLOCKS; waited++) {
        for (bool is_rise : {false, true}) {
            is_rise ? state.rise(&trial.journal) : state.fall(&trial.journal);
            Taps next = state.taps();
            if (next.clock < taps.clock || next.clock > last_clock)
                return is_write || taps.clock == last_clock ? int(taps.bus) : NO_ANSWER;
            taps = next;
        }
    }
    return is_write ? int(taps.bus) : NO_ANSWER;
}

} // namespace
