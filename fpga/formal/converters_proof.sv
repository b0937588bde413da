// The serial converters keep to the interface that core_proof assumes, and in bounded time.
module converters_proof (
    input clk, reset, flush, tick_valid, tick_keep, adc_dout,
    input [15:0] tick_code
);
  wire tick_ready, reading_valid, dac_cs_n, dac_sclk, dac_din, adc_cnvst, adc_sclk;
  wire [15:0] reading;

  logic started = 0;
  always @(posedge clk) started <= 1;
  always_comb assume ((started || reset) && (flush || !reset));

  serial_converters converters (.*);

  // A bit for each clock since a tick, and since a kept tick.
  logic [99:1] ticked;
  logic [139:1] kept;
  wire tick = tick_valid && tick_ready;

  always @(posedge clk) begin
    ticked <= reset ? 0 : {ticked, tick};
    kept   <= flush ? 0 : {kept, tick && tick_keep};
  end

  wire [6:0] phase = converters.clocks, adc_clocks = converters.adc.clocks;
  wire adc_busy = converters.adc.busy, adc_done = converters.adc.done;

  always_comb
    if (started) begin
      a_tick_every_100_clocks : assert (tick_ready == (ticked == 0));
      one_reading_for_each_kept_tick : assert (reading_valid == kept[139]);

      // The lemmas: where those bits are, given the counters.
      dac_phase : assert (phase < 100 && ticked == 99'(100'b1 << phase >> 1));
      if (phase >= 66) adc_follows : assert (adc_busy && adc_clocks == phase - 66);
      else if (adc_busy) adc_leads : assert (phase + 34 <= adc_clocks && adc_clocks <= 72);
      if (adc_done) adc_ends : assert (!adc_busy && phase < 40);
      kept_phases : assert ({kept, 1'b0} == (
          140'(converters.keep_next && phase != 0 && phase < 66) << phase |
          140'(converters.keep && adc_busy) << 66 + adc_clocks |
          140'(converters.keep && adc_done) << 139));
    end
endmodule
