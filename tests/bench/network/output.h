// The results as a table, as JSON and as a plot.
#pragma once

#include <span>
#include <string>

#include "tests/bench/network/targets.h"

namespace switchback {

std::string to_table(std::span<const Result> results, std::span<const TargetCheck> checks);
std::string to_json(std::span<const Result> results, std::span<const TargetCheck> checks);
// Runs gnuplot, and throws if that fails.
std::string to_svg(std::span<const Result> results);

}  // namespace switchback
