// The player's choices for a game of their own, and the server's flags that follow from them.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>
#include "client/desktop/menu/library.h"
#include "client/desktop/menu/mode_list.h"
#include "client/desktop/settings/settings.h"

namespace switchback::desktop {

// A vehicle, a level or a mode is a shipped one's name, or a path.
class GameSetup {
 public:
  // It keeps the choices in `settings`. Both that and the library outlive this.
  GameSetup(Settings& settings, const Library& library, std::vector<ListedMode> shipped_modes);

  // What there is to choose from, with the shipped ones first.
  std::vector<ListedMode> modes() const;
  std::vector<std::string> levels() const;
  std::vector<std::string> vehicles() const;
  // Of those, the ones that the chosen mode takes.
  std::vector<std::string> mode_vehicles() const;

  ListedMode mode() const;
  // A mode's own level and vehicle come with it, and the player's last ones return after it.
  void choose_mode(const std::string& name);
  void choose_level(const std::string& level);
  void choose_vehicle(const std::string& vehicle);
  // Also leaves a mode that has no use for it.
  void choose(const LibraryItem& item);
  // Makes the choices suit each other, and forgets files that are gone. A newcomer gets the first
  // mode that has a course.
  void settle();

  // Of the mode; empty for its default.
  std::string option(const std::string& name) const;
  void set_option(const std::string& name, const std::string& value);

  // Beyond those of `server_arguments`.
  std::vector<std::string> server_flags() const;
  // As a server offers it. Another's server has no use for a path, and gives its default.
  std::string vehicle_to_ask_for(bool is_own_server) const;

 private:
  bool lacks_course(const std::string& level) const;
  // Whether the mode can do with that level in place of its own.
  bool suits(const ListedMode& mode, const std::string& level) const;
  std::vector<std::string> offered_vehicles() const;
  std::vector<std::string> opponents_vehicles(std::span<const std::string> offered) const;

  Settings& settings_;
  HostSettings& host_;
  const Library& library_;
  std::vector<ListedMode> shipped_modes_;
  std::map<std::string, std::string> kinds_;  // of the shipped vehicles that have a seat
  std::vector<std::string> shipped_without_course_;
  std::string own_level_;  // the last that the player chose
  std::string own_vehicle_;
};

}  // namespace switchback::desktop
