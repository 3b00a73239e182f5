// The part of `MenuPages` that lists and joins servers.
#include "client/desktop/menu/menu_pages.h"
#include "client/desktop/text/titles.h"
#include "client/desktop/ui/translation.h"
#include "common/content/text/text_file.h"

namespace switchback::desktop {

using ui::tr;

void MenuPages::on_joined(const std::string& address) {
  settings_.remember(address);
  form_.focus_on(kFirstRecentRow);
}

const ServerStatus* MenuPages::focused_server() const {
  if (!focused_recent_ || *focused_recent_ >= settings_.recent.size()) return nullptr;
  const QueryResult& result = poller_.status_of(settings_.recent[*focused_recent_].address);
  return result.state == QueryResult::State::kAnswered ? &result.status : nullptr;
}

FormPage MenuPages::join_page() {
  const auto join_typed = [this] {
    const std::string address(trimmed(address_));
    join(address.empty() ? default_address_ : address);
  };
  FormPage page{tr("menu.home.join"),
                {text_row(tr("menu.join.address"), address_, default_address_),
                 password_row(password_),
                 {.label = tr("menu.join.join"), .primary = true}}};
  page.rows[0].help = tr("menu.join.address_help", kDefaultPort);
  page.rows[kPasswordRow].help = tr("menu.join.password_help");
  for (FormRow& row : page.rows) row.accept = join_typed;
  for (const RecentServer& server : settings_.recent)
    page.rows.push_back(recent_row(server.address));
  if (!settings_.recent.empty()) page.rows[kFirstRecentRow].heading = tr("menu.join.recent");
  page = with_back_row(std::move(page), 0);
  if (form_.focus(page) >= kFirstRecentRow) focused_recent_ = form_.focus(page) - kFirstRecentRow;
  return page;
}

FormRow MenuPages::recent_row(const std::string& address) {
  const QueryResult& result = poller_.status_of(address);
  const ServerInfo& info = result.status.info;
  const bool answered = result.state == QueryResult::State::kAnswered;
  FormRow row{.label = address, .sublabel = tr("menu.join.asking")};
  if (result.state == QueryResult::State::kTimedOut) row.sublabel = tr("menu.join.silent");
  if (answered && !info.is_switchback()) row.sublabel = tr("menu.join.other_game");
  if (answered && info.is_switchback()) {
    row = {.label = info.name.empty() ? address : info.name,
           .value = tr("menu.join.ping", 1000 * result.ping),
           .sublabel = fmt::format("{}  ·  {}", level_title(ui::catalog(), info.level), address),
           .subvalue = tr("menu.join.players", info.players, info.max_players),
           .help = info.password ? tr("menu.join.locked") : ""};
  }
  row.accept = [this, address, locked = answered && info.password] {
    // A password that was typed for one server is not for another's eyes.
    const std::string_view typed = trimmed(address_);
    if (!typed.empty() && typed != address) password_.clear();
    address_ = address;
    locked&& password_.empty() ? form_.focus_on(kPasswordRow) : join(address);
  };
  row.forget = [this, address] { std::erase(settings_.recent, RecentServer{address}); };
  return row;
}

void MenuPages::join(const std::string& address) {
  requests_.target = LaunchTarget{address, password_};
}

}  // namespace switchback::desktop
