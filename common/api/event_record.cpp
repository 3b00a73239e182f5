#include "common/api/event_record.h"

#include "common/api/arguments.h"
#include "common/content/text/value_json.h"
#include "common/world/world_state.h"

namespace switchback::api {

sb_event EventRecord::view() const {
  sb_event event = numbers;
  event.size = sizeof event;
  event.name = name.c_str();
  event.text = text.c_str();
  event.json = json.c_str();
  return event;
}

EventRecord record_of(const Event& event, const Level& level) {
  static_assert(enum_names(EventType{}).size() == SB_EVENT_PAD - SB_EVENT_COLLISION + 1);
  const bool has_zone =
      (event.type == EventType::kEnteredZone || event.type == EventType::kLeftZone) &&
      event.zone < level.zones.size();
  return {{.type = SB_EVENT_COLLISION + static_cast<std::uint32_t>(event.type),
           .tick = event.tick,
           .vehicle = number_of(event.vehicle),
           .other = number_of(event.other),
           .position = to_c(event.position),
           .impulse_ns = event.impulse},
          has_zone ? level.zones[event.zone].name : ""};
}

EventRecord record_of(const sb_event& numbers, const Reason& reason) {
  return {numbers, catalog_key(reason.code), reason.text(),
          json_text(Value::List(reason.arguments.begin(), reason.arguments.end()))};
}

void PendingEvents::add(EventRecord event) {
  if (waiting_.size() == 2 * kMaxVehicles) waiting_.pop_front();
  waiting_.push_back(std::move(event));
}

sb_event PendingEvents::take() {
  taken_ = empty() ? EventRecord() : std::move(waiting_.front());
  if (!empty()) waiting_.pop_front();
  return taken_.view();
}

}  // namespace switchback::api
