// An sb_event that owns its text, and the queue of those that wait for the caller.
#pragma once

#include <switchback/simulation.h>

#include <deque>
#include <string>

#include "common/core/error_code.h"
#include "common/level/level.h"
#include "common/world/event.h"

namespace switchback::api {

struct EventRecord {
  // It lasts as long as this does.
  sb_event view() const;

  sb_event numbers{};
  std::string name;
  std::string text;
  std::string json;
};

EventRecord record_of(const Event& event, const Level& level);
EventRecord record_of(const sb_event& numbers, const Reason& reason);

class PendingEvents {
 public:
  bool empty() const { return waiting_.empty(); }
  void add(EventRecord event);
  // SB_EVENT_NONE if there is none. It lasts until the next call.
  sb_event take();

 private:
  std::deque<EventRecord> waiting_;
  EventRecord taken_;
};

}  // namespace switchback::api
