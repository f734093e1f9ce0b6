"""What is written to files: recordings and Verilog."""
