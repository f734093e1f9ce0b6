"""show a cartridge's title, pages and checksum"""

import argparse
import zlib

from studio2.firmware.files.text import printable
from studio2.firmware.images.cartridge import join_pages

from .arguments import add_cartridge, cartridge


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_cartridge(parser)


def main(arguments: argparse.Namespace) -> None:
    slot = cartridge(arguments)
    pages = sorted(slot.pages)
    image = join_pages(slot.pages, pages)
    print("title:", printable(slot.title) or "(none)")
    print("pages:", " ".join(f"{page:02X}" for page in pages) or "(none)")
    print("bytes:", len(image))
    print(f"crc32: {zlib.crc32(image):08x}")
    if slot.system_rom:
        print(f"system ROM crc32: {zlib.crc32(slot.system_rom):08x}")
