// Delays a word and its valid bit by CLOCKS, to keep them beside some arithmetic.
`default_nettype none

module pipe #(
    parameter WIDTH  = 1,
    parameter CLOCKS = 1
) (
    input wire clk,
    input wire flush,
    input wire in_valid,
    input wire [WIDTH-1:0] in_word,
    output wire out_valid,
    output wire [WIDTH-1:0] out_word
);
  reg [CLOCKS-1:0] valid;
  reg [CLOCKS*WIDTH-1:0] words;

  wire [CLOCKS-1:0] next_valid;
  wire [CLOCKS*WIDTH-1:0] next_words;
  assign {out_valid, next_valid} = {valid, in_valid};
  assign {out_word, next_words} = {words, in_word};

  always @(posedge clk) begin
    valid <= flush ? 0 : next_valid;
    words <= next_words;
  end
endmodule

`default_nettype wire
