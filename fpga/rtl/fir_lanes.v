// The FIR's taps, history and multipliers. Step s sums tap j times sample j, for the LANES values
// of j from s * LANES. Latency 7 enabled clocks from step to sum, which is exact.
`default_nettype none

module fir_lanes #(
    parameter LANES = 134,  // below 256
    parameter DSP_LANES = 128  // the rest multiply in logic
) (
    input wire clk,
    input wire enable,  // at 0 nothing here switches

    input wire clear_taps,
    input wire tap_write,
    input wire [8:0] tap_lane,
    input wire [1:0] tap_step,
    input wire [15:0] tap_value,

    input wire shift,
    input wire [15:0] newest,

    input wire [1:0] step,
    output wire [40:0] sum
);
  // The history winds through all the lanes three times.
  wire [47:0] samples[0:LANES] /* verilator split_var */;
  assign samples[0] = {samples[LANES][31:0], newest};

  // A tree of four levels in heap order: node n adds nodes 4n + 1 to 4n + 4. Each product
  // goes in with 2^31 added, which spares the adders its sign extension; a spare leaf takes that off.
  localparam FIRST_LEAF = 1 + 4 + 16 + 64;
  wire [40:0] nodes[0:FIRST_LEAF+255] /* verilator split_var */;
  assign sum = nodes[0];

  genvar i;
  generate
    for (i = 0; i < 256; i = i + 1) begin : leaves
      if (i < LANES) begin : used
        wire [31:0] product;
        fir_lane #(.IN_LOGIC(i >= DSP_LANES)) lane (
            .clk(clk), .enable(enable), .number(i[8:0]), .clear_taps(clear_taps),
            .tap_write(tap_write), .tap_lane(tap_lane), .tap_step(tap_step), .tap_value(tap_value),
            .shift(shift), .newer(samples[i]), .samples(samples[i+1]),
            .step(step), .product(product)
        );
        assign nodes[FIRST_LEAF+i] = {9'b0, product ^ 32'h80000000};
      end else begin : spare
        assign nodes[FIRST_LEAF+i] = i == LANES ? -(LANES * 41'h80000000) : 0;
      end
    end

    for (i = 0; i < FIRST_LEAF; i = i + 1) begin : adders
      reg [40:0] total;
      always @(posedge clk)
        if (enable) total <= nodes[4*i+1] + nodes[4*i+2] + nodes[4*i+3] + nodes[4*i+4];
      assign nodes[i] = total;
    end
  endgenerate
endmodule

`default_nettype wire
