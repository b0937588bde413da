// The lemmas that carry core_proof's claims through the loop, one stage at a time.
`include "beat.vh"

// Of the beats not yet replied to, `beyond` have left this stage and `entered` have entered it.
// The difference must be what it holds, and the watched beat must be at its place among those.
module stage (
    input clk, flush, started, replied,
    input watching,
    input [7:0] ahead,
    input [`BEAT] watched,

    input enters,
    input [7:0] beyond, holds,
    output logic [7:0] entered,
    output here,  // the watched beat is in this stage
    output [7:0] place,  // 0 for the next to leave
    input [`BEAT] found  // the beat at that place
);
  assign here  = watching && beyond <= ahead && ahead < entered;
  assign place = ahead - beyond;

  always @(posedge clk) entered <= flush ? 0 : entered + enters - replied;

  always_comb
    if (started) begin
      has_room : assert (beyond <= entered && entered <= 2 ** `DEPTH_BITS);
      holds_the_difference : assert (holds == 8'(entered - beyond));
      if (here)
        keeps_the_order : assert (
            found[`TAG] == watched[`TAG] && (`IS_SAMPLE(watched) || found[`DATA] == watched[`DATA]));
    end
endmodule

// A row of pipeline registers as a stage sees it. The oldest beat is at the top.
module row #(
    parameter SLOTS = 1
) (
    input [SLOTS-1:0] valid,
    input [SLOTS-1:0][`BEAT] beats,
    input [7:0] place,
    output logic [7:0] holds,
    output logic [`BEAT] found
);
  always_comb begin
    {holds, found} = 0;
    for (int i = SLOTS - 1; i >= 0; i--) begin
      if (valid[i] && holds == place) found = beats[i];
      holds += valid[i];
    end
  end
endmodule

// A queue as a stage sees it. Remembering the watched beat's slot saves the solver much arithmetic.
module ring (
    input clk, started, here,
    input [7:0] place,
    input [`DEPTH_BITS:0] head, tail,
    output [7:0] holds,
    output logic [`DEPTH_BITS-1:0] slot
);
  assign holds = (`DEPTH_BITS + 1)'(tail - head);

  always @(posedge clk) if (!here) slot <= tail;
  always_comb if (started && here) slot_is_its_place : assert (slot == `DEPTH_BITS'(head + place));
endmodule
