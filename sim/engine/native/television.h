// A television: composite sync and video in, pictures out. It knows nothing of the console's insides.
#pragma once

#include <cstdint>
#include <cstring>

class Television {
public:
    static constexpr uint32_t FRAME_CLOCKS = 29344;
    static constexpr uint32_t ROWS = 128, COLUMNS = 64;

    // The last whole picture: 8 bytes a scan line, leftmost pixel in bit 7.
    uint8_t picture[ROWS * COLUMNS / 8] = {};

    // The next clock at which `update` must be called even if no pin changes.
    uint64_t deadline = 0;

    // Takes the pins as they are during clock `now`. Returns whether that clock ends a frame.
    bool update(uint64_t now, bool new_video, bool new_sync) {
        bool line_starts = new_sync && !sync;
        if (video && (!new_video || line_starts))
            paint(white_since - line_start, now - line_start);
        if (new_video && (!video || line_starts))
            white_since = now;
        if (line_starts) {
            line_start = now;
            line++;
        }
        if (sync && !new_sync && now - line_start < BROAD_PULSE)
            in_vertical_sync = false;
        video = new_video;
        sync = new_sync;

        bool ends = false;
        uint64_t length = now + 1 - frame_start;
        if (sync && now + 1 - line_start == BROAD_PULSE) {
            // Sync that starts with the frame, at power-on or after CLEAR, ends nothing.
            ends = !in_vertical_sync && length > SYNC_LOST;
            in_vertical_sync = true;
            // The last broad pulse runs into the pulse of line 16, which so has no edge to count.
            line = 16;
        }
        bool sync_lost = now - line_start > SYNC_LOST;
        if (sync_lost)
            in_vertical_sync = false;
        if (length >= (sync_lost ? FRAME_CLOCKS : 2 * FRAME_CLOCKS)) {
            ends = true;
            std::memset(screen, 0, sizeof screen);
        }
        if (ends) {
            std::memcpy(picture, screen, sizeof screen);
            std::memset(screen, 0, sizeof screen);
            frame_start = now + 1;
        }

        deadline = UINT64_MAX;
        for (uint64_t clock : {line_start + BROAD_PULSE - 1, line_start + SYNC_LOST + 1,
                               frame_start + FRAME_CLOCKS - 1, frame_start + 2 * FRAME_CLOCKS - 1})
            if (clock > now && clock < deadline)
                deadline = clock;
        return ends;
    }

private:
    static constexpr uint32_t BROAD_PULSE = 10;    // clocks; a horizontal pulse has 9
    static constexpr uint32_t SYNC_LOST = 3 * 112; // clocks without a pulse
    static constexpr uint32_t FIRST_LINE = 80, FIRST_CLOCK = 32;

    uint8_t screen[sizeof picture] = {};
    uint64_t frame_start = 0, line_start = 0, white_since = 0;
    uint32_t line = 0;
    bool video = false, sync = false, in_vertical_sync = false;

    // Lights the current line between two clocks, counted from its sync pulse.
    void paint(uint64_t from, uint64_t to) {
        uint32_t row = line - FIRST_LINE;
        if (row >= ROWS)
            return;
        for (uint64_t clock = from; clock < to && clock < FIRST_CLOCK + COLUMNS; clock++)
            if (clock >= FIRST_CLOCK)
                screen[row * 8 + (clock - FIRST_CLOCK) / 8] |= 0x80 >> (clock - FIRST_CLOCK) % 8;
    }
};
