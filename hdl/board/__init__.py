"""The board-free parts that join the console to a monitor, keypads and a serial port."""
