// A mode whose rules are the callbacks of an sb_mode.
#pragma once

#include <switchback/server.h>

#include "common/api/context.h"
#include "common/api/event_record.h"
#include "server/modes/mode.h"

namespace switchback::api {

// What the modes of one server share. A change of level makes a new mode.
struct ModeCallbacks {
  sb_mode mode{};
  sb_server handle = 0;
  Object* server = nullptr;
  PendingEvents events;  // that `on_event` has yet to hear
};

class CallbackMode final : public Mode {
 public:
  explicit CallbackMode(ModeCallbacks& callbacks) : callbacks_(callbacks) {}

  void on_start() override { tell(callbacks_.mode.on_start); }
  void on_tick() override;
  void on_end() override { tell(callbacks_.mode.on_end); }
  bool allows_damage(VehicleId by, VehicleId victim) const override;
  std::optional<std::uint32_t> reserved_for(VehicleId vehicle) const override;
  bool allows_vehicle_change(VehicleId old) const override { return !reserved_for(old); }

 private:
  void tell(auto callback, auto... arguments) const {
    if (callback != nullptr) callback(callbacks_.mode.user, callbacks_.handle, arguments...);
  }

  ModeCallbacks& callbacks_;
};

}  // namespace switchback::api
