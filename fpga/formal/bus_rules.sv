// AXI4-Lite, assumed of the master and asserted of the slave.
module bus_rules (
    input clk, reset, started,
    input [15:0] s_axi_awaddr, s_axi_araddr,
    input [31:0] s_axi_wdata, s_axi_rdata,
    input [3:0] s_axi_wstrb,
    input [1:0] s_axi_bresp, s_axi_rresp,
    input s_axi_awvalid, s_axi_wvalid, s_axi_bvalid, s_axi_arvalid, s_axi_rvalid,
    input s_axi_awready, s_axi_wready, s_axi_bready, s_axi_arready, s_axi_rready
);
  wire aw_kept, w_kept, b_kept, ar_kept, r_kept;
  wire aw_taken, w_taken, b_taken, ar_taken, r_taken;

  channel #(16) aw (clk, reset, s_axi_awvalid, s_axi_awready, s_axi_awaddr, aw_kept, aw_taken);
  channel #(36) w (clk, reset, s_axi_wvalid, s_axi_wready, {s_axi_wstrb, s_axi_wdata}, w_kept, w_taken);
  channel #(2) b (clk, reset, s_axi_bvalid, s_axi_bready, s_axi_bresp, b_kept, b_taken);
  channel #(16) ar (clk, reset, s_axi_arvalid, s_axi_arready, s_axi_araddr, ar_kept, ar_taken);
  channel #(34) r (clk, reset, s_axi_rvalid, s_axi_rready, {s_axi_rresp, s_axi_rdata}, r_kept, r_taken);

  logic [1:0] addresses, words, reads;  // taken, and not yet answered
  logic write_waited, read_waited;

  always @(posedge clk) begin
    addresses <= addresses + aw_taken - b_taken;
    words <= words + w_taken - b_taken;
    reads <= reads + ar_taken - r_taken;
    write_waited <= s_axi_awvalid && s_axi_wvalid && !aw_taken && !s_axi_bvalid;
    read_waited <= s_axi_arvalid && !ar_taken && !s_axi_rvalid;
    if (reset) {addresses, words, reads, write_waited, read_waited} <= 0;
  end

  always_comb begin
    assume (aw_kept && w_kept && ar_kept);
    if (started) begin
      answers_stay : assert (b_kept && r_kept);
      answers_are_okay : assert (s_axi_bresp == 0 && s_axi_rresp == 0);
      // One answer for each request, from the next clock on; none before it, and none after a reset.
      writes_are_answered : assert (addresses == s_axi_bvalid && words == s_axi_bvalid);
      reads_are_answered : assert (reads == s_axi_rvalid);
      // Whatever the address, the value or the state of the loop, the bus never hangs.
      writes_are_taken : assert ({s_axi_awready, s_axi_wready, aw_taken, w_taken} == {4{write_waited}});
      reads_are_taken : assert ({s_axi_arready, ar_taken} == {2{read_waited}});
      one_at_a_time : assert (!(aw_taken && s_axi_bvalid) && !(ar_taken && s_axi_rvalid));
    end
  end
endmodule
