// One game that the menu starts: it looks up or starts a server, and then owns the drive screen.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/desktop/menu/address_lookup.h"
#include "client/desktop/menu/invitation_card.h"
#include "client/desktop/menu/local_server.h"
#include "client/desktop/screens/screen.h"
#include "client/desktop/ui/notice.h"

namespace switchback::desktop {

struct LaunchTarget {
  std::optional<std::string> address;  // nothing to host a game
  std::string password;
  std::string vehicle;  // to ask the server for
  // The rest are of a hosted game.
  bool is_open = false;                   // in place of the setting
  std::vector<std::string> server_flags;  // beyond those for its settings
  std::string mode_name;                  // for its replay
  std::string level_name;
};

class GameLauncher {
 public:
  // It changes the context's options for the game, and restores them on destruction.
  GameLauncher(const ScreenContext& context, Settings settings, LaunchTarget target);
  ~GameLauncher();

  void handle(const SDL_Event& event);
  void advance(double now);
  // The drive screen's, or else a notice.
  void draw_ui();

  void report(ClientStatus& status) const;

  const LaunchTarget& target() const { return target_; }
  // Null until there is a server to join, and after a failure that the drive screen cannot retry.
  Screen* drive() const { return drive_.get(); }
  bool failed() const { return failure_ || (drive_ && drive_->failed()); }
  bool over() const { return left_ || (drive_ && drive_->closed()); }

 private:
  void start();
  void start_server();
  void poll_lookup();
  void poll_local_server();
  void join(const std::string& name, const Address& address);
  void run_or_fail(const std::function<void()>& work);
  void fail(const std::string& reason);
  void answer(std::optional<ui::Answer> given);
  ui::Notice notice() const;

  ScreenContext context_;
  ClientOptions options_before_;
  Settings settings_;
  LaunchTarget target_;
  std::optional<AddressLookup> lookup_;
  std::optional<LocalServer> local_server_;
  std::unique_ptr<Screen> drive_;
  std::optional<InvitationCard> invitation_;  // of a hosted game that others can join
  std::optional<std::string> failure_;
  bool played_ = false;
  bool left_ = false;
};

}  // namespace switchback::desktop
