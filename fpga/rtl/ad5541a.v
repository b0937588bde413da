// Serial master for the AD5541A DAC: SPI mode 0 at a quarter of the clock, MSB first, straight
// binary. With LDAC tied low the output changes as CS rises, 66 clocks after start.
`default_nettype none

module ad5541a (
    input wire clk,
    input wire reset,
    input wire start,
    input wire [15:0] code,  // two's complement
    output reg cs_n,
    output reg sclk,
    output wire din
);
  reg [6:0] clocks;  // since CS fell
  reg [15:0] bits;
  assign din = bits[15];

  always @(posedge clk) begin
    if (start) begin
      {cs_n, clocks} <= 0;
      bits <= code ^ 16'h8000;
    end else if (!cs_n) begin
      clocks <= clocks + 1;
      sclk <= clocks < 64 && ^clocks[1:0];
      cs_n <= clocks == 65;
      if (clocks[1:0] == 3) bits <= bits << 1;
    end
    if (reset) {cs_n, sclk} <= 2'b10;
  end
endmodule

`default_nettype wire
