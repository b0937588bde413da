// The Verilog on a test bench: a clock, an AXI-Lite master, both ends of the streams, converters.
#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "Vlightloop.h"
#include "check.h"
#include "converters.h"

// How the two ends of the streams behave during one packet.
struct Traffic {
  uint32_t starve, block;  // chances in 65536, each clock, that the source or the sink takes a rest
  uint32_t rest;           // the longest rest, in clocks
  uint32_t limit;          // clocks after which the packet is left as it is; 0 for never
};

class Bench {
 public:
  using Optics = std::function<int16_t(int16_t)>;

  // With no optics, the converters are not fitted.
  explicit Bench(Optics optics) : optics_(optics) {
    top_.converters_fitted_n = !optics;
    reset();
  }

  uint32_t clocks() const { return now_ / kPeriod; }
  uint32_t leds() { return clock(), top_.leds; }

  void reset() {
    top_.aresetn = top_.s_axis_tvalid = top_.m_axis_tready = 0;
    top_.s_axi_awvalid = top_.s_axi_wvalid = top_.s_axi_arvalid = 0;
    top_.s_axi_bready = top_.s_axi_rready = 1;
    for (int i = 0; i < 16; i++) clock();
    top_.aresetn = 1;
    dac_ = {}, adc_ = {};
  }

  uint32_t read(uint32_t offset) {
    top_.s_axi_araddr = offset, top_.s_axi_arvalid = 1;
    await(top_.s_axi_arready);
    top_.s_axi_arvalid = 0;
    await(top_.s_axi_rvalid);
    require(top_.s_axi_rresp == 0, "a read is answered OKAY");
    return top_.s_axi_rdata;
  }

  void write(uint32_t offset, uint32_t value, uint32_t strobes) {
    top_.s_axi_awaddr = offset, top_.s_axi_wdata = value, top_.s_axi_wstrb = strobes;
    top_.s_axi_awvalid = top_.s_axi_wvalid = 1;
    await(top_.s_axi_awready);
    top_.s_axi_awvalid = top_.s_axi_wvalid = 0;
    await(top_.s_axi_bvalid);
    require(top_.s_axi_bresp == 0, "a write is answered OKAY");
  }

  // Returns the replies: one for each beat, unless the limit came first.
  std::vector<uint32_t> stream(const std::vector<uint32_t>& beats, bool last, Traffic traffic) {
    std::vector<uint32_t> replies;
    size_t sent = 0;
    uint32_t source_rest = 0, sink_rest = 0, start = clocks(), answered = start;
    while (replies.size() < beats.size() && (!traffic.limit || clocks() - start < traffic.limit)) {
      if (!resting(source_rest, traffic.starve, traffic.rest) && sent < beats.size()) {
        top_.s_axis_tvalid = 1, top_.s_axis_tdata = beats[sent];
        top_.s_axis_tlast = last && sent + 1 == beats.size();
      }
      top_.m_axis_tready = !resting(sink_rest, traffic.block, traffic.rest);
      if (top_.m_axis_tvalid && top_.m_axis_tready) {
        replies.push_back(top_.m_axis_tdata), answered = clocks();
        require(replies.size() <= sent, "a reply follows its beat");
        require(top_.m_axis_tlast == (last && replies.size() == beats.size()), "a reply has its beat's TLAST");
      }
      bool taken = top_.s_axis_tvalid && top_.s_axis_tready;
      clock();
      if (taken) sent++, top_.s_axis_tvalid = 0, top_.s_axis_tdata = random_();
      require(clocks() - answered < 1000000, "a reply comes within 10 ms");
    }
    require(replies.size() < beats.size() || !top_.m_axis_tvalid, "no reply follows the last");
    top_.s_axis_tvalid = top_.m_axis_tready = 0;
    return replies;
  }

 private:
  static constexpr int kPeriod = 10;  // ns

  void clock() {
    top_.aclk = 0, top_.eval();
    top_.aclk = 1, top_.eval();
    now_ += kPeriod;
    if (top_.aresetn) convert();
  }

  // The optics take a tick's code and give its reading in one call, so it is made when the DAC
  // changes. By then the ADC has sampled, and has not yet been asked for a bit.
  void convert() {
    if (adc_.step(now_, top_.adc_cnvst, top_.adc_sclk)) {
      require(now_ - updated_ >= 990, "the DAC has 990 ns to settle before the ADC samples");
      sampled_ = now_;
    }
    if (dac_.step(now_, top_.dac_cs_n, top_.dac_sclk, top_.dac_din, top_.dac_ldac_n)) {
      require(now_ - sampled_ == kPeriod, "the ADC samples one clock before the DAC changes");
      require(bool(optics_), "converters that are not fitted do not tick");
      updated_ = now_;
      adc_.answer(optics_(dac_.code()));
    }
    top_.adc_dout = adc_.dout();
  }

  // Clocks through the edge at which a signal of the slave is high.
  void await(const uint8_t& signal) {
    for (int waited = 0; !signal; waited++, clock()) require(waited < 8, "the bus answers within 8 clocks");
    clock();
  }

  bool resting(uint32_t& left, uint32_t chance, uint32_t longest) {
    if (left) return --left;
    if (chance && random_() % 65536 < chance) left = 1 + random_() % longest;
    return left;
  }

  Vlightloop top_;
  AD5541A dac_;
  MAX11198 adc_;
  Optics optics_;
  int64_t now_ = 0, sampled_ = -1000, updated_ = -1000;
  std::minstd_rand random_;
};
