// Memory as the CPU would find it. There is no memory map here: the design's own CPU is made to
// read or write the address, in an excursion that leaves no trace.
#pragma once

#include "design.h"

namespace {

constexpr int NO_ANSWER = -1;

class Access {
public:
    explicit Access(State &state) : state(state), excursion(state) {
        state.put(OVERRULED_FIELD, 1);
        // A write under way ends at its own address, in case the design acts as MWR rises.
        if (state.taps().clock >= WRITE_CLOCKS_START) {
            state.put(MWR_N_FIELD, 1);
            state.settle(&excursion.journal);
            excursion.tick();
        }
    }

    int read(uint32_t address) { return cycle(READ_CYCLE, address); }

    // Returns the rows that change, or nothing if the byte cannot be read back.
    Journal write(uint32_t address, uint8_t byte) {
        state.put(D_FIELD, byte);
        bool holds = cycle(WRITE_CYCLE, address) != NO_ANSWER && read(address) == byte;
        return holds ? excursion.journal : Journal();
    }

private:
    State &state;
    Excursion excursion;

    template <size_t Count> int cycle(const Setting (&settings)[Count], uint32_t address) {
        for (const Setting &setting : settings)
            state.put(setting.field, setting.value);
        state.put(ADDRESS_FIELD, address);
        state.settle(&excursion.journal);
        for (uint32_t waited = 0; waited < PATIENCE; waited++) {
            Taps taps = excursion.tick();
            if (taps.clock == LAST_CLOCK && state.taps().clock != LAST_CLOCK)
                return taps.bus;
        }
        return NO_ANSWER;
    }
};

// The rows that would hold `byte` at an address, or nothing if no RAM answers there. They are
// those that come out differently when its complement is written.
Journal rows_at(State &state, uint32_t address, uint8_t byte) {
    Journal rows, with = Access(state).write(address, byte);
    if (with.empty())
        return rows;
    Journal without = Access(state).write(address, ~byte);
    for (size_t i = 0; i < with.size() && i < without.size(); i++)
        if (with[i].row == without[i].row && with[i].after != without[i].after)
            rows.push_back(with[i]);
    return rows;
}

// The same number for all the mirrors of a byte of RAM, and 0 where there is none.
uint64_t cell_at(State &state, uint32_t address) {
    uint64_t cell = 0;
    Journal rows = rows_at(state, address, 0), others = rows;
    if (!rows.empty())
        others = rows_at(state, address, 0xFF);
    // A row may hold several bytes, so the bits that follow the data count too.
    for (size_t i = 0; i < rows.size() && i < others.size(); i++) {
        uint64_t place = static_cast<char *>(rows[i].row) - reinterpret_cast<char *>(&state);
        uint64_t bit = __builtin_ctzll((rows[i].after ^ others[i].after) | Word(1) << 63);
        cell = cell * 0x9E3779B97F4A7C15 + (place << 6 | bit) + 1;
    }
    return cell;
}

bool poke(State &state, uint32_t address, uint8_t byte) {
    Journal rows = rows_at(state, address, byte);
    for (const Change &change : rows)
        std::memcpy(change.row, &change.after, change.size);
    state.settle();
    return !rows.empty();
}

} // namespace
