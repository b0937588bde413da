// An AXI4-Lite slave that turns each transaction into a one-clock strobe, and always answers OKAY.
// Every output comes from a flip-flop. It takes one write and one read at a time.
`default_nettype none

module axi_lite (
    input wire clk,
    input wire reset,

    input wire [15:0] s_axi_awaddr, s_axi_araddr,
    input wire [31:0] s_axi_wdata,
    input wire [3:0] s_axi_wstrb,
    input wire s_axi_awvalid, s_axi_wvalid, s_axi_bready, s_axi_arvalid, s_axi_rready,
    output wire s_axi_awready, s_axi_wready, s_axi_arready,
    output reg s_axi_bvalid, s_axi_rvalid,
    output wire [1:0] s_axi_bresp, s_axi_rresp,
    output reg [31:0] s_axi_rdata,

    output reg write, write_whole, read,
    output reg [15:0] write_address, read_address,
    output reg [31:0] write_data,
    input wire [31:0] read_data
);
  localparam [1:0] OKAY = 0;

  assign {s_axi_awready, s_axi_wready, s_axi_bresp} = {write, write, OKAY};
  assign {s_axi_arready, s_axi_rresp} = {read, OKAY};

  // A master holds its request until the handshake, so last clock's copy is still good then.
  always @(posedge clk) begin
    {write_address, write_data, write_whole} <= {s_axi_awaddr, s_axi_wdata, &s_axi_wstrb};
    write <= s_axi_awvalid && s_axi_wvalid && !write && !s_axi_bvalid;
    s_axi_bvalid <= write || s_axi_bvalid && !s_axi_bready;

    read_address <= s_axi_araddr;
    read <= s_axi_arvalid && !read && !s_axi_rvalid;
    s_axi_rvalid <= read || s_axi_rvalid && !s_axi_rready;
    if (read) s_axi_rdata <= read_data;

    if (reset) {write, read, s_axi_bvalid, s_axi_rvalid} <= 0;
  end
endmodule

`default_nettype wire
