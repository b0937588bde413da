// The AD5541A and MAX11198 behind the converter interface, at a tick every 100 clocks.
//
// The interface, for any pair of converters:
//   - A tick starts in a clock with tick_valid and tick_ready. Raise tick_ready when the next
//     tick is due, and hold it. Until then the offer may change: the core drains if no beat has come.
//   - Each tick writes tick_code and takes one reading, both two's complement.
//   - If tick_keep was set, that reading comes back with one clock of reading_valid: in order, and
//     any number of clocks later.
//   - flush forgets the readings still to come, and cuts no frame short.
//
// The DAC needs the whole microsecond to settle, so the ADC samples one clock before the DAC
// changes, and is read out while the next code is being sent.
`default_nettype none

module serial_converters (
    input wire clk,
    input wire reset,

    input wire flush,
    input wire tick_valid,
    output wire tick_ready,
    input wire [15:0] tick_code,
    input wire tick_keep,
    output wire reading_valid,
    output wire [15:0] reading,

    output wire dac_cs_n, dac_sclk, dac_din,
    output wire adc_cnvst, adc_sclk,
    input wire adc_dout
);
  localparam PERIOD = 100, CONVERT_AT = 65;

  reg [6:0] clocks;  // since the tick began; 0 between ticks
  reg keep_next, keep;

  wire tick = tick_valid && tick_ready;
  wire convert = clocks == CONVERT_AT;
  wire done;

  assign tick_ready = clocks == 0;
  assign reading_valid = done && keep;

  always @(posedge clk) begin
    if (tick || !tick_ready) clocks <= clocks == PERIOD - 1 ? 0 : clocks + 1;
    if (tick) keep_next <= tick_keep;
    if (convert) keep <= keep_next;
    if (flush) {keep_next, keep} <= 0;
    if (reset) clocks <= 0;
  end

  ad5541a dac (
      .clk(clk), .reset(reset), .start(tick), .code(tick_code),
      .cs_n(dac_cs_n), .sclk(dac_sclk), .din(dac_din)
  );

  max11198 adc (
      .clk(clk), .reset(reset), .start(convert), .done(done), .reading(reading),
      .cnvst(adc_cnvst), .sclk(adc_sclk), .dout(adc_dout)
  );
endmodule

`default_nettype wire
