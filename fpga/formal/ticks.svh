// Part of core_proof: a sample gets the reading of the tick LATENCY after its own, and the ticker,
// the only stage that can wait for long, always has a step to take.
`define T core.loop.ticker

// Readings come back in order, so a beat's is its own if as many are due before it as beats wait before it.
logic [3:0] ticks_left;  // until the one that answers the watched beat
wire at_the_ticker = watching && ahead == entered[TAGS];
wire [`MAX_LATENCY-1:0] owed_sooner = `T.owed & (1 << ticks_left - 1) - 1;

always @(posedge clk)
  if (at_the_ticker && `T.send) ticks_left <= core.latency;
  else if (tick && ticks_left != 0) ticks_left <= ticks_left - 1;

always_comb
  if (started) begin
    if (here[TAGS] && ticks_left != 0)
      its_tick_is_to_come : assert (
          1'(`T.owed >> ticks_left - 1) && place[TAGS] == readings_due + $countones(owed_sooner));
    if (here[TAGS] && ticks_left == 0) its_reading_is_due : assert (place[TAGS] < readings_due);
    every_tag_has_a_reading : assert (holds[TAGS] == readings_due + $countones(`T.owed));

    // A drain ends since owed only shifts down, and a replay since its count only rises to REPLAY.
    if (`L.due_valid || holds[TAGS] != 0) never_stuck : assert (tick_valid || `L.due_ready || readings_due != 0);
    drains_end : assert (`T.owed >> core.latency == 0);
    replays_end : assert (`T.replayed <= core.replay);
    if (`T.replayed != 0) replays_have_a_cause : assert (`T.owed != 0 && !`T.draining || `T.sample && `IS_RUN(`L.due));
  end
