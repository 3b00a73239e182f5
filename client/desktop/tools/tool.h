// What runs beside a drive: a view that a key opens over the game, or an output to hardware.
#pragma once

#include <memory>

#include "client/desktop/input/action.h"
#include "client/desktop/settings/options.h"

namespace switchback::desktop {

class ClientSession;
struct Scene;
struct View;

class Tool {
 public:
  virtual ~Tool() = default;

  virtual void on_action(Action /*action*/, ClientSession& /*session*/) {}
  // A menu has taken the controls, or given them back.
  virtual void on_menu(bool /*is_open*/) {}
  // After every tick.
  virtual void on_tick(ClientSession& /*session*/) {}
  // About every 2 ms, after any ticks, and also while there are none.
  virtual void on_advance(const ClientSession& /*session*/, double /*now*/) {}
  // Each frame calls these two in turn, while playing.
  virtual void add_to(Scene& /*scene*/, const ClientSession& /*session*/) {}
  virtual void draw(ClientSession& /*session*/, const View& /*view*/) {}
};

// Tools are made before the first connection, and outlive each.
std::unique_ptr<Tool> make_network_view(ClientOptions& options);
std::unique_ptr<Tool> make_physics_view(const ClientOptions& options);
std::unique_ptr<Tool> make_tuning_panel(const ClientOptions& options);

}  // namespace switchback::desktop
