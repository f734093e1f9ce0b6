"""The gateware as Verilog."""
