// One way out of the menu and back: finding or starting a server, and then the drive on it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "client/desktop/screens/screen.h"
#include "client/desktop/start/address_lookup.h"
#include "client/desktop/start/local_game.h"
#include "client/desktop/ui/notice.h"

namespace switchback::desktop {

struct Destination {
  std::optional<std::string> address;  // nothing to host a game
  std::string password;
};

class Trip {
 public:
  // The desk's options are as they were once this is gone.
  Trip(const Desk& desk, Settings settings, Destination destination);
  Trip(const Trip&) = delete;
  Trip& operator=(const Trip&) = delete;
  ~Trip();

  void handle(const SDL_Event& event);
  void advance(double now);
  // The drive's, or else a notice.
  void draw_interface();

  const Destination& destination() const { return destination_; }
  // Null until there is a server to join, and after a failure that the drive cannot mend.
  Screen* drive() const { return drive_.get(); }
  bool failed() const { return failure_ || (drive_ && drive_->failed()); }
  bool over() const { return left_ || (drive_ && drive_->closed()); }

 private:
  void set_out();
  void follow_lookup();
  void follow_local_game();
  void start_drive(const std::string& name, const Address& address);
  void fail(const std::string& reason);
  void answer(std::optional<ui::Answer> given);
  ui::Notice notice() const;

  Desk desk_;
  ClientOptions options_before_;
  Settings settings_;
  Destination destination_;
  std::optional<AddressLookup> lookup_;
  std::optional<LocalGame> local_game_;
  std::unique_ptr<Screen> drive_;
  std::optional<std::string> failure_;
  bool played_ = false;
  bool left_ = false;
};

}  // namespace switchback::desktop
