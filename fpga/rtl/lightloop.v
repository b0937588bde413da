// The whole fabric between the AXI DMA and the pins: the core with the serial converters.
// Vivado finds the three AXI interfaces by the names of their ports. The clock is 100 MHz.
`default_nettype none

module lightloop #(
    parameter ADC_OFFSET_BINARY = 0  // 1 if the ADC reads 0x8000, not 0, in the middle of its range
) (
    (* X_INTERFACE_INFO = "xilinx.com:signal:clock:1.0 aclk CLK" *)
    (* X_INTERFACE_PARAMETER = "ASSOCIATED_BUSIF s_axi:s_axis:m_axis, ASSOCIATED_RESET aresetn" *)
    input wire aclk,
    input wire aresetn,

    input wire [15:0] s_axi_awaddr,
    input wire s_axi_awvalid,
    output wire s_axi_awready,
    input wire [31:0] s_axi_wdata,
    input wire [3:0] s_axi_wstrb,
    input wire s_axi_wvalid,
    output wire s_axi_wready,
    output wire [1:0] s_axi_bresp,
    output wire s_axi_bvalid,
    input wire s_axi_bready,
    input wire [15:0] s_axi_araddr,
    input wire s_axi_arvalid,
    output wire s_axi_arready,
    output wire [31:0] s_axi_rdata,
    output wire [1:0] s_axi_rresp,
    output wire s_axi_rvalid,
    input wire s_axi_rready,

    input wire [31:0] s_axis_tdata,
    input wire s_axis_tlast,
    input wire s_axis_tvalid,
    output wire s_axis_tready,

    output wire [31:0] m_axis_tdata,
    output wire [3:0] m_axis_tkeep,
    output wire m_axis_tlast,
    output wire m_axis_tvalid,
    input wire m_axis_tready,

    input wire converters_fitted_n,  // grounded by the ADC's cable; pulled up on a bare board
    output wire dac_cs_n,
    output wire dac_sclk,
    output wire dac_din,
    output wire dac_ldac_n,
    output wire adc_cnvst,
    output wire adc_sclk,
    input wire adc_dout,
    output wire [7:0] leds
);
  assign m_axis_tkeep = 4'b1111;
  assign dac_ldac_n = 0;

  (* ASYNC_REG = "TRUE" *) reg [1:0] fitted_n;
  always @(posedge aclk) fitted_n <= {fitted_n[0], converters_fitted_n};

  wire flush, tick_valid, tick_ready, tick_keep, reading_valid;
  wire [15:0] tick_code, reading;

  core core (
      .clk(aclk), .reset(!aresetn),
      .s_axi_awaddr(s_axi_awaddr), .s_axi_awvalid(s_axi_awvalid), .s_axi_awready(s_axi_awready),
      .s_axi_wdata(s_axi_wdata), .s_axi_wstrb(s_axi_wstrb),
      .s_axi_wvalid(s_axi_wvalid), .s_axi_wready(s_axi_wready),
      .s_axi_bresp(s_axi_bresp), .s_axi_bvalid(s_axi_bvalid), .s_axi_bready(s_axi_bready),
      .s_axi_araddr(s_axi_araddr), .s_axi_arvalid(s_axi_arvalid), .s_axi_arready(s_axi_arready),
      .s_axi_rdata(s_axi_rdata), .s_axi_rresp(s_axi_rresp),
      .s_axi_rvalid(s_axi_rvalid), .s_axi_rready(s_axi_rready),
      .s_axis_tdata(s_axis_tdata), .s_axis_tlast(s_axis_tlast),
      .s_axis_tvalid(s_axis_tvalid), .s_axis_tready(s_axis_tready),
      .m_axis_tdata(m_axis_tdata), .m_axis_tlast(m_axis_tlast),
      .m_axis_tvalid(m_axis_tvalid), .m_axis_tready(m_axis_tready),
      .converters(!fitted_n[1]), .flush(flush),
      .tick_valid(tick_valid), .tick_ready(tick_ready), .tick_code(tick_code), .tick_keep(tick_keep),
      .reading_valid(reading_valid), .reading(ADC_OFFSET_BINARY ? reading ^ 16'h8000 : reading), .leds(leds)
  );

  serial_converters converters (
      .clk(aclk), .reset(!aresetn), .flush(flush),
      .tick_valid(tick_valid), .tick_ready(tick_ready), .tick_code(tick_code), .tick_keep(tick_keep),
      .reading_valid(reading_valid), .reading(reading),
      .dac_cs_n(dac_cs_n), .dac_sclk(dac_sclk), .dac_din(dac_din),
      .adc_cnvst(adc_cnvst), .adc_sclk(adc_sclk), .adc_dout(adc_dout)
  );
endmodule

`default_nettype wire
