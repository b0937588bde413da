// The digital modulator: replaces the code of each run or probe beat with table(code), unless
// bypassed; latency 3. sin² is a sine about its mean, so the memory holds a quarter of a sine.
`default_nettype none
`include "beat.vh"

module sine_table (
    input wire clk,
    input wire flush,
    input wire bypass,

    input wire in_valid,
    input wire [`BEAT] in_beat,
    output reg out_valid,
    output reg [`BEAT] out_beat
);
  reg  [13:0] angle;
  wire [14:0] magnitude;

  // Odd quadrants run backwards. Their first point, the peak, is one past the end of the memory,
  // whose last entry rounds to the same value.
  always @(posedge clk)
    if (!in_beat[14]) angle <= in_beat[13:0];
    else if (in_beat[13:0] == 0) angle <= 14'h3FFF;
    else angle <= -in_beat[13:0];

  quarter_sine memory (.clk(clk), .angle(angle), .magnitude(magnitude));

  wire valid;
  wire [`BEAT] beat;
  wire [15:0] light = beat[15] ? -{1'b0, magnitude} : {1'b0, magnitude};

  pipe #(.WIDTH(`BEAT_BITS), .CLOCKS(2)) beats (
      .clk(clk), .flush(flush),
      .in_valid(in_valid), .in_word(in_beat),
      .out_valid(valid), .out_word(beat)
  );

  always @(posedge clk) begin
    out_valid <= valid && !flush;
    out_beat  <= `IS_SAMPLE(beat) && !bypass ? {beat[`TAG], light} : beat;
  end
endmodule

`default_nettype wire
