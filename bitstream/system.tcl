# The block design. One clock, FCLK0 at 100 MHz, drives all of it.
#
#   ps GP0 -> control -> dma, core        registers
#   ps HP0 <- memory <- dma <-> core      samples

proc configure {cell settings} {
    dict for {key value} $settings {lappend properties CONFIG.$key $value}
    set_property -dict $properties [get_bd_cells $cell]
}

proc ip {cell kind settings} {
    create_bd_cell -type ip -vlnv xilinx.com:ip:$kind $cell
    configure $cell $settings
}

proc bus {master slave} {
    connect_bd_intf_net [get_bd_intf_pins $master] [get_bd_intf_pins $slave]
}

proc net {driver args} {
    foreach pin $args {connect_bd_net [get_bd_pins $driver] [get_bd_pins $pin]}
}

proc port {name pin args} {
    connect_bd_net [create_bd_port {*}$args $name] [get_bd_pins $pin]
}

proc map {space segment offset range} {
    assign_bd_address -offset $offset -range $range \
        -target_address_space [get_bd_addr_spaces $space] [get_bd_addr_segs $segment]
}

# The preset holds the board's memory and MIO settings, and overwrites whatever came before it.
ip ps processing_system7 {preset ZedBoard}
configure ps {
    PCW_FPGA0_PERIPHERAL_FREQMHZ 100
    PCW_USE_S_AXI_HP0 1
    PCW_USE_FABRIC_INTERRUPT 1
    PCW_IRQ_F2P_INTR 1
    PCW_SPI0_PERIPHERAL_ENABLE 1
    PCW_SPI0_SPI0_IO EMIO
}
apply_bd_automation -rule xilinx.com:bd_rule:processing_system7 \
    -config {make_external "FIXED_IO, DDR" Master Disable Slave Disable} [get_bd_cells ps]

ip dma axi_dma {
    c_include_sg 0
    c_sg_include_stscntrl_strm 0
    c_sg_length_width 26
    c_m_axis_mm2s_tdata_width 32
    c_mm2s_burst_size 64
    c_s2mm_burst_size 64
}
ip control smartconnect {NUM_SI 1 NUM_MI 2}
ip memory smartconnect {NUM_SI 2 NUM_MI 1}
ip reset proc_sys_reset {C_EXT_RST_WIDTH 4}
ip either util_vector_logic {C_OPERATION or C_SIZE 1}
ip high xlconstant {CONST_VAL 1}
ip low xlconstant {CONST_VAL 0}
create_bd_cell -type module -reference lightloop core
configure core {ADC_OFFSET_BINARY 0}

bus ps/M_AXI_GP0 control/S00_AXI
bus control/M00_AXI dma/S_AXI_LITE
bus control/M01_AXI core/s_axi
bus dma/M_AXI_MM2S memory/S00_AXI
bus dma/M_AXI_S2MM memory/S01_AXI
bus memory/M00_AXI ps/S_AXI_HP0
bus dma/M_AXIS_MM2S core/s_axis
bus core/m_axis dma/S_AXIS_S2MM

net ps/FCLK_CLK0 ps/M_AXI_GP0_ACLK ps/S_AXI_HP0_ACLK reset/slowest_sync_clk control/aclk memory/aclk \
    dma/s_axi_lite_aclk dma/m_axi_mm2s_aclk dma/m_axi_s2mm_aclk core/aclk
net ps/FCLK_RESET0_N reset/ext_reset_in
net reset/peripheral_aresetn control/aresetn memory/aresetn dma/axi_resetn core/aresetn

# A UIO device has one interrupt. IRQ_F2P[0] is number 29 in the device tree.
net dma/mm2s_introut either/Op1
net dma/s2mm_introut either/Op2
net either/Res ps/IRQ_F2P

# The SPI controller gives up being master if its select input is low. Nothing is read back.
net high/dout ps/SPI0_SS_I
net low/dout ps/SPI0_SCLK_I ps/SPI0_MOSI_I ps/SPI0_MISO_I
port bias_cs_n ps/SPI0_SS_O -dir O
port bias_sclk ps/SPI0_SCLK_O -dir O
port bias_din ps/SPI0_MOSI_O -dir O

foreach name {dac_cs_n dac_sclk dac_din dac_ldac_n adc_cnvst adc_sclk} {port $name core/$name -dir O}
foreach name {adc_dout converters_fitted_n} {port $name core/$name -dir I}
port leds core/leds -dir O -from 7 -to 0

map ps/Data dma/S_AXI_LITE/Reg $dma_base $window
map ps/Data core/s_axi/reg0 $core_base $window
foreach space {dma/Data_MM2S dma/Data_S2MM} {map $space ps/S_AXI_HP0/HP0_DDR_LOWOCM 0x0 0x20000000}
