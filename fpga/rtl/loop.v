// The reservoir loop, from the inbound stream to the replies. Every beat takes this path:
//
//   intake -> delay_line -> drive -> sine_table -> queue -> ticker -> trim -> queue -> fir -> queue
//                 ^                                                                     |
//                 +---------------------------------------------------------------------+
//
// Its data is u, then the code, then the reading, then x.
`default_nettype none
`include "beat.vh"

module loop (
    input wire clk,
    input wire reset,
    input wire flush,  // drops every beat; set with reset too

    input wire modulator,
    input wire [3:0] latency,
    input wire [6:0] replay,
    input wire [9:0] delay,
    input wire [17:0] gain, trim_gain,
    input wire [19:0] offset, trim_offset,
    input wire [8:0] tap_count,
    input wire tap_count_written, tap_written,
    input wire [15:0] tap_index, tap_value,

    output wire busy,
    output wire ran, bad_op, dac_clipped, trim_clipped, fir_clipped, drained,  // one clock an event

    input wire [31:0] s_axis_tdata,
    input wire s_axis_tlast, s_axis_tvalid,
    output wire s_axis_tready,
    output wire [31:0] m_axis_tdata,
    output wire m_axis_tlast, m_axis_tvalid,
    input wire m_axis_tready,

    output wire tick_valid, tick_keep,
    output wire [15:0] tick_code,
    input wire tick_ready, reading_valid,
    input wire [15:0] reading
);
  wire admitted_valid, fed_valid, driven_valid, lit_valid, due_valid;
  wire [`BEAT] admitted, fed, driven, lit, due;
  wire read_valid, trimmed_valid, next_valid, done_valid, due_ready, next_ready;
  wire [`BEAT] read, trimmed, next, done;
  wire [15:0] delayed, filtered;

  intake intake (
      .clk(clk), .flush(flush), .delay(delay),
      .s_axis_tdata(s_axis_tdata), .s_axis_tlast(s_axis_tlast),
      .s_axis_tvalid(s_axis_tvalid), .s_axis_tready(s_axis_tready),
      .replied(m_axis_tvalid && m_axis_tready),
      .out_valid(admitted_valid), .out_beat(admitted), .busy(busy), .bad_op(bad_op)
  );

  delay_line delay_line (
      .clk(clk), .flush(flush), .delay(delay),
      .in_valid(admitted_valid), .in_beat(admitted),
      .out_valid(fed_valid), .out_beat(fed), .out_delayed(delayed),
      .fill(done_valid && `FILLS_DELAY(done)), .fill_value(`IS_RUN(done) ? filtered : done[`DATA])
  );

  scale drive (
      .clk(clk), .flush(flush), .gain(gain),
      .in_valid(fed_valid), .in_beat(fed), .in_sample(delayed),
      .in_addend({offset[19], offset} + {{5{fed[15]}}, fed[`DATA]}),
      .out_valid(driven_valid), .out_beat(driven), .out_clipped(dac_clipped)
  );

  sine_table sine_table (
      .clk(clk), .flush(flush), .bypass(modulator),
      .in_valid(driven_valid), .in_beat(driven), .out_valid(lit_valid), .out_beat(lit)
  );

  queue to_ticker (
      .clk(clk), .flush(flush), .in_valid(lit_valid), .in_word(lit),
      .out_valid(due_valid), .out_ready(due_ready), .out_word(due)
  );

  ticker ticker (
      .clk(clk), .flush(flush), .modulator(modulator), .latency(latency), .replay(replay),
      .in_valid(due_valid), .in_ready(due_ready), .in_beat(due),
      .out_valid(read_valid), .out_beat(read), .out_drained(drained),
      .tick_valid(tick_valid), .tick_ready(tick_ready), .tick_code(tick_code), .tick_keep(tick_keep),
      .reading_valid(reading_valid), .reading(reading)
  );

  scale trim (
      .clk(clk), .flush(flush), .gain(trim_gain),
      .in_valid(read_valid), .in_beat(read), .in_sample(read[`DATA]),
      .in_addend({trim_offset[19], trim_offset}),
      .out_valid(trimmed_valid), .out_beat(trimmed), .out_clipped(trim_clipped)
  );

  queue to_fir (
      .clk(clk), .flush(flush), .in_valid(trimmed_valid), .in_word(trimmed),
      .out_valid(next_valid), .out_ready(next_ready), .out_word(next)
  );

  fir fir (
      .clk(clk), .reset(reset), .flush(flush),
      .tap_count(tap_count), .tap_count_written(tap_count_written),
      .tap_written(tap_written), .tap_index(tap_index), .tap_value(tap_value),
      .in_valid(next_valid), .in_ready(next_ready), .in_beat(next),
      .out_valid(done_valid), .out_beat(done), .out_filtered(filtered), .out_clipped(fir_clipped)
  );
  assign ran = done_valid && `IS_RUN(done);

  queue #(.WIDTH(33)) replies (
      .clk(clk), .flush(flush), .in_valid(done_valid), .in_word({done[`LAST], filtered, done[`DATA]}),
      .out_valid(m_axis_tvalid), .out_ready(m_axis_tready), .out_word({m_axis_tlast, m_axis_tdata})
  );
endmodule

`default_nettype wire
