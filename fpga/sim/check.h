// How the simulator reports a broken rule: it says which, and exits.
#pragma once

#include <cstdio>
#include <cstdlib>

inline void require(bool holds, const char* rule) {
  if (holds) return;
  std::fprintf(stderr, "broken rule: %s\n", rule);
  std::exit(1);
}
