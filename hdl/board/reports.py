"""The serial port's outgoing side: each frame's picture and sound."""

from fractions import Fraction

from amaranth.hdl import Cat, Const, Module, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.crc.catalog import CRC32_ETHERNET
from amaranth.lib.fifo import SyncFIFOBuffered
from amaranth.lib.wiring import In, Out

from ..facts import PICTURE_BYTES
from . import protocol
from .monitor import FRAME_PIXELS
from .pictures import READER
from .protocol import SOUND_BYTES, TAG_BYTES
from .timers import pulses


class Reports(wiring.Component):
    """Sends a packet after each `start`. It takes 11.4 ms, so the picture holds still for it."""

    start: In(1)  #: Once in every `FRAME_PIXELS` clocks.
    tag: In(8 * TAG_BYTES)
    speaker: In(1)
    picture: Out(READER)
    byte: Out(stream.Signature(8))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.crc = crc = CRC32_ETHERNET(data_width=8).create()
        sound = self._record_sound(m)
        out, count = self.byte, Signal(range(PICTURE_BYTES))
        sent = out.valid & out.ready
        opening = Signal(8 * len(protocol.header(protocol.REPORT)) + len(self.tag))
        header = Cat(Const(byte, 8) for byte in protocol.header(protocol.REPORT))

        m.d.comb += [self.picture.address.eq(count), crc.data.eq(out.payload)]
        m.d.sync += out.valid.eq(0)

        def send(byte: Value, length: int, then: str, available: Value | int = 1) -> None:
            """The byte is a clock or more behind `count`, but the wire is busy far longer."""
            m.d.sync += [out.payload.eq(byte), out.valid.eq(available & ~sent)]
            with m.If(sent):
                m.d.sync += count.eq(count + 1)
                with m.If(count == length - 1):
                    m.d.sync += count.eq(0)
                    m.next = then

        with m.FSM() as fsm:
            with m.State("IDLE"):
                m.d.comb += crc.start.eq(1)
                m.d.sync += opening.eq(Cat(header, self.tag))
                with m.If(self.start):
                    m.next = "OPENING"
            with m.State("OPENING"):
                send(opening.word_select(count[:3], 8), len(opening) // 8, "PICTURE")
            with m.State("PICTURE"):
                send(self.picture.data, PICTURE_BYTES, "SOUND")
            with m.State("SOUND"):
                send(sound.r_data, SOUND_BYTES, "CRC", sound.r_rdy)
                m.d.comb += sound.r_en.eq(sent)
            with m.State("CRC"):
                send(crc.crc.word_select(count[:2], 8), protocol.CRC_BYTES, "IDLE")
        m.d.comb += crc.valid.eq(sent & ~fsm.ongoing("CRC"))
        return m

    def _record_sound(self, m: Module) -> SyncFIFOBuffered:
        """Samples the speaker at exactly the rate at which packets carry it away."""
        m.submodules.sound = sound = SyncFIFOBuffered(width=8, depth=257)
        samples = Signal(3)
        m.d.sync += sound.w_en.eq(0)
        with m.If(pulses(m, Fraction(8 * SOUND_BYTES, FRAME_PIXELS), "sample")):
            m.d.sync += sound.w_data.eq(Cat(self.speaker, sound.w_data))
            m.d.sync += [samples.eq(samples + 1), sound.w_en.eq(samples == 7)]
        return sound
