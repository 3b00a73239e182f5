// What the menu's pages offer, and the way between them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "client/desktop/menu/game_launcher.h"
#include "client/desktop/menu/mode_list.h"
#include "client/desktop/menu/replay_folder.h"
#include "client/desktop/menu/setup_rows.h"
#include "client/desktop/menu/status_poller.h"
#include "client/desktop/ui/form.h"
#include "common/net/query/lan_search.h"

namespace switchback::desktop {

class MenuPages {
 public:
  // What the user has asked for, which the menu takes and carries out.
  struct Requests {
    std::optional<LaunchTarget> target;
    std::optional<std::string> replay;  // a file to play
    bool edit_bindings = false;
    bool quit = false;
  };

  // Rows change `settings`, and a change of page moves the form's focus.
  MenuPages(Settings& settings, Form& form, const ClientOptions& options, Library& library,
            std::vector<ListedMode> modes);

  // The rows refer to this object, which must outlive them.
  FormPage current();
  // For the row that had the focus in the last `current`.
  const Preview& preview() const { return preview_; }
  void advance(double now);
  Requests take_requests() { return std::exchange(requests_, {}); }
  // The server is now the first of the recent ones.
  void on_joined(const std::string& address);
  // Shows the user's things, with the focus on this one if it is there.
  void show_item(const std::string& path);
  // That of the server in focus, if it has answered.
  const ServerStatus* focused_server() const;
  // On the local network, while its page is open.
  std::span<const Address> found_servers() const {
    return lan_ ? lan_->servers() : std::span<const Address>();
  }
  std::vector<ListedMode> modes() const { return setup_.modes(); }

 private:
  enum class PageId : std::uint8_t {
    kHome,
    kPlay,
    kJoin,
    kLan,
    kHost,
    kThings,
    kReplays,
    kSettings
  };

  FormPage home_page();
  FormPage join_page();
  FormPage lan_page();
  FormPage setup_page();
  FormPage things_page();
  FormPage replays_page();
  FormRow link_row(std::string label, PageId page, std::size_t row = 0);
  FormRow server_row(const std::string& address, const QueryResult& result);
  void search_lan();
  void go_to(PageId page, std::size_t row);
  void step_vehicle(int direction);
  void join(const std::string& address);
  void start_game(bool is_open);

  Settings& settings_;
  Form& form_;
  PageId page_id_ = PageId::kHome;
  std::size_t home_row_ = 0;  // to go back to
  Library& library_;
  GameSetup setup_;
  SetupRows setup_rows_{settings_, setup_, library_};
  Preview preview_;
  std::vector<StoredReplay> replays_;
  bool other_vehicle_ = false;   // one whose name the user types
  std::string default_address_;  // for when none is typed
  std::string address_;
  std::string password_;
  std::string host_password_;
  StatusPoller poller_;
  std::optional<LanSearch> lan_;               // while its page is open
  std::optional<std::size_t> focused_server_;  // among those of the page
  Requests requests_;
};

}  // namespace switchback::desktop
