// What a server tells its clients of a derby, whenever any of it changes.
#pragma once

#include <cstdint>
#include <string>

#include "proto/messages/race.h"

namespace switchback {

struct DerbyStatus {
  std::uint32_t number = 0;            // from 1
  RacePhase phase = RacePhase::kNone;  // kNone unless the server is in derby mode
  Tick start = 0;                      // the last that the vehicles are held for
  Tick end = 0;                        // of the time limit or of the results
  std::uint16_t entrants = 0;
  std::uint16_t running = 0;
  std::string winner;  // with the results

  bool operator==(const DerbyStatus&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("number", number), field("phase", phase), field("start", start, within(0, 1e15)),
       field("end", end, within(0, 1e15)), field("entrants", entrants), field("running", running),
       field("winner", winner, any().at_most(RacerName::kMaxSize)));
  }
};

}  // namespace switchback
