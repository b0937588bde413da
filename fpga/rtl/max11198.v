// Serial master for one channel of the MAX11198 ADC: CNVST high for 60 ns from start, a gap of
// 40 ns, then 16 bits at a quarter of the clock, MSB first. The reading is done after 73 clocks.
//
// DOUT changes after SCLK falls, so each bit is taken as late as can be: at the clock that
// lowers SCLK again. docs/wiring.md says which of these facts are unconfirmed.
`default_nettype none

module max11198 (
    input wire clk,
    input wire reset,
    input wire start,
    output reg done,
    output reg [15:0] reading,
    output reg cnvst,
    output reg sclk,
    input wire dout
);
  reg busy, pin;
  reg [6:0] clocks;  // since CNVST rose

  always @(posedge clk) begin
    pin  <= dout;
    done <= busy && clocks == 72;
    if (start) begin
      {busy, cnvst} <= 2'b11;
      clocks <= 0;
    end else if (busy) begin
      clocks <= clocks + 1;
      cnvst <= clocks < 5;
      sclk <= clocks >= 8 && clocks < 72 && ^clocks[1:0];
      busy <= clocks != 72;
      if (clocks[1:0] == 0) reading <= {reading[14:0], pin};  // the first three fall off the top
    end
    if (reset) {busy, done, cnvst, sclk} <= 0;
  end
endmodule

`default_nettype wire
