// First in, first out; latency 1. It has no "full": the intake never admits more than it holds.
`default_nettype none
`include "beat.vh"

module queue #(
    parameter WIDTH = `BEAT_BITS
) (
    input wire clk,
    input wire flush,
    input wire in_valid,
    input wire [WIDTH-1:0] in_word,
    output wire out_valid,
    input wire out_ready,
    output wire [WIDTH-1:0] out_word
);
  reg [WIDTH-1:0] slots[0:2**`DEPTH_BITS-1];
  reg [`DEPTH_BITS:0] head, tail;  // the extra bit tells full from empty

  assign out_valid = head != tail;
  assign out_word  = slots[head[`DEPTH_BITS-1:0]];

  always @(posedge clk) begin
    if (in_valid) slots[tail[`DEPTH_BITS-1:0]] <= in_word;
    if (in_valid) tail <= tail + 1;
    if (out_valid && out_ready) head <= head + 1;
    if (flush) {head, tail} <= 0;
  end
endmodule

`default_nettype wire
