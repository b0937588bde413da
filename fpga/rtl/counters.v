// The counters of the register map. Only a reset of the fabric clears them.
`default_nettype none

module counters (
    input wire clk,
    input wire reset,
    input wire ran, dac_clipped, trim_clipped, fir_clipped, drained,
    input wire samples_low_read,
    output wire [31:0] samples_low,
    output reg [31:0] samples_high, dac_clips, trim_clips, fir_clips, drains
);
  reg [63:0] samples;
  assign samples_low = samples[31:0];

  always @(posedge clk) begin
    if (ran) samples <= samples + 1;
    if (samples_low_read) samples_high <= samples[63:32];
    if (dac_clipped) dac_clips <= dac_clips + 1;
    if (trim_clipped) trim_clips <= trim_clips + 1;
    if (fir_clipped) fir_clips <= fir_clips + 1;
    if (drained) drains <= drains + 1;
    if (reset) {samples, samples_high, dac_clips, trim_clips, fir_clips, drains} <= 0;
  end
endmodule

`default_nettype wire
