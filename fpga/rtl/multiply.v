// A signed 16 x 16 product, in a DSP slice or from adders in logic; latency 2 enabled clocks.
`default_nettype none

module multiply #(
    parameter IN_LOGIC = 0
) (
    input wire clk,
    input wire enable,
    input wire signed [15:0] a,
    input wire signed [15:0] b,
    output reg signed [31:0] product
);
  generate
    if (IN_LOGIC) begin : adders
      // Long multiplication, a byte of b at a time. Bit 15 of b weighs -2^15.
      function automatic [23:0] times(input [15:0] word, input [7:0] bits, input top_is_sign);
        integer i;
        reg [23:0] row;
        begin
          times = 0;
          for (i = 0; i < 8; i = i + 1) begin
            row   = {{8{word[15]}}, word} << i & {24{bits[i]}};
            times = i == 7 && top_is_sign ? times - row : times + row;
          end
        end
      endfunction

      reg [23:0] low, high;
      always @(posedge clk)
        if (enable) begin
          low <= times(a, b[7:0], 0);
          high <= times(a, b[15:8], 1);
          product <= {{8{low[23]}}, low} + {high, 8'b0};
        end
    end else begin : dsp
      reg signed [31:0] early;
      always @(posedge clk)
        if (enable) begin
          early   <= a * b;
          product <= early;
        end
    end
  endgenerate
endmodule

`default_nettype wire
