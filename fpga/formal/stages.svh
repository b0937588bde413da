// Part of core_proof: every unanswered beat is in exactly one stage of the loop, in order.
`define L core.loop
`define RING(name, queue, i) \
  ring name (clk, started, here[i], place[i], `L.queue.head, `L.queue.tail, holds[i], slot[i])

typedef enum {DRIVE, TO_TICKER, TAGS, TRIM, TO_FIR, FIR, REPLIES, STAGES} stage_name;

wire [STAGES-1:0] enters, here;
wire [STAGES-1:0][`DEPTH_BITS-1:0] slot;
wire [STAGES:0][7:0] entered;
wire [STAGES-1:0][7:0] holds, place;
wire [STAGES-1:0][`BEAT] found;

assign entered[STAGES] = 0;
for (genvar i = 0; i < STAGES; i++) begin : stages
  stage stage (
      .*, .enters(enters[i]), .entered(entered[i]), .beyond(entered[i+1]),
      .holds(holds[i]), .here(here[i]), .place(place[i]), .found(found[i])
  );
end

assign enters[DRIVE] = admitted;
row #(9) drive (
    {`L.lit_valid, `L.sine_table.beats.valid, `L.driven_valid, `L.drive.beats.valid, `L.fed_valid, `L.admitted_valid},
    {`L.lit, `L.sine_table.beats.words, `L.driven, `L.drive.beats.words, `L.fed, `L.admitted},
    place[DRIVE], holds[DRIVE], found[DRIVE]
);

assign enters[TO_TICKER] = `L.lit_valid;
`RING(to_ticker, to_ticker, TO_TICKER);
assign found[TO_TICKER] = `L.to_ticker.slots[slot[TO_TICKER]];

// This queue keeps no data, so only samples may be found in it.
assign enters[TAGS] = `L.due_valid && `L.due_ready;
`RING(tags, ticker.tags, TAGS);
assign found[TAGS] = {`L.ticker.tags.slots[slot[TAGS]], ~watched[`DATA]};

assign enters[TRIM] = reading_valid || `L.ticker.pass;
row #(5) trim (
    {`L.trimmed_valid, `L.trim.beats.valid, `L.read_valid},
    {`L.trimmed, `L.trim.beats.words, `L.read},
    place[TRIM], holds[TRIM], found[TRIM]
);

assign enters[TO_FIR] = `L.trimmed_valid;
`RING(to_fir, to_fir, TO_FIR);
assign found[TO_FIR] = `L.to_fir.slots[slot[TO_FIR]];

assign enters[FIR] = `L.next_valid && `L.next_ready;
row #(11) fir (
    {`L.done_valid, `L.fir.beats.valid, `L.fir.working},
    {`L.done, `L.fir.beats.words, `L.fir.beat},
    place[FIR], holds[FIR], found[FIR]
);

// A reply has no opcode.
wire [32:0] found_reply = `L.replies.slots[slot[REPLIES]];
assign enters[REPLIES] = `L.done_valid;
`RING(replies, replies, REPLIES);
assign found[REPLIES] = {found_reply[32], watched[`OP], found_reply[`DATA]};

always_comb
  if (started) begin
    none_is_lost : assert (entered[DRIVE] == unanswered && `L.intake.held == unanswered);
    the_watched_is_inside : assert (!watching || ahead < unanswered);
    settings_are_in_range : assert (
        core.delay >= `MIN_DELAY && core.latency >= 1 && core.latency <= `MAX_LATENCY && core.replay <= `MAX_REPLAY);
  end
