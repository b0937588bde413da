// The status LEDs, as docs/wiring.md lists them. An event stays lit for 84 to 168 ms.
`default_nettype none

module lights (
    input wire clk,
    input wire reset,
    input wire enable, modulator, converters, refused, bad_op,
    input wire ran, clipped,
    output reg [7:0] leds
);
  reg [26:0] clocks;
  reg [1:0] recent, fading;

  always @(posedge clk) begin
    clocks <= clocks + 1;
    if (&clocks[22:0]) {fading, recent} <= {recent, clipped, ran};
    else recent <= recent | {clipped, ran};
    leds <= {bad_op, refused, recent | fading, modulator, converters, enable, clocks[26]};
    if (reset) {clocks, recent, fading} <= 0;
  end
endmodule

`default_nettype wire
