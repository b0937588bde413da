// Gives each run beat the filtered sample of DELAY samples before; latency 1.
`default_nettype none
`include "beat.vh"

module delay_line (
    input wire clk,
    input wire flush,
    input wire [9:0] delay,

    input wire in_valid,
    input wire [`BEAT] in_beat,
    output wire out_valid,
    output wire [`BEAT] out_beat,
    output reg [15:0] out_delayed,

    // Each beat that fills the line comes back here, in order, with its value.
    input wire fill,
    input wire [15:0] fill_value
);
  reg [15:0] line[0:1023];
  reg [9:0] started, finished;  // counts of the beats that fill the line

  wire [9:0] address = started - delay;

  always @(posedge clk) begin
    out_delayed <= line[address];
    if (fill) line[finished] <= fill_value;
    if (fill) finished <= finished + 1;
    if (in_valid && `FILLS_DELAY(in_beat)) started <= started + 1;
    if (flush) {started, finished} <= 0;
  end

  pipe #(.WIDTH(`BEAT_BITS), .CLOCKS(1)) beats (
      .clk(clk), .flush(flush),
      .in_valid(in_valid), .in_word(in_beat),
      .out_valid(out_valid), .out_word(out_beat)
  );
endmodule

`default_nettype wire
