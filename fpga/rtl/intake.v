// Admits beats from the inbound stream; latency 1.
//
// Nothing in the core can stall a converter's reading, so all back-pressure acts here. The core
// holds no more beats than a queue can, so none overflows; and no more than DELAY, so the sample
// that a run beat feeds back has always been through the loop.
`default_nettype none
`include "beat.vh"

module intake (
    input wire clk,
    input wire flush,
    input wire [9:0] delay,

    input wire [31:0] s_axis_tdata,
    input wire s_axis_tlast,
    input wire s_axis_tvalid,
    output wire s_axis_tready,
    input wire replied,  // a reply leaves the core

    output reg out_valid,
    output reg [`BEAT] out_beat,
    output wire busy,
    output wire bad_op
);
  reg [9:0] held;
  reg in_packet;

  wire admit = s_axis_tvalid && s_axis_tready;
  wire [2:0] op = s_axis_tdata[31:16] <= `OP_LOAD_CODE ? s_axis_tdata[`OP] : `OP_UNKNOWN;

  assign s_axis_tready = !flush && held < 2 ** `DEPTH_BITS && held < delay;
  assign busy = in_packet || held != 0;
  assign bad_op = out_valid && out_beat[`OP] == `OP_UNKNOWN;

  always @(posedge clk) begin
    out_valid <= admit;
    out_beat  <= {s_axis_tlast, op, s_axis_tdata[`DATA]};
    if (admit) in_packet <= !s_axis_tlast;
    if (admit && !replied) held <= held + 1;
    if (replied && !admit) held <= held - 1;
    if (flush) {held, in_packet} <= 0;
  end
endmodule

`default_nettype wire
