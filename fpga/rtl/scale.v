// Gives each run beat the data sat16(round(gain * sample, 15) + addend); latency 4.
// The loop has two: the adder before the DAC, and the trim after the ADC.
`default_nettype none
`include "beat.vh"

module scale (
    input wire clk,
    input wire flush,
    input wire signed [17:0] gain,  // Q3.15

    input wire in_valid,
    input wire [`BEAT] in_beat,
    input wire signed [15:0] in_sample,
    input wire signed [20:0] in_addend,

    output reg out_valid,
    output reg [`BEAT] out_beat,
    output reg out_clipped
);
  localparam [`GAIN_SHIFT-1:0] HALF = 2 ** (`GAIN_SHIFT - 1);

  reg signed [15:0] sample;
  reg signed [20:0] addend, late_addend;
  reg signed [36:0] product;
  reg signed [21:0] whole;
  reg [`GAIN_SHIFT-1:0] unused_fraction;

  always @(posedge clk) begin
    {sample, addend} <= {in_sample, in_addend};
    product <= gain * sample;
    late_addend <= addend;
    {whole, unused_fraction} <= product + {late_addend[20], late_addend, HALF};
  end

  wire valid, clipped;
  wire [`BEAT] beat;
  wire [15:0] clamped;

  pipe #(.WIDTH(`BEAT_BITS), .CLOCKS(3)) beats (
      .clk(clk), .flush(flush),
      .in_valid(in_valid), .in_word(in_beat),
      .out_valid(valid), .out_word(beat)
  );
  saturate #(.WIDTH(22)) clamp (.value(whole), .clamped(clamped), .clipped(clipped));

  always @(posedge clk) begin
    out_valid <= valid && !flush;
    out_beat <= `IS_RUN(beat) ? {beat[`TAG], clamped} : beat;
    out_clipped <= valid && `IS_RUN(beat) && clipped;
  end
endmodule

`default_nettype wire
