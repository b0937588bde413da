# Generated from fpga/registers.toml by `make generate`. Do not edit.

set core_base 0x43C00000 ;# Bus address of these registers
set dma_base 0x40400000 ;# Bus address of the AXI DMA's registers
set window 0x10000 ;# Bytes of address space that each takes
