// The integer nearest to LIGHT_SPAN/2 * sin(2π angle / 65536), from block RAM; latency 1.
`default_nettype none
`include "constants.vh"

module quarter_sine (
    input wire clk,
    input wire [13:0] angle,
    output reg [14:0] magnitude
);
  reg [14:0] values[0:16383];

  // In rows, because Yosys takes time quadratic in the length of a loop.
  genvar row;
  generate
    for (row = 0; row < 16384; row = row + 64) begin : rows
      integer i;
      // verilator lint_off WIDTH
      initial
        for (i = row; i < row + 64; i = i + 1)
          values[i] = $rtoi(`LIGHT_SPAN / 2 * $sin(3.14159265358979323846 * i / 32768) + 0.5);
      // verilator lint_on WIDTH
    end
  endgenerate

  always @(posedge clk) magnitude <= values[angle];
endmodule

`default_nettype wire
