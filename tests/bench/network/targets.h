// What the results on each case's target link must meet.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tests/bench/network/trial.h"

namespace switchback {

constexpr Link target_link(Case what) {
  if (what == Case::kPlaneRam) return {300, 10};
  return what == Case::kPlaneRamLossy ? Link{500, 25} : Link{150, 5};
}

struct TargetCheck {
  std::string target;
  double measured = 0;
  bool met = false;
};

std::vector<TargetCheck> check_targets(std::span<const Result> results);

}  // namespace switchback
