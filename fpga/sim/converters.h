// Pin-level models of the AD5541A and the MAX11198, which check the timing of every edge.
// Times are in nanoseconds. docs/wiring.md gives the source of each limit.
#pragma once

#include <cstdint>

#include "check.h"

// Pin remembers when a signal last changed.
class Pin {
 public:
  explicit Pin(bool level) : level_(level) {}

  void set(bool level, int64_t now) {
    if (level != level_) previous_ = changed_, changed_ = now;
    level_ = level, now_ = now;
  }
  bool high() const { return level_; }
  bool moved() const { return changed_ == now_; }
  bool rose() const { return moved() && level_; }
  bool fell() const { return moved() && !level_; }
  int64_t steady() const { return now_ - changed_; }
  int64_t lasted() const { return changed_ - previous_; }  // of the level before this one

 private:
  bool level_;
  int64_t now_ = 0, changed_ = -1000, previous_ = -2000;
};

class AD5541A {
 public:
  // Returns whether the output changed to code().
  bool step(int64_t now, bool cs_n, bool sclk, bool din, bool ldac_n) {
    cs_n_.set(cs_n, now), sclk_.set(sclk, now), din_.set(din, now);
    require(!ldac_n, "AD5541A: LDAC is held low");
    if (sclk_.moved()) require(sclk_.lasted() >= 10, "AD5541A: SCLK is at most 50 MHz");
    if (din_.moved()) require(!sclk, "AD5541A: DIN holds until SCLK has fallen");
    if (cs_n_.moved()) require(!sclk && sclk_.steady() >= 10, "AD5541A: SCLK rests low around CS");
    if (cs_n_.fell()) {
      require(cs_n_.lasted() >= 15, "AD5541A: CS is high for 15 ns");
      bits_ = 0;
    }
    if (sclk_.rose()) {
      require(!cs_n && cs_n_.steady() >= 20, "AD5541A: CS falls 20 ns before SCLK rises");
      require(din_.steady() >= 20, "AD5541A: DIN is set 20 ns before SCLK rises");
      word_ = word_ << 1 | din, bits_++;
    }
    if (cs_n_.rose()) require(bits_ == 16, "AD5541A: a frame has 16 bits");
    return cs_n_.rose();
  }

  // The output in two's complement; the wire carries straight binary.
  int16_t code() const { return word_ - 0x8000; }

 private:
  Pin cs_n_{true}, sclk_{false}, din_{false};
  uint16_t word_ = 0;
  int bits_ = 0;
};

class MAX11198 {
 public:
  // Returns whether the input was sampled. Call answer() before CNVST falls.
  bool step(int64_t now, bool cnvst, bool sclk) {
    cnvst_.set(cnvst, now), sclk_.set(sclk, now);
    if (sclk_.moved()) {
      require(sclk_.lasted() >= 10, "MAX11198: SCLK is at most 50 MHz");
      require(!cnvst && cnvst_.steady() >= 20, "MAX11198: SCLK rests until 20 ns after CNVST falls");
    }
    if (cnvst_.rose()) {
      require(now - sampled_ >= 500, "MAX11198: at most 2 MS/s");
      require(bits_ == 16 && sclk_.steady() >= 40, "MAX11198: 16 bits and 40 ns of quiet precede CNVST");
      sampled_ = now, bits_ = 0;
    }
    if (cnvst_.fell()) require(cnvst_.lasted() >= 60, "MAX11198: CNVST is high for 60 ns");
    if (sclk_.fell()) bits_++;
    return cnvst_.rose();
  }

  void answer(int16_t reading) { word_ = reading; }

  // What the fabric's next clock sees. Each bit is wrong until 30 ns after the edge that calls for
  // it, which stands for the part's delay and that of the cable both ways.
  bool dout() const {
    bool settled = !cnvst_.high() && cnvst_.steady() >= 30 && sclk_.high() && sclk_.steady() >= 10;
    return (word_ << (bits_ & 15) & 0x8000) ? settled : !settled;
  }

 private:
  Pin cnvst_{false}, sclk_{false};
  int64_t sampled_ = -1000;
  uint16_t word_ = 0;
  int bits_ = 16;
};
