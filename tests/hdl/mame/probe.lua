-- Runs inside MAME (0.251). mame.py writes job.lua and reads the files that this leaves.
local job = dofile("job.lua")
local machine = manager.machine
local cpu, screen = machine.devices[":ic1"], machine.screens[":screen"]
local state = cpu.state
local pictures, trace = assert(io.open("pictures", "wb")), assert(io.open("trace", "wb"))
local frame = 0

-- MAME powers up with IE = 0, where a real reset sets it.
state.IE.value = 1

local function set_key(key, down)
  local port, name = ":CLEAR", "Clear"
  if key ~= "CLEAR" then port, name = ":" .. key:sub(1, 1), key:sub(1, 1) .. " " .. key:sub(2) end
  machine.ioport.ports[port].fields[name]:set_value(down)
end

-- The 64 by 128 picture lies at (16, 64) in MAME's bitmap, which has four bytes a pixel.
local function picture()
  local pixels, bytes = screen:pixels(), {}
  for i = 0, 1023 do
    local at, byte = ((64 + i // 8) * screen.width + 16 + i % 8 * 8) * 4 + 2, 0
    for bit = 0, 7 do byte = byte << 1 | pixels:byte(at + bit * 4) >> 7 end
    bytes[i + 1] = byte
  end
  return string.char(table.unpack(bytes))
end

if job.trace then
  local cycle, registers = emu.item(cpu.items["0/m_state"]), emu.item(cpu.items["0/m_r"])
  local D, DF, X, P, IE, Q = state.D, state.DF, state.X, state.P, state.IE, state.Q
  -- A global, because a tap that is collected stops firing.
  tap = cpu.spaces["program"]:install_read_tap(0, 0xffff, "fetch", function(address, opcode)
    if cycle:read(0) == 0 then
      trace:write(string.pack("=I2BBBBBBB", address, opcode, D.value, DF.value, X.value, P.value,
        IE.value, Q.value), registers:read_block(0, 32))
    end
  end)
end

emu.register_frame_done(function()
  -- The bitmap is a frame behind.
  if frame > 0 and job.pictures then pictures:write(picture()) end
  if frame == job.frames then
    pictures:close()
    trace:close()
    assert(io.open("done", "w")):close()
    os.exit(0) -- machine:exit() often crashes while a script is loaded
  end
  frame = frame + 1
  for key, down in pairs(job.keys[frame] or {}) do set_key(key, down) end
end)
