# Runs build.tcl against stand-ins for Vivado, and checks what it asked for against the Verilog, the
# register map, the Zedboard and the wiring page. It cannot show that Vivado accepts the design.

set root [file normalize [file dirname [info script]]/../..]
source $root/bitstream/check/vivado.tcl

proc text path {
    set channel [open $::root/$path]
    try {return [read $channel]} finally {close $channel}
}

proc expect {what got want} {
    if {$got ne $want} {
        puts stderr "$what: got {$got}, want {$want}"
        exit 1
    }
    incr ::checks
}

# build returns the files that build.tcl would write, after a run with these results.
proc build {progress slack} {
    foreach record {files cells ports nets buses properties addresses written} {set ::$record {}}
    set ::results [dict create PROGRESS $progress SLACK $slack]
    set ::argv build/bitstream
    if {[catch {uplevel #0 [list source $::root/bitstream/build.tcl]} message] && ![string match "the *" $message]} {
        error $::errorInfo
    }
    return [lsort $::written]
}

proc driver pin {lindex $::nets [lsearch -exact $::nets $pin]-1}

expect "outputs of a failed run" [build 40% 1.0] {}
expect "outputs when timing is missed" [build 100% -0.1] {}
expect "outputs" [build 100% 0.1] {lightloop.bit lightloop.xsa}
expect "part" $part xc7z020clg484-1
foreach path $files {
    expect "$path exists" [file exists $path] 1
    if {[file extension $path] eq ".xdc"} {source $path}
}

# Every connection joins cells that exist, and no input has two drivers.
foreach pin [concat $nets $buses] {
    expect "$pin is in the design" [expr {[dict exists $ports $pin] || [dict exists $cells [file dirname $pin]]}] 1
}
set inputs [lmap {from to} [concat $nets $buses] {set to}]
expect "inputs driven once" [lsort $inputs] [lsort -unique $inputs]

# Each port of the Verilog is on a bus, on the clock or reset, or at a pin of its direction and width.
set verilog [text fpga/rtl/[dict get $cells core].v]
foreach {- direction top name} [regexp -all -inline {(input|output) wire (?:\[(\d+):0\] )?(\w+)} $verilog] {
    dict set widths $name [expr {$top eq "" ? 1 : $top + 1}]
    if {[regexp {^([sm]_axis?)_} $name - interface]} {
        lappend connected core/$interface
        continue
    }
    lappend connected core/$name
    if {$name ni {aclk aresetn}} {
        expect "core/$name" [driver core/$name] $name
        expect "port $name" [dict get $ports $name] [list [string toupper [string index $direction 0]] [dict get $widths $name]]
    }
}
expect "the core's connections" [lsort [lsearch -all -inline [concat $nets $buses] core/*]] [lsort -unique $connected]
expect "inbound stream" [dict get $buses dma/M_AXIS_MM2S] core/s_axis
expect "replies" [dict get $buses core/m_axis] dma/S_AXIS_S2MM
expect "stream width" [dict get $properties dma CONFIG.c_m_axis_mm2s_tdata_width] [dict get $widths s_axis_tdata]

# What the driver and the device tree rely on.
foreach {- name value} [regexp -all -inline {(\w+) = \{ value = (0x\w+)} [text fpga/registers.toml]] {set map($name) $value}
expect "core's address" [dict get $addresses ps/Data core/s_axi/reg0] [list $map(CORE_BASE) $map(WINDOW)]
expect "DMA's address" [dict get $addresses ps/Data dma/S_AXI_LITE/Reg] [list $map(DMA_BASE) $map(WINDOW)]
expect "core's window" [expr {1 << [dict get $widths s_axi_awaddr]}] [expr {$map(WINDOW) + 0}]
expect "direct mode" [dict get $properties dma CONFIG.c_include_sg] 0
expect "length width" [dict get $properties dma CONFIG.c_sg_length_width] 26
expect "way to memory" [dict get $buses [file dirname [dict get $buses dma/M_AXI_S2MM]]/M00_AXI] ps/S_AXI_HP0
expect "interrupt" [list [driver either/Op1] [driver either/Op2] [dict get $properties either CONFIG.C_OPERATION] [driver ps/IRQ_F2P]] \
    {dma/mm2s_introut dma/s2mm_introut or either/Res}
expect "MHz" [dict get $properties ps CONFIG.PCW_FPGA0_PERIPHERAL_FREQMHZ] 100
foreach clock [lsearch -all -inline -nocase $nets */*aclk] {expect $clock [driver $clock] ps/FCLK_CLK0}
expect "SPI select input" [dict get $properties [file dirname [driver ps/SPI0_SS_I]] CONFIG.CONST_VAL] 1

# The package pins of the Zedboard's connectors, from Digilent's master constraints.
set zedboard {
    JA1 Y11 JA2 AA11 JA3 Y10 JA4 AA9 JA7 AB11 JA8 AB10 JA9 AB9 JA10 AA8
    JB1 W12 JB2 W11 JB3 V10 JB4 W8 JB7 V12 JB8 W10 JB9 V9 JB10 V8
    LD0 T22 LD1 T21 LD2 U22 LD3 U21 LD4 V22 LD5 W22 LD6 U19 LD7 U14
}
foreach {- place name} [regexp -all -inline {\| ((?:J[AB]|LD)\d+) \| `([^`]+)`} [text docs/wiring.md]] {
    dict set documented $name [dict get $zedboard $place]
}
expect "ports on the wiring page" [lsort [dict keys $documented]] [lsort [bits]]
expect "pins used once" [lsort [dict values $documented]] [lsort -unique [dict values $documented]]
foreach name [bits] {
    expect "pin of $name" [dict get $properties $name PACKAGE_PIN] [dict get $documented $name]
    expect "level of $name" [dict get $properties $name IOSTANDARD] LVCMOS33
    expect "timing of $name" [expr {$name in $timed}] 1
}

expect "boot image holds the bitstream" [regexp -line {^\s*lightloop\.bit$} [text bitstream/boot.bif]] 1
puts "bitstream scripts: $checks checks pass, without Vivado"
