#include "server/modes/mode_report.h"

#include "server/modes/registry.h"

namespace switchback {

ModeReport::ModeReport() {
  for (const ModeEntry& mode : modes()) {
    if (!mode.results.empty()) results[mode.results];
    for (const std::string_view event : mode.events) events[event];
  }
}

void ModeReport::add(const ModeReport& later) {
  for (const auto& [event, count] : later.events) events[event] += count;
  for (const auto& [list, added] : later.results) {
    for (const Value& result : added) keep(list, result);
  }
  values = later.values;
}

void ModeReport::keep(std::string_view list, Value result) {
  std::deque<Value>& latest = results.at(list);
  if (latest.size() == kMaxResults) latest.pop_front();
  latest.push_back(std::move(result));
}

}  // namespace switchback
