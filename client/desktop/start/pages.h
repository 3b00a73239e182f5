// What the menu's pages offer, and the way between them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/desktop/start/form.h"
#include "client/desktop/start/server_watch.h"
#include "client/desktop/start/trip.h"

namespace switchback::desktop {

class Pages {
 public:
  // What the user has asked for, which the menu takes and carries out.
  struct Wishes {
    std::optional<Destination> destination;
    bool controls = false;
    bool quit = false;
  };

  // Rows change `settings`, and a change of page moves the form's focus.
  Pages(Settings& settings, Form& form, const ClientOptions& options);

  // Its rows point into this.
  Page current();
  void advance(double now);
  Wishes take_wishes();
  // The server is now the first of the recent ones.
  void note_joined(const std::string& address);
  // That of the recent server in focus, if it has answered.
  const ServerStatus* focused_server() const;

 private:
  enum class Place : std::uint8_t { kHome, kJoin, kHost, kSettings };

  // On the page for joining.
  static constexpr std::size_t kPasswordRow = 1;
  static constexpr std::size_t kFirstRecentRow = 3;

  static Row text_row(std::string label, std::string& text, std::string placeholder);
  static Row password_row(std::string& text);

  Page home_page();
  Page join_page();
  Page host_page();
  Page settings_page();
  Page finished(Page page, std::size_t home_row);
  Row recent_row(const std::string& address);
  void go_to(Place place, std::size_t row);
  void step_vehicle(int way);
  void join(const std::string& address);

  Settings& settings_;
  Form& form_;
  Place place_ = Place::kHome;
  std::vector<std::string> vehicles_;  // the shipped ones that have a seat
  std::vector<std::string> levels_;
  bool other_vehicle_;         // one whose name the user types
  std::string usual_address_;  // for when none is typed
  std::string address_;
  std::string password_;
  std::string host_password_;
  ServerWatch watch_;
  std::optional<std::size_t> focused_recent_;
  Wishes wishes_;
};

}  // namespace switchback::desktop
