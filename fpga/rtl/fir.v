// The FIR: gives each run beat sat16(round(sum of h[j] * x[k-j], 14)), with taps in Q2.14.
//
// A run beat takes one step for every LANES taps in use, so one to three clocks; any other beat
// takes one. The result follows 10 clocks after the last step begins.
`default_nettype none
`include "beat.vh"

module fir (
    input wire clk,
    input wire reset,
    input wire flush,

    input wire [8:0] tap_count,
    input wire tap_count_written,
    input wire tap_written,
    input wire [15:0] tap_index,
    input wire [15:0] tap_value,

    input wire in_valid,
    output wire in_ready,
    input wire [`BEAT] in_beat,

    output reg out_valid,
    output reg [`BEAT] out_beat,
    output reg [15:0] out_filtered,  // 0 unless the beat is a run beat
    output reg out_clipped
);
  localparam LANES = (`MAX_TAPS + 2) / 3;
  localparam SUM_CLOCKS = 7;
  localparam [40:0] HALF = 2 ** (`TAP_SHIFT - 1);

  function automatic [1:0] step_of(input [8:0] index);
    step_of = index >= 2 * LANES ? 2 : index >= LANES ? 1 : 0;
  endfunction

  // Taps from TAP_COUNT up are cleared with the rest and then left at zero, so no step needs a mask.
  reg clear_taps, tap_write;
  reg [8:0] tap_lane;
  reg [1:0] tap_step, last_step;
  reg [15:0] tap;
  wire [8:0] index = tap_index[8:0];

  always @(posedge clk) begin
    clear_taps <= tap_count_written || reset;
    tap_write <= tap_written && tap_index < {7'b0, tap_count};
    tap_step <= step_of(index);
    tap_lane <= index - (step_of(index) == 2 ? 2 * LANES : step_of(index) == 1 ? LANES : 0);
    tap <= tap_value;
    last_step <= step_of(tap_count - 1);
  end

  // The beat at work. Its sample enters the history during the clock before its first step.
  reg working, shift;
  reg [1:0] steps_left, next_step, step;
  reg [`BEAT] beat;
  assign in_ready = steps_left == 0;

  always @(posedge clk) begin
    shift <= in_valid && in_ready && `FILLS_HISTORY(in_beat);
    step  <= next_step;
    if (in_ready) begin
      {working, beat} <= {in_valid, in_beat};
      steps_left <= in_valid && `IS_RUN(in_beat) ? last_step : 0;
      next_step <= 0;
    end else begin
      steps_left <= steps_left - 1;
      next_step  <= next_step + 1;
    end
    if (flush) {working, steps_left} <= 0;
  end

  // The lanes are most of the design, and rest for nine tenths of a converter tick.
  reg awake;
  reg [SUM_CLOCKS-2:0] worked;
  always @(posedge clk) begin
    worked <= {worked[SUM_CLOCKS-3:0], working};
    awake  <= in_valid || working || worked != 0 || tap_written || tap_count_written || reset;
  end

  wire [40:0] sum;
  fir_lanes #(.LANES(LANES)) lanes (
      .clk(clk), .enable(awake), .clear_taps(clear_taps),
      .tap_write(tap_write), .tap_lane(tap_lane), .tap_step(tap_step), .tap_value(tap),
      .shift(shift), .newest(beat[`DATA]), .step(step), .sum(sum)
  );

  wire summed, clipped;
  wire [`BEAT] summed_beat;
  wire [15:0] clamped;
  reg [SUM_CLOCKS:0] first_step;
  reg [40:0] total;

  always @(posedge clk) begin
    first_step <= {first_step[SUM_CLOCKS-1:0], next_step == 0};
    total <= (first_step[SUM_CLOCKS] ? HALF : total) + sum;
  end

  pipe #(.WIDTH(`BEAT_BITS), .CLOCKS(SUM_CLOCKS + 2)) beats (
      .clk(clk), .flush(flush),
      .in_valid(working && in_ready), .in_word(beat),
      .out_valid(summed), .out_word(summed_beat)
  );
  saturate #(.WIDTH(41 - `TAP_SHIFT)) clamp (
      .value(total[40:`TAP_SHIFT]), .clamped(clamped), .clipped(clipped)
  );

  always @(posedge clk) begin
    out_valid <= summed && !flush;
    out_beat <= summed_beat;
    out_filtered <= `IS_RUN(summed_beat) ? clamped : 0;
    out_clipped <= summed && `IS_RUN(summed_beat) && clipped;
  end
endmodule

`default_nettype wire
