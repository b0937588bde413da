// Generated from fpga/registers.toml by `make generate`. Do not edit.
//
// The register block. A write takes effect at the end of its clock; read_data is combinational.
`default_nettype none

module registers (
    input wire clk,
    input wire reset,

    input wire [31:0] id,
    input wire [31:0] version,
    input wire [12-1:0] capabilities_taps,
    input wire [12-1:0] capabilities_delay,
    input wire capabilities_converters,
    output reg enable,
    input wire status_busy,
    input wire status_refused,
    input wire status_bad_op,
    output wire status_written,
    output reg modulator,
    output reg [3:0] latency,
    output reg [6:0] replay,
    output reg [9:0] delay,
    output reg [8:0] tap_count,
    output wire tap_count_written,
    output wire [16-1:0] tap_value,
    output wire [16-1:0] tap_index,
    output wire tap_written,
    output reg signed [17:0] gain,
    output reg signed [19:0] offset,
    output reg signed [17:0] trim_gain,
    output reg signed [19:0] trim_offset,
    input wire [31:0] samples_low,
    output wire samples_low_read,
    input wire [31:0] samples_high,
    input wire [31:0] dac_clips,
    input wire [31:0] trim_clips,
    input wire [31:0] fir_clips,
    input wire [31:0] drains,

    input wire write,
    input wire write_whole,  // all four byte strobes are set
    input wire [15:0] write_address,
    input wire signed [31:0] write_data,
    output wire refused,
    input wire read,
    input wire [15:0] read_address,
    output reg [31:0] read_data
);
  localparam [15:0] ID = 16'h00;
  localparam [15:0] VERSION = 16'h04;
  localparam [15:0] CAPABILITIES = 16'h08;
  localparam [15:0] ENABLE = 16'h10;
  localparam [15:0] STATUS = 16'h14;
  localparam [15:0] MODULATOR = 16'h20;
  localparam [15:0] LATENCY = 16'h24;
  localparam [15:0] REPLAY = 16'h28;
  localparam [15:0] DELAY = 16'h30;
  localparam [15:0] TAP_COUNT = 16'h34;
  localparam [15:0] TAP = 16'h38;
  localparam [15:0] GAIN = 16'h40;
  localparam [15:0] OFFSET = 16'h44;
  localparam [15:0] TRIM_GAIN = 16'h48;
  localparam [15:0] TRIM_OFFSET = 16'h4C;
  localparam [15:0] SAMPLES_LOW = 16'h60;
  localparam [15:0] SAMPLES_HIGH = 16'h64;
  localparam [15:0] DAC_CLIPS = 16'h68;
  localparam [15:0] TRIM_CLIPS = 16'h6C;
  localparam [15:0] FIR_CLIPS = 16'h70;
  localparam [15:0] DRAINS = 16'h74;

  reg allowed;
  always @*
    case (write_address)
      ENABLE: allowed = 1'b1 && write_data >= 0 && write_data <= 1;
      STATUS: allowed = 1'b1;
      MODULATOR: allowed = !status_busy && write_data >= 0 && write_data <= 1 && (write_data == 0 || capabilities_converters);
      LATENCY: allowed = !status_busy && write_data >= 1 && write_data <= 12;
      REPLAY: allowed = !status_busy && write_data >= 0 && write_data <= 64;
      DELAY: allowed = !status_busy && write_data >= 16 && write_data <= 1000;
      TAP_COUNT: allowed = !status_busy && write_data >= 1 && write_data <= 400;
      TAP: allowed = !status_busy && write_data[31:16] <= 399;
      GAIN: allowed = !status_busy && write_data >= -131071 && write_data <= 131071;
      OFFSET: allowed = !status_busy && write_data >= -524287 && write_data <= 524287;
      TRIM_GAIN: allowed = !status_busy && write_data >= -131071 && write_data <= 131071;
      TRIM_OFFSET: allowed = !status_busy && write_data >= -524287 && write_data <= 524287;
      default: allowed = 1'b0;
    endcase

  wire accepted = write && write_whole && allowed;
  assign refused = write && !accepted;

  assign status_written = accepted && write_address == STATUS;
  assign tap_count_written = accepted && write_address == TAP_COUNT;
  assign tap_written = accepted && write_address == TAP;
  assign tap_value = write_data[15:0];
  assign tap_index = write_data[31:16];
  assign samples_low_read = read && read_address == SAMPLES_LOW;

  always @(posedge clk)
    if (reset) begin
      enable <= 0;
      modulator <= 0;
      latency <= 2;
      replay <= 16;
      delay <= 400;
      tap_count <= 1;
      gain <= 0;
      offset <= 0;
      trim_gain <= 32768;
      trim_offset <= 0;
    end else if (accepted)
      case (write_address)
        ENABLE: enable <= write_data[0:0];
        MODULATOR: modulator <= write_data[0:0];
        LATENCY: latency <= write_data[3:0];
        REPLAY: replay <= write_data[6:0];
        DELAY: delay <= write_data[9:0];
        TAP_COUNT: tap_count <= write_data[8:0];
        GAIN: gain <= write_data[17:0];
        OFFSET: offset <= write_data[19:0];
        TRIM_GAIN: trim_gain <= write_data[17:0];
        TRIM_OFFSET: trim_offset <= write_data[19:0];
        default: ;
      endcase

  always @* begin
    read_data = 0;
    case (read_address)
      ID: read_data = id;
      VERSION: read_data = version;
      CAPABILITIES: begin
        read_data[11:0] = capabilities_taps;
        read_data[23:12] = capabilities_delay;
        read_data[24:24] = capabilities_converters;
      end
      ENABLE: read_data[0:0] = enable;
      STATUS: begin
        read_data[0:0] = status_busy;
        read_data[1:1] = status_refused;
        read_data[2:2] = status_bad_op;
      end
      MODULATOR: read_data[0:0] = modulator;
      LATENCY: read_data[3:0] = latency;
      REPLAY: read_data[6:0] = replay;
      DELAY: read_data[9:0] = delay;
      TAP_COUNT: read_data[8:0] = tap_count;
      GAIN: read_data = {{14{gain[17]}}, gain};
      OFFSET: read_data = {{12{offset[19]}}, offset};
      TRIM_GAIN: read_data = {{14{trim_gain[17]}}, trim_gain};
      TRIM_OFFSET: read_data = {{12{trim_offset[19]}}, trim_offset};
      SAMPLES_LOW: read_data = samples_low;
      SAMPLES_HIGH: read_data = samples_high;
      DAC_CLIPS: read_data = dac_clips;
      TRIM_CLIPS: read_data = trim_clips;
      FIR_CLIPS: read_data = fir_clips;
      DRAINS: read_data = drains;
      default: ;
    endcase
  end
endmodule

`default_nettype wire
