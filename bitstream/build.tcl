# Builds the Zedboard's bitstream and hardware description with Vivado:
#
#   vivado -mode batch -source bitstream/build.tcl -tclargs FOLDER
#
# It writes FOLDER/lightloop.bit and FOLDER/lightloop.xsa only if the routed design meets timing.

set here [file dirname [file normalize [info script]]]
set out [file normalize [lindex $argv 0]]

create_project -force -part xc7z020clg484-1 lightloop $out/project
add_files [glob -directory $here/../fpga/rtl *.v *.vh]
add_files -fileset constrs_1 [list $here/pins.xdc $here/timing.xdc]
set_property USED_IN_SYNTHESIS false [get_files timing.xdc]
update_compile_order -fileset sources_1

# An ignored initial block would leave the sine table full of zeros, with only a warning.
set_msg_config -id {Synth 8-311} -new_severity ERROR

create_bd_design system
source $here/addresses.tcl
source $here/system.tcl
validate_bd_design
save_bd_design

set design [get_files system.bd]
set_property SYNTH_CHECKPOINT_MODE None $design
generate_target all $design
add_files [list [make_wrapper -top -files $design]]
set_property TOP system_wrapper [current_fileset]

launch_runs impl_1 -to_step write_bitstream -jobs 4
wait_on_run impl_1
if {[get_property PROGRESS [get_runs impl_1]] ne "100%"} {
    error "the build stopped: see runme.log under $out/project/lightloop.runs"
}

open_run impl_1
report_utilization -file $out/utilisation.txt
report_timing_summary -file $out/timing.txt
foreach check {-setup -hold} {
    if {[get_property SLACK [get_timing_paths $check]] < 0} {
        error "the design misses timing: see $out/timing.txt"
    }
}

write_hw_platform -fixed -include_bit -force $out/lightloop.xsa
file copy -force $out/project/lightloop.runs/impl_1/system_wrapper.bit $out/lightloop.bit
