# Stand-ins for the Vivado commands that the scripts use. They record the design and build nothing.
# A command that is not here is an error, as it would be in Vivado if misspelt.

foreach command {
    update_compile_order create_bd_design validate_bd_design save_bd_design generate_target
    set_msg_config current_fileset apply_bd_automation launch_runs wait_on_run open_run
    report_utilization report_timing_summary
} {proc $command args {}}

foreach command {
    get_files get_runs get_clocks get_timing_paths get_bd_cells get_bd_pins get_bd_intf_pins
    get_bd_addr_spaces get_bd_addr_segs
} {proc $command name {return $name}}

proc create_project args {set ::part [lindex $args [lsearch $args -part]+1]}
proc add_files args {lappend ::files {*}[lindex $args end]}
proc make_wrapper args {info script} ;# any file that exists
proc create_bd_cell args {dict set ::cells [lindex $args end] [lindex [split [lindex $args end-1] :] end]}
proc connect_bd_net {from to} {lappend ::nets $from $to}
proc connect_bd_intf_net {master slave} {lappend ::buses $master $slave}
proc get_property {name object} {dict get $::results $name}
proc write_hw_platform args {lappend ::written [file tail [lindex $args end]]}

proc create_bd_port args {
    set name [lindex $args end]
    set options [dict merge {-from 0 -to 0} [lrange $args 0 end-1]]
    dict set ::ports $name [list [dict get $options -dir] [expr {[dict get $options -from] + 1}]]
    return $name
}

proc set_property args {
    set settings [expr {[lindex $args 0] eq "-dict" ? [lindex $args 1] : [lrange $args 0 1]}]
    foreach object [lindex $args end] {
        dict for {key value} $settings {dict set ::properties $object $key $value}
    }
}

proc assign_bd_address args {
    set options [lrange $args 0 end-1]
    dict set ::addresses [dict get $options -target_address_space] [lindex $args end] \
        [list [dict get $options -offset] [dict get $options -range]]
}

# bits lists the design's ports a bit at a time, as constraints name them.
proc bits {} {
    dict for {name port} $::ports {
        set width [lindex $port 1]
        for {set i 0} {$i < $width} {incr i} {lappend bits [expr {$width == 1 ? $name : "$name\[$i\]"}]}
    }
    return $bits
}

proc get_ports patterns {
    foreach pattern $patterns {
        set matches [lsearch -all -inline [bits] [string map {[ \\[ ] \\]} $pattern]]
        if {$matches eq ""} {error "no port matches $pattern"}
        lappend found {*}$matches
    }
    return $found
}

foreach command {set_max_delay set_false_path} {
    proc $command args {lappend ::timed {*}[concat {*}$args]}
}

# There is no bitstream to copy.
rename file real_file
proc file {verb args} {
    if {$verb ne "copy"} {return [real_file $verb {*}$args]}
    lappend ::written [real_file tail [lindex $args end]]
}
