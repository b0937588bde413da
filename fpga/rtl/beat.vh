// A beat inside the core, and its fields. Each stage replaces the data of the beats that concern
// it and passes the rest on, so every beat takes the same path and none overtakes another.
`ifndef BEAT_VH
`define BEAT_VH
`include "constants.vh"

`define BEAT_BITS 20
`define BEAT `BEAT_BITS-1:0
`define LAST 19
`define OP 18:16
`define TAG 19:16  // all but the data
`define DATA 15:0

`define OP_UNKNOWN 7
`define IS_RUN(beat) (beat[`OP] == `OP_RUN)
`define IS_SAMPLE(beat) (`IS_RUN(beat) || beat[`OP] == `OP_PROBE)
`define FILLS_DELAY(beat) (`IS_RUN(beat) || beat[`OP] == `OP_LOAD_DELAY)
`define FILLS_HISTORY(beat) (`IS_RUN(beat) || beat[`OP] == `OP_LOAD_HISTORY)
`define FILLS_REPLAY(beat) (`IS_RUN(beat) || beat[`OP] == `OP_LOAD_CODE)

// The core holds at most 2^DEPTH_BITS beats, and every queue has room for them all.
`define DEPTH_BITS 6

`endif
