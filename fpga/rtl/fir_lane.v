// One multiplier of the FIR, with the three taps and three past samples that it serves, one pair
// for each step. Latency 3 enabled clocks from step to product.
`default_nettype none

module fir_lane #(
    parameter IN_LOGIC = 0
) (
    input wire clk,
    input wire enable,
    input wire [8:0] number,

    input wire clear_taps,
    input wire tap_write,
    input wire [8:0] tap_lane,
    input wire [1:0] tap_step,
    input wire [15:0] tap_value,

    input wire shift,
    input wire [47:0] newer,  // the samples of the lane before
    output reg [47:0] samples,

    input wire [1:0] step,
    output wire [31:0] product
);
  reg [47:0] taps;
  reg [15:0] tap, sample;

  always @(posedge clk)
    if (enable) begin
      if (clear_taps) taps <= 0;
      else if (tap_write)
        case (tap_step)
          0: if (tap_lane == number) taps[15:0] <= tap_value;
          1: if (tap_lane == number) taps[31:16] <= tap_value;
          default: if (tap_lane == number) taps[47:32] <= tap_value;
        endcase
      if (shift) samples <= newer;
      tap <= step[1] ? taps[47:32] : step[0] ? taps[31:16] : taps[15:0];
      sample <= step[1] ? samples[47:32] : step[0] ? samples[31:16] : samples[15:0];
    end

  multiply #(.IN_LOGIC(IN_LOGIC)) multiplier (
      .clk(clk), .enable(enable), .a(tap), .b(sample), .product(product)
  );
endmodule

`default_nettype wire
