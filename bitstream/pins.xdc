# Zedboard pins, as docs/wiring.md wires them. Banks 13 and 33 are fixed at 3.3 V.

# JA1 to JA4: the loop DAC
set_property -dict {PACKAGE_PIN Y11 IOSTANDARD LVCMOS33} [get_ports dac_cs_n]
set_property -dict {PACKAGE_PIN AA11 IOSTANDARD LVCMOS33} [get_ports dac_din]
set_property -dict {PACKAGE_PIN Y10 IOSTANDARD LVCMOS33} [get_ports dac_ldac_n]
set_property -dict {PACKAGE_PIN AA9 IOSTANDARD LVCMOS33} [get_ports dac_sclk]

# JB1 to JB4: the ADC
set_property -dict {PACKAGE_PIN W12 IOSTANDARD LVCMOS33} [get_ports adc_cnvst]
set_property -dict {PACKAGE_PIN W11 IOSTANDARD LVCMOS33 PULLUP true} [get_ports converters_fitted_n]
set_property -dict {PACKAGE_PIN V10 IOSTANDARD LVCMOS33 PULLDOWN true} [get_ports adc_dout]
set_property -dict {PACKAGE_PIN W8 IOSTANDARD LVCMOS33} [get_ports adc_sclk]

# JB7, JB8 and JB10: the bias DAC
set_property -dict {PACKAGE_PIN V12 IOSTANDARD LVCMOS33} [get_ports bias_cs_n]
set_property -dict {PACKAGE_PIN W10 IOSTANDARD LVCMOS33} [get_ports bias_din]
set_property -dict {PACKAGE_PIN V8 IOSTANDARD LVCMOS33} [get_ports bias_sclk]

# LD0 to LD7
set_property -dict {PACKAGE_PIN T22 IOSTANDARD LVCMOS33} [get_ports {leds[0]}]
set_property -dict {PACKAGE_PIN T21 IOSTANDARD LVCMOS33} [get_ports {leds[1]}]
set_property -dict {PACKAGE_PIN U22 IOSTANDARD LVCMOS33} [get_ports {leds[2]}]
set_property -dict {PACKAGE_PIN U21 IOSTANDARD LVCMOS33} [get_ports {leds[3]}]
set_property -dict {PACKAGE_PIN V22 IOSTANDARD LVCMOS33} [get_ports {leds[4]}]
set_property -dict {PACKAGE_PIN W22 IOSTANDARD LVCMOS33} [get_ports {leds[5]}]
set_property -dict {PACKAGE_PIN U19 IOSTANDARD LVCMOS33} [get_ports {leds[6]}]
set_property -dict {PACKAGE_PIN U14 IOSTANDARD LVCMOS33} [get_ports {leds[7]}]
