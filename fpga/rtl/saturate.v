// sat16 of a signed value; combinational.
`default_nettype none

module saturate #(
    parameter WIDTH = 17
) (
    input wire [WIDTH-1:0] value,
    output wire [15:0] clamped,
    output wire clipped
);
  wire negative = value[WIDTH-1];

  assign clipped = value[WIDTH-1:15] != {(WIDTH - 15) {negative}};
  assign clamped = clipped ? {negative, {15{!negative}}} : value[15:0];
endmodule

`default_nettype wire
