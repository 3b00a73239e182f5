// A recording at any moment, from its stored states alone, so that it plays whatever has become of
// the physics.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "proto/recording/reader.h"

namespace switchback {

class Playback {
 public:
  // The recording outlives this.
  explicit Playback(const Recording& recording) : recording_(recording) {}

  // `tick` may have a fraction, and may jump either way; beyond the ends it is the nearer end.
  // Bodies are interpolated, and the rest is as in the stored state before. Throws InputError.
  WorldState at(double tick);

 private:
  void load(std::size_t segment);

  const Recording& recording_;
  std::optional<std::size_t> loaded_;
  std::vector<WorldState> states_;  // that segment's, after the last of the one before
};

}  // namespace switchback
