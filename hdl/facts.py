"""The console's clock, raster, memory map and keys.

The gateware, the simulator and its C++ all take them from here. This module imports nothing, so
that a command need not wait for Amaranth to learn them.
"""

# Time. The oscillator is trimmed until the frames come at the mains frequency.
FRAME_RATE = 60
CYCLE_CLOCKS = 8
LINE_CYCLES = 14
FRAME_LINES = 262
LINE_CLOCKS = LINE_CYCLES * CYCLE_CLOCKS
FRAME_CLOCKS = FRAME_LINES * LINE_CLOCKS
CLOCK_HZ = FRAME_RATE * FRAME_CLOCKS

# The raster (CDP1861C datasheet, figures 2 and 4). Line 0 is the first of vertical sync.
SYNC_LINES = range(16)
PICTURE_LINES = range(80, 208)
PIXEL_CLOCKS = range(32, 96)  # from the start of a line's sync pulse
PICTURE_BYTES = len(PICTURE_LINES) * len(PIXEL_CLOCKS) // 8

# How a television reads that raster, in clocks.
BROAD_PULSE = 10  # a horizontal pulse has 9
SYNC_LOST = 3 * LINE_CLOCKS  # without a pulse

# The memory map (service manual, figure 10).
PAGE_SIZE = 256
SYSTEM_ROM_SIZES = (1024, 2048)  # the second kilobyte is the built-in games
RAM = range(0x0800, 0x0A00)
SLOT_PAGES = 16  # the slot has twelve address lines
CARTRIDGE_PAGES = (*range(0x04, 0x08), *range(0x0A, 0x10))
OPEN_BUS = 0xFF  # the bus has pull-ups

#: The keys on one keypad, and all of them in the order of every word of keys.
PAD_KEYS = 10
KEYS = (*(f"{pad}{digit}" for pad in "AB" for digit in range(PAD_KEYS)), "CLEAR")
