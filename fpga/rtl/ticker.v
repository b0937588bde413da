// Sends the code of each run or probe beat to the converters, and gives the beat the reading
// that answers it. Replays and drains follow "Converter ticks" in docs/fabric.md. Other beats,
// and all while MODULATOR is 0, wait for those ahead and then pass with latency 1.
`default_nettype none
`include "beat.vh"

module ticker (
    input wire clk,
    input wire flush,
    input wire modulator,
    input wire [3:0] latency,
    input wire [6:0] replay,

    input wire in_valid,
    output wire in_ready,
    input wire [`BEAT] in_beat,
    output reg out_valid,
    output reg [`BEAT] out_beat,
    output reg out_drained,

    // The converter interface; see serial_converters.v.
    output wire tick_valid,
    input wire tick_ready,
    output wire [15:0] tick_code,
    output wire tick_keep,
    input wire reading_valid,
    input wire [15:0] reading
);
  reg [`MAX_LATENCY-1:0] owed;  // bit i: the reading of the tick after the next i answers a beat
  reg closing;  // the last tick ended a packet, or was part of a drain
  reg draining;  // the last tick was part of a drain
  reg [6:0] replayed;  // stays at REPLAY while run beats follow each other

  reg [15:0] codes[0:`MAX_REPLAY-1];
  reg [5:0] next_code;
  reg [15:0] last_code;

  wire waiting;
  wire [`TAG] waiting_tag;

  // What the next tick would be, if the converters took it now.
  wire sample = in_valid && modulator && `IS_SAMPLE(in_beat);
  wire drain = owed != 0 && (closing || !sample);
  wire repeats = !drain && sample && `IS_RUN(in_beat) && replayed != replay;
  wire fresh = !drain && sample && !repeats;

  wire [5:0] old_code = next_code - replay[5:0] + replayed[5:0];
  assign tick_valid = drain || sample;
  assign tick_code  = drain ? last_code : repeats ? codes[old_code] : in_beat[`DATA];
  assign tick_keep  = owed[0];

  wire tick = tick_valid && tick_ready;
  wire send = tick && fresh;
  wire pass = in_valid && !sample && !waiting;
  assign in_ready = send || pass;

  always @(posedge clk) begin
    if (tick) begin
      owed <= owed >> 1 | {{`MAX_LATENCY - 1{1'b0}}, fresh} << latency - 1;
      closing <= drain || fresh && in_beat[`LAST];
      draining <= drain;
      last_code <= tick_code;
      if (repeats) replayed <= replayed + 1;
      else if (drain || !`IS_RUN(in_beat)) replayed <= 0;
    end
    if (in_ready && `FILLS_REPLAY(in_beat)) begin
      codes[next_code] <= in_beat[`DATA];
      next_code <= next_code + 1;
    end
    if (flush) {owed, closing, draining, replayed, next_code} <= 0;
  end

  queue #(.WIDTH(4)) tags (
      .clk(clk), .flush(flush),
      .in_valid(send), .in_word(in_beat[`TAG]),
      .out_valid(waiting), .out_ready(reading_valid), .out_word(waiting_tag)
  );

  always @(posedge clk) begin
    out_valid <= (reading_valid || pass) && !flush;
    out_beat <= reading_valid ? {waiting_tag, reading} : in_beat;
    out_drained <= tick && drain && !draining;
  end
endmodule

`default_nettype wire
