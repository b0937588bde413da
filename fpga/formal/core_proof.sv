// What is proved of the core, at its full size, for all time. Every port here is free: any bus
// traffic, stalls, packets, resets, and any converters that keep to their interface.
//
// The solver picks a beat to watch, so what holds for that beat holds for each.
`include "beat.vh"

module core_proof (
    input clk, reset,
    input [15:0] s_axi_awaddr, s_axi_araddr,
    input [31:0] s_axi_wdata, s_axis_tdata,
    input [3:0] s_axi_wstrb,
    input s_axi_awvalid, s_axi_wvalid, s_axi_bready, s_axi_arvalid, s_axi_rready,
    input s_axis_tlast, s_axis_tvalid, m_axis_tready,
    input converters, tick_ready, reading_valid,
    input [15:0] reading,
    input watch
);
  wire s_axi_awready, s_axi_wready, s_axi_bvalid, s_axi_arready, s_axi_rvalid;
  wire [1:0] s_axi_bresp, s_axi_rresp;
  wire [31:0] s_axi_rdata, m_axis_tdata;
  wire s_axis_tready, m_axis_tlast, m_axis_tvalid, flush, tick_valid, tick_keep;
  wire [15:0] tick_code;
  wire [7:0] leds;

  logic started = 0;  // every flip-flop of the core starts with any value
  always @(posedge clk) started <= 1;
  always_comb assume (started || reset);

  core core (.*);
  bus_rules bus (.*);

  wire admitted = s_axis_tvalid && s_axis_tready;
  wire tick = tick_valid && tick_ready;
  wire replied, reply_kept;
  channel #(33) reply (clk, flush, m_axis_tvalid, m_axis_tready, {m_axis_tlast, m_axis_tdata}, reply_kept, replied);

  logic [7:0] unanswered;  // beats in, less replies out
  logic [7:0] readings_due;  // kept ticks whose reading has not come back
  logic watching;
  logic [7:0] ahead;  // replies due before the watched beat's
  logic [`BEAT] watched;

  always @(posedge clk) begin
    unanswered <= unanswered + admitted - replied;
    readings_due <= readings_due + (tick && tick_keep) - reading_valid;
    if (replied) {watching, ahead} <= {watching && ahead != 0, ahead - 8'd1};
    if (admitted && watch && !watching) begin
      {watching, ahead} <= {1'b1, unanswered - 8'(replied)};
      watched <= {s_axis_tlast, s_axis_tdata[31:16] > `OP_LOAD_CODE ? 3'(`OP_UNKNOWN) : s_axis_tdata[`OP], s_axis_tdata[`DATA]};
    end
    if (flush) {unanswered, readings_due, watching} <= 0;
  end

  always_comb begin
    assume (!reading_valid || readings_due != 0);
    if (started) begin
      replies_stay : assert (reply_kept);
      none_is_doubled : assert (!m_axis_tvalid || unanswered != 0);
      busy_until_answered : assert (core.busy || unanswered == 0);
      an_empty_core_is_ready : assert (s_axis_tready || flush || unanswered != 0);
      if (watching && ahead == 0 && m_axis_tvalid)
        each_gets_its_own_reply : assert (
            m_axis_tlast == watched[`LAST] && (`IS_SAMPLE(watched) || m_axis_tdata[`DATA] == watched[`DATA]));
    end
  end

  `include "stages.svh"
  `include "ticks.svh"
endmodule
