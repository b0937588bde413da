// The simulator behind the rtl board. agent/internal/board/rtl/pipe.go describes what passes
// over its standard input and output. Its one argument is "fitted" if converters are attached.
#include <cstring>

#include "bench.h"

namespace {

enum Kind : uint32_t { kRead, kWrite, kStream, kReset, kLeds, kTick, kDone };
using Words = std::vector<uint32_t>;

void send(Kind kind, const Words& words) {
  uint32_t header[] = {kind, uint32_t(words.size())};
  std::fwrite(header, 4, 2, stdout);
  std::fwrite(words.data(), 4, words.size(), stdout);
  std::fflush(stdout);
}

// Exits when the other end has closed.
Kind receive(Words& words) {
  uint32_t header[2];
  if (std::fread(header, 4, 2, stdin) != 2) std::exit(0);
  words.resize(header[1]);
  require(std::fread(words.data(), 4, words.size(), stdin) == words.size(), "a message is whole");
  return Kind(header[0]);
}

int16_t ask_optics(int16_t code) {
  Words words{uint16_t(code)};
  send(kTick, words);
  require(receive(words) == kTick, "a tick is answered");
  return words.at(0);
}

Words stream(Bench& bench, const Words& words) {
  Traffic traffic{words.at(1), words.at(2), words.at(3), words.at(4)};
  uint32_t start = bench.clocks();
  Words replies = bench.stream({words.begin() + 5, words.end()}, words[0], traffic);
  replies.insert(replies.begin(), bench.clocks() - start);
  return replies;
}

Words serve(Bench& bench, Kind kind, const Words& words) {
  switch (kind) {
    case kRead: return {bench.read(words.at(0))};
    case kWrite: bench.write(words.at(0), words.at(1), words.at(2)); break;
    case kStream: return stream(bench, words);
    case kReset: bench.reset(); break;
    case kLeds: return {bench.leds()};
    default: require(false, "a request is known");
  }
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  // Whatever the Verilog does not reset starts as junk, the same junk each time.
  Verilated::randReset(2);
  Verilated::randSeed(1);
  bool fitted = argc > 1 && std::strcmp(argv[1], "fitted") == 0;
  Bench bench(fitted ? ask_optics : Bench::Optics());
  for (Words words;;) {
    Kind kind = receive(words);
    send(kDone, serve(bench, kind, words));
  }
}
