// Memory as the CPU would find it. There is no memory map here: only what its bus cycles show.
#pragma once

#include <algorithm>

#include "bus_driver.h"

namespace {

class MemoryAccess {
public:
    explicit MemoryAccess(State &state, BusDriver::Mode mode = BusDriver::DATA)
        : state(state), bus(state, mode) {}

    int read(uint16_t address) {
        return bus.is_ready && is_readable(address) ? bus.read(address) : NO_ANSWER;
    }

    // The same number for all the mirrors of a byte of RAM, and 0 where there is none.
    uint64_t cell(uint16_t address) {
        uint64_t cell = 0;
        // A row may hold several bytes, so the bits that follow the data count too.
        for (const Change &change : rows_at(address, 0)) {
            uint64_t place = static_cast<char *>(change.row) - reinterpret_cast<char *>(&state);
            uint64_t bit = __builtin_ctzll(change.before ^ change.after);
            cell = cell * 0x9E3779B97F4A7C15 + (place << 6 | bit) + 1;
        }
        return cell;
    }

    // Changes the bytes until this object goes. Returns their rows, or none unless all are RAM.
    Journal write(uint16_t address, const uint8_t *bytes, size_t count) {
        Journal all;
        for (size_t i = 0; i < count; i++) {
            Journal rows = rows_at(address + i, bytes[i]);
            if (rows.empty())
                return rows;
            store(bus.trial, rows, &Change::after);
            all.insert(all.end(), rows.begin(), rows.end());
        }
        return all;
    }

private:
    static constexpr uint32_t PAGES = 0x10000 / PAGE_SIZE;

    State &state;
    BusDriver bus;
    enum : uint8_t { UNTRIED, HEARD, UNHEARD } pages[PAGES] = {};

    // A design that holds its CPU may have taken the bus away, or left a stale byte on it. Then a
    // whole page reads alike, so what is read by force counts only in a page that does not.
    bool is_readable(uint16_t address) {
        auto &known = pages[address / PAGE_SIZE];
        if (bus.is_forced && known == UNTRIED)
            known = follows_the_address(address - address % PAGE_SIZE) ? HEARD : UNHEARD;
        return known != UNHEARD;
    }

    bool follows_the_address(uint16_t page) {
        int first = bus.read(page);
        TrialRun run(state);
        if (first != NO_ANSWER) // blank RAM gets a byte that stands out
            store(run, rows_at(page, ~first), &Change::after);
        first = NO_ANSWER;
        for (uint32_t offset = 0; offset < PAGE_SIZE; offset++) {
            int byte = bus.read(page + offset);
            if (first == NO_ANSWER)
                first = byte;
            else if (byte != NO_ANSWER && byte != first)
                return true;
        }
        return false;
    }

    // The rows of the RAM at an address, or none. They come out differently when `byte` is written
    // there, which is their `after`, and when its complement is, which is their `before`.
    Journal rows_at(uint16_t address, uint8_t byte) {
        Journal rows;
        if (!bus.is_ready)
            return rows;
        uint8_t other = ~byte;
        bool holds = note_write(address, byte, rows, &Change::after);
        if (rows.empty())
            return rows;
        holds &= note_write(address, other, rows, &Change::before);
        auto is_same = [](const Change &change) { return change.before == change.after; };
        rows.erase(std::remove_if(rows.begin(), rows.end(), is_same), rows.end());
        // A write that also switches a bank cannot be read back, but its rows alone can.
        auto reads_as = [&](uint8_t wanted, Word Change::*value) {
            TrialRun run(state);
            store(run, rows, value);
            return bus.read(run, address) == wanted;
        };
        if (rows.empty() || holds ||
            (reads_as(byte, &Change::after) && reads_as(other, &Change::before)))
            return rows;
        return {};
    }

    // Notes what a write leaves in each row, as its `value`. Says whether the byte reads back.
    bool note_write(uint16_t address, uint8_t byte, Journal &rows, Word Change::*value) {
        TrialRun run(state);
        // The read also gives a posted write its time to land.
        bool holds = bus.write(run, address, byte) && bus.read(run, address) == byte;
        for (const Change &change : run.journal) {
            auto is_it = [&](const Change &each) { return each.row == change.row; };
            auto found = std::find_if(rows.begin(), rows.end(), is_it);
            if (found == rows.end())
                found = rows.insert(found, {change.row, change.size, change.before, change.before});
            (*found).*value = change.after;
        }
        return holds;
    }

    void store(TrialRun &run, const Journal &rows, Word Change::*value) {
        for (const Change &change : rows) {
            Word old = 0;
            std::memcpy(&old, change.row, change.size);
            run.journal.push_back({change.row, change.size, old, change.*value});
            std::memcpy(change.row, &(change.*value), change.size);
        }
        state.settle(&run.journal);
    }
};

// Whether the CPU would read these bytes back after `poke`. A cache, for one, may hide them.
bool can_poke(State &state, uint16_t address, const uint8_t *bytes, size_t count) {
    MemoryAccess access(state);
    std::vector<uint64_t> cells;
    for (size_t i = 0; i < count; i++)
        cells.push_back(access.cell(address + i));
    if (count && access.write(address, bytes, count).empty())
        return false;
    // Of two bytes for one cell, through its mirrors, the later counts.
    for (size_t i = 0; i < count; i++)
        if (access.read(address + i) != bytes[i] &&
            std::find(cells.begin() + i + 1, cells.end(), cells[i]) == cells.end())
            return false;
    return true;
}

// Changes all of the bytes if they are all in RAM, and says so; otherwise none.
bool poke(State &state, uint16_t address, const uint8_t *bytes, size_t count) {
    Journal rows = MemoryAccess(state).write(address, bytes, count);
    // A version 1 state may hold a poke that only a CPU which ignores WAIT and CLEAR can make.
    if (rows.empty())
        rows = MemoryAccess(state, BusDriver::NO_WAITS).write(address, bytes, count);
    for (const Change &change : rows)
        std::memcpy(change.row, &change.after, change.size);
    state.settle();
    return !count || !rows.empty();
}

} // namespace
