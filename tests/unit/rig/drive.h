// A client's session with the rig's tools, against a server in virtual time.
#pragma once

#include <SDL.h>
#include <gtest/gtest.h>

#include "client/desktop/input/action_mapper.h"
#include "client/desktop/rig/rig_tools.h"
#include "client/desktop/session/client_session.h"
#include "common/content/load.h"
#include "tests/support/process/files.h"
#include "tests/support/rig/scenes.h"
#include "tests/support/session/session.h"

namespace switchback::desktop {

struct RigDrive {
  explicit RigDrive(const VehicleParams& vehicle = load_vehicle("sedan"),
                    Level level = plane_level())
      : server({std::make_shared<const Level>(std::move(level)), {{"car", vehicle}}}) {
    setenv("XDG_CONFIG_HOME", home.path().c_str(), 1);
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    session.emplace(options, [&](const ClientOptions&) { return server.network.connect({}); });
    tools.push_back(make_feedback(options.preferences, action_mapper));
    tools.push_back(make_telemetry_sender(options.preferences));
    run(2);
  }

  // As the drive's screen does.
  void run(double seconds, const std::function<void()>& after_tick = [] {}) {
    for (auto left = std::lround(seconds * kDefaultTickRate); left > 0; --left) {
      now += 1.0 / kDefaultTickRate;
      for (SDL_Event event; SDL_PollEvent(&event) != 0;)
        action_mapper.handle(event, session->seat_controls().scheme, input_builder);
      if (!paused) {
        session->advance(now, input_builder, [&] {
          for (const auto& tool : tools) tool->on_tick(*session);
          after_tick();
        });
      }
      for (const auto& tool : tools) tool->on_advance(*session, now);
      if (!server.server_stalled) server.authority.tick(now);
    }
  }
  void hold(Action action, double amount = 1) {
    input_builder.move(-1 - static_cast<int>(action), action, amount, false);
  }
  void reach_speed(double speed) {
    hold(Action::kForward);
    for (int tick = 0; tick < 1800 && own().body.forward_speed() < speed; ++tick) run(1.0 / 60);
    hold(Action::kForward, 0.2);
  }
  const VehicleState& own() const {
    return session->replica().find(session->followed_vehicle())->state;
  }
  Telemetry telemetry() const { return session->replica().world()->inspect(own()); }

  TemporaryDirectory home;
  switchback::Session server;
  ClientOptions options;
  ActionMapper action_mapper{std::nullopt};
  InputBuilder input_builder;
  std::optional<ClientSession> session;
  std::vector<std::unique_ptr<Tool>> tools;
  double now = 0;
  bool paused = false;
};

}  // namespace switchback::desktop
