// The integer nearest to LIGHT_SPAN/2 * sin(2π angle / 65536), from block RAM; latency 1.
`default_nettype none
`include "constants.vh"

module quarter_sine (
    input wire clk,
    input wire [13:0] angle,
    output reg [14:0] magnitude
);
  localparam real STEP = 3.14159265358979323846 / 32768;

  reg [14:0] values[0:16383];

  integer i;
  initial
    for (i = 0; i < 16384; i = i + 1)
      // verilator lint_off WIDTH
      values[i] = $rtoi(`LIGHT_SPAN / 2 * $sin(STEP * i) + 0.5);  // at most 30720
      // verilator lint_on WIDTH

  always @(posedge clk) magnitude <= values[angle];
endmodule

`default_nettype wire
