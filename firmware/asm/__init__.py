"""A two-pass macro assembler for the CDP1802, and a disassembler."""
