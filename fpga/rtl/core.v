// The reservoir core: registers, loop and status, for any pair of converters.
`default_nettype none
`include "constants.vh"

module core (
    input wire clk,
    input wire reset,

    input wire [15:0] s_axi_awaddr, s_axi_araddr,
    input wire [31:0] s_axi_wdata,
    input wire [3:0] s_axi_wstrb,
    input wire s_axi_awvalid, s_axi_wvalid, s_axi_bready, s_axi_arvalid, s_axi_rready,
    output wire s_axi_awready, s_axi_wready, s_axi_bvalid, s_axi_arready, s_axi_rvalid,
    output wire [1:0] s_axi_bresp, s_axi_rresp,
    output wire [31:0] s_axi_rdata,

    input wire [31:0] s_axis_tdata,
    input wire s_axis_tlast, s_axis_tvalid,
    output wire s_axis_tready,
    output wire [31:0] m_axis_tdata,
    output wire m_axis_tlast, m_axis_tvalid,
    input wire m_axis_tready,

    // The converter interface; see serial_converters.v.
    input wire converters,
    output wire flush, tick_valid, tick_keep,
    output wire [15:0] tick_code,
    input wire tick_ready, reading_valid,
    input wire [15:0] reading,

    output wire [7:0] leds
);
  wire write, write_whole, read;
  wire [15:0] write_address, read_address;
  wire [31:0] write_data, read_data;

  axi_lite bus (
      .clk(clk), .reset(reset),
      .s_axi_awaddr(s_axi_awaddr), .s_axi_awvalid(s_axi_awvalid), .s_axi_awready(s_axi_awready),
      .s_axi_wdata(s_axi_wdata), .s_axi_wstrb(s_axi_wstrb),
      .s_axi_wvalid(s_axi_wvalid), .s_axi_wready(s_axi_wready),
      .s_axi_bresp(s_axi_bresp), .s_axi_bvalid(s_axi_bvalid), .s_axi_bready(s_axi_bready),
      .s_axi_araddr(s_axi_araddr), .s_axi_arvalid(s_axi_arvalid), .s_axi_arready(s_axi_arready),
      .s_axi_rdata(s_axi_rdata), .s_axi_rresp(s_axi_rresp),
      .s_axi_rvalid(s_axi_rvalid), .s_axi_rready(s_axi_rready),
      .write(write), .write_whole(write_whole), .write_address(write_address), .write_data(write_data),
      .read(read), .read_address(read_address), .read_data(read_data)
  );

  wire enable, modulator, tap_count_written, tap_written, status_written, samples_low_read;
  wire [3:0] latency;
  wire [6:0] replay;
  wire [9:0] delay;
  wire [8:0] tap_count;
  wire [15:0] tap_index, tap_value;
  wire [17:0] gain, trim_gain;
  wire [19:0] offset, trim_offset;
  wire [31:0] samples_low, samples_high, dac_clips, trim_clips, fir_clips, drains;
  wire busy, refused, ran, bad_op, dac_clipped, trim_clipped, fir_clipped, drained;
  reg status_refused, status_bad_op;

  registers registers (
      .clk(clk), .reset(reset), .id(`IDENTITY), .version(`REVISION),
      .capabilities_taps(12'd`MAX_TAPS), .capabilities_delay(12'd`MAX_DELAY),
      .capabilities_converters(converters),
      .status_busy(busy), .status_refused(status_refused), .status_bad_op(status_bad_op),
      .status_written(status_written), .enable(enable),
      .modulator(modulator), .latency(latency), .replay(replay), .delay(delay),
      .gain(gain), .offset(offset), .trim_gain(trim_gain), .trim_offset(trim_offset),
      .tap_count(tap_count), .tap_count_written(tap_count_written),
      .tap_written(tap_written), .tap_index(tap_index), .tap_value(tap_value),
      .samples_low(samples_low), .samples_low_read(samples_low_read), .samples_high(samples_high),
      .dac_clips(dac_clips), .trim_clips(trim_clips), .fir_clips(fir_clips), .drains(drains),
      .write(write), .write_whole(write_whole), .write_address(write_address), .write_data(write_data),
      .refused(refused), .read(read), .read_address(read_address), .read_data(read_data)
  );

  always @(posedge clk) begin
    if (status_written && write_data[`STATUS_REFUSED]) status_refused <= 0;
    if (status_written && write_data[`STATUS_BAD_OP]) status_bad_op <= 0;
    if (refused) status_refused <= 1;
    if (bad_op) status_bad_op <= 1;
    if (reset) {status_refused, status_bad_op} <= 0;
  end

  assign flush = reset || !enable;

  loop loop (
      .clk(clk), .reset(reset), .flush(flush),
      .modulator(modulator), .latency(latency), .replay(replay), .delay(delay),
      .gain(gain), .offset(offset), .trim_gain(trim_gain), .trim_offset(trim_offset),
      .tap_count(tap_count), .tap_count_written(tap_count_written),
      .tap_written(tap_written), .tap_index(tap_index), .tap_value(tap_value),
      .busy(busy), .ran(ran), .bad_op(bad_op), .drained(drained),
      .dac_clipped(dac_clipped), .trim_clipped(trim_clipped), .fir_clipped(fir_clipped),
      .s_axis_tdata(s_axis_tdata), .s_axis_tlast(s_axis_tlast),
      .s_axis_tvalid(s_axis_tvalid), .s_axis_tready(s_axis_tready),
      .m_axis_tdata(m_axis_tdata), .m_axis_tlast(m_axis_tlast),
      .m_axis_tvalid(m_axis_tvalid), .m_axis_tready(m_axis_tready),
      .tick_valid(tick_valid), .tick_ready(tick_ready), .tick_code(tick_code), .tick_keep(tick_keep),
      .reading_valid(reading_valid), .reading(reading)
  );

  counters counters (
      .clk(clk), .reset(reset), .ran(ran), .drained(drained),
      .dac_clipped(dac_clipped), .trim_clipped(trim_clipped), .fir_clipped(fir_clipped),
      .samples_low(samples_low), .samples_low_read(samples_low_read), .samples_high(samples_high),
      .dac_clips(dac_clips), .trim_clips(trim_clips), .fir_clips(fir_clips), .drains(drains)
  );

  lights lights (
      .clk(clk), .reset(reset), .enable(enable), .modulator(modulator), .converters(converters),
      .refused(status_refused), .bad_op(status_bad_op),
      .ran(ran), .clipped(dac_clipped || trim_clipped || fir_clipped), .leds(leds)
  );
endmodule

`default_nettype wire
