// The rule of every AXI channel: what is offered stays, unchanged, until it is taken or reset.
module channel #(
    parameter WIDTH = 1
) (
    input clk, reset, valid, ready,
    input [WIDTH-1:0] payload,
    output kept,  // the rule holds in this clock
    output taken
);
  logic stalled = 0;
  logic [WIDTH-1:0] offered;

  always @(posedge clk) {stalled, offered} <= {valid && !ready && !reset, payload};

  assign kept  = !stalled || valid && payload == offered;
  assign taken = valid && ready;
endmodule
