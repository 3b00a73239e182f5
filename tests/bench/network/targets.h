// What the results at 150 ms must meet.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tests/bench/network/trial.h"

namespace switchback {

inline constexpr int kTargetRttMs = 150;

struct TargetCheck {
  std::string target;
  double measured = 0;
  bool met = false;
};

std::vector<TargetCheck> check_targets(std::span<const Result> results);

}  // namespace switchback
