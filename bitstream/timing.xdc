# The processing system's own constraints define clk_fpga_0, the one clock.

# Each converter output leaves a flip-flop, and edges that must keep their order are at least 10 ns
# apart. Under 8 ns to every pin, none can overtake another.
set_max_delay -datapath_only -from [get_clocks clk_fpga_0] \
    -to [get_ports {dac_cs_n dac_sclk dac_din adc_cnvst adc_sclk}] 8

# DOUT is sampled 40 ns after the edge that calls for it. Less 8 out and 4 in, the ADC and its
# cable have 28 ns.
set_max_delay -datapath_only -from [get_ports adc_dout] -to [get_clocks clk_fpga_0] 4

# A strap that is synchronised, a constant, lights, and SPI at 1 MHz.
set_false_path -from [get_ports converters_fitted_n]
set_false_path -to [get_ports {dac_ldac_n leds[*] bias_cs_n bias_sclk bias_din}]
