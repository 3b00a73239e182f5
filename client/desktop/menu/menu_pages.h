// What the menu's pages offer, and the way between them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "client/desktop/menu/form.h"
#include "client/desktop/menu/game_launcher.h"
#include "client/desktop/menu/mode_list.h"
#include "client/desktop/menu/status_poller.h"
#include "common/net/query/lan_search.h"

namespace switchback::desktop {

class MenuPages {
 public:
  // What the user has asked for, which the menu takes and carries out.
  struct Requests {
    std::optional<LaunchTarget> target;
    bool edit_bindings = false;
    bool quit = false;
  };

  // Rows change `settings`, and a change of page moves the form's focus.
  MenuPages(Settings& settings, Form& form, const ClientOptions& options,
            std::vector<ListedMode> modes);

  // The rows refer to this object, which must outlive them.
  FormPage current();
  void advance(double now);
  Requests take_requests() { return std::exchange(requests_, {}); }
  // The server is now the first of the recent ones.
  void on_joined(const std::string& address);
  // That of the server in focus, if it has answered.
  const ServerStatus* focused_server() const;
  // On the local network, while its page is open.
  std::span<const Address> found_servers() const {
    return lan_ ? lan_->servers() : std::span<const Address>();
  }
  std::span<const ListedMode> modes() const { return modes_; }

 private:
  enum class PageId : std::uint8_t { kHome, kJoin, kLan, kHost, kSettings };

  FormPage home_page();
  FormPage join_page();
  FormPage lan_page();
  FormPage host_page();
  FormPage settings_page();
  FormPage with_back_row(FormPage page, std::size_t home_row);
  FormRow option_row(const ListedOption& option);
  FormRow audience_row();
  FormRow server_row(const std::string& address, const QueryResult& result);
  void search_lan();
  void go_to(PageId page, std::size_t row);
  void step_vehicle(int direction);
  void step_mode(int direction);
  void join(const std::string& address) { requests_.target = LaunchTarget{address, password_}; }

  Settings& settings_;
  Form& form_;
  PageId page_id_ = PageId::kHome;
  std::vector<std::string> vehicles_;  // the shipped ones that have a seat
  std::vector<std::string> levels_;
  std::vector<ListedMode> modes_;
  std::map<std::string, std::string> mode_options_;  // by name; empty for the default
  bool other_vehicle_;                               // one whose name the user types
  std::string default_address_;                      // for when none is typed
  std::string address_;
  std::string password_;
  std::string host_password_;
  StatusPoller poller_;
  std::optional<LanSearch> lan_;               // while its page is open
  std::optional<std::size_t> focused_server_;  // among those of the page
  Requests requests_;
};

}  // namespace switchback::desktop
