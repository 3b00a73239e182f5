#include "tests/bench/network/targets.h"

#include <fmt/core.h>

namespace switchback {
namespace {

class Checker {
 public:
  Checker(const Result& result, std::vector<TargetCheck>& checks)
      : trial_(result.trial), checks_(checks) {}

  void under(std::string_view what, double measured, double limit) {
    add(fmt::format("{} under {}", what, limit), measured, measured < limit);
  }
  void at_most(std::string_view what, double measured, double limit) {
    add(fmt::format("{} at most {}", what, limit), measured, measured <= limit);
  }
  void at_least(std::string_view what, double measured, double limit) {
    add(fmt::format("{} at least {}", what, limit), measured, measured >= limit);
  }

 private:
  void add(const std::string& target, double measured, bool met) {
    checks_.push_back(
        {fmt::format("{}, {}: {}", name_of(trial_.what), name_of(trial_.mode), target), measured,
         met});
  }

  Trial trial_;
  std::vector<TargetCheck>& checks_;
};

void check_row(const Result& result, Checker& check) {
  switch (result.trial.what) {
    case Case::kSwerve:
      check.under("own error p99 (m)", result.own_error.p99, 0.01);
      check.at_most("teleports (%)", result.teleport_percent, 0);
      break;
    case Case::kRam:
    case Case::kPileUp:
      check.under("own error p95 (m)", result.own_error.p95, 0.25);
      check.under("teleports (%)", result.teleport_percent, 0.5);
      check.at_least("collisions a minute", 60 * result.collisions / result.trial.seconds, 30);
      break;
    case Case::kCruise:
      check.under("near error p95 (m)", result.near_error.p95, 0.3);
      break;
    case Case::kTraffic:
      check.at_least("other vehicles moving in view", result.moving_in_view, 32);
      check.at_most("kbit/s down", result.kbits_down, 64);
      check.at_most("kbit/s up", result.kbits_up, 32);
      check.at_most("bytes an update", result.bytes_per_update, 8);
      break;
    case Case::kFootball:
      check.under("ball error p95 (m)", result.ball_error.p95, 0.25);
      check.under("own error away from contacts p99 (m)", result.clear_error.p99, 0.01);
      check.at_least("pads taken a minute", 60 * result.pads_taken / result.trial.seconds, 5);
      check.at_most("kbit/s down", result.kbits_down, 128);
      break;
    case Case::kPlaneSwerve:
      check.at_most("near error p95 (m)", result.near_error.p95, 0.12);
      break;
    case Case::kPlaneRam:
      check.at_most("near error p95 (m)", result.near_error.p95, 0.35);
      break;
    case Case::kPlaneRamLossy:
      check.at_most("own error p95 (m)", result.own_error.p95, 0.2);
      check.at_most("seconds until all have joined", result.join_seconds, 6);
      break;
  }
}

void check_smoothness(const Result& result, Checker& check) {
  const bool ramming = result.trial.what == Case::kRam || result.trial.what == Case::kPileUp;
  const double limit = ramming ? 0.1 : 0.05;
  check.under("own correction p99 (m a tick)", result.own_correction.p99, limit);
  if (result.trial.what == Case::kSwerve) return;
  check.under("near correction p99 (m a tick)", result.near_correction.p99, limit);
  check.under("near teleports (%)", result.near_teleport_percent, 0.5);
  check.at_least("near updates (Hz)", result.near_hz, 10);
}

}  // namespace

std::vector<TargetCheck> check_targets(std::span<const Result> results) {
  std::vector<TargetCheck> checks;
  for (const Result& result : results) {
    if (result.trial.link != target_link(result.trial.what)) continue;
    Checker check(result, checks);
    if (result.trial.mode == CorrectionMode::kReplay) {
      check_row(result, check);
      if (result.trial.what == Case::kFootball) continue;
      if (is_on_plane(result.trial.what)) {
        check.at_most("dropped bots", result.dropped, 0);
        continue;
      }
      check_smoothness(result, check);
    } else if (result.trial.what == Case::kSwerve) {
      check.under("own error p95 (m)", result.own_error.p95, 0.5);
      check.at_most("teleports (%)", result.teleport_percent, 0);
    } else {
      continue;
    }
    check.at_least("mean speed (m/s)", result.mean_speed, 12);
    check.at_most("delayed inputs and dropped bots", result.delayed_inputs + result.dropped, 0);
  }
  return checks;
}

}  // namespace switchback
