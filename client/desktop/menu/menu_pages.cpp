#include "client/desktop/menu/menu_pages.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <array>
#include <filesystem>
#include "client/desktop/screens/settings_page.h"
#include "client/desktop/text/catalog.h"
#include "client/desktop/ui/form_rows.h"
#include "client/desktop/ui/translation.h"
#include "client/replica/connection/version_mismatch.h"
#include "common/content/load.h"
#include "common/content/text/text_file.h"

namespace switchback::desktop {
namespace {

using ui::tr;

// On the page for joining.
constexpr std::size_t kPasswordRow = 1;
constexpr std::size_t kLanRow = 3;
constexpr std::size_t kFirstRecentRow = 4;
// On the page of the local network.
constexpr std::size_t kFirstFoundRow = 1;
// On the home page.
constexpr std::size_t kThingsRow = 6;

constexpr double kMegabyte = 1e6;

FormRow text_row(std::string label, std::string& text, std::string placeholder) {
  return {.label = std::move(label),
          .value = std::move(placeholder),
          .text = &text,
          .max_size = kMaxTypedText};
}

FormRow password_row(std::string& text) {
  FormRow row = text_row(tr("menu.password"), text, tr("menu.no_password"));
  row.secret = true;
  return row;
}

}  // namespace

MenuPages::MenuPages(Settings& settings, Form& form, const ClientOptions& options, Library& library,
                     std::vector<ListedMode> modes)
    : settings_(settings),
      form_(form),
      library_(library),
      setup_(settings, library, std::move(modes)),
      default_address_(options.server),
      password_(options.password) {
  other_vehicle_ = std::ranges::count(setup_.vehicles(), settings.vehicle) == 0 &&
                   setup_.vehicle_to_ask_for(false) == settings.vehicle;
}

FormPage MenuPages::current() {
  focused_server_.reset();
  preview_ = settings_.spectate ? Preview() : setup_rows_.vehicle_preview(settings_.vehicle);
  const auto back = [this] { go_to(PageId::kHome, home_row_); };
  switch (page_id_) {
    case PageId::kHome:
      break;
    case PageId::kPlay:
    case PageId::kHost:
      return with_back_row(setup_page(), back);
    case PageId::kJoin:
      return with_back_row(join_page(), back);
    case PageId::kLan:
      return with_back_row(lan_page(), [this] { go_to(PageId::kJoin, kLanRow); });
    case PageId::kThings:
      return with_back_row(things_page(), back);
    case PageId::kReplays:
      return with_back_row(replays_page(), back);
    case PageId::kSettings:
      return with_back_row(settings_page(settings_, [this] { requests_.edit_bindings = true; }),
                           back);
  }
  return home_page();
}

void MenuPages::advance(double now) {
  if (page_id_ == PageId::kJoin) poller_.poll(settings_.recent, now);
  if (lan_) lan_->poll(now);
}

FormPage MenuPages::home_page() {
  const std::string chosen =
      other_vehicle_ ? tr("menu.home.other") : setup_rows_.vehicle_name(settings_.vehicle);
  std::vector<FormRow> rows{
      link_row(tr("menu.home.play"), PageId::kPlay),
      link_row(tr("menu.home.join"), PageId::kJoin, settings_.recent.empty() ? 0 : kFirstRecentRow),
      link_row(tr("menu.home.host"), PageId::kHost),
      {.label = tr("menu.home.name"),
       .help = tr("menu.home.name_help"),
       .text = &settings_.name,
       .max_size = kMaxNameSize},
      {.label = tr("menu.home.vehicle"),
       .value = settings_.spectate ? tr("menu.home.spectate") : chosen,
       .step = [this](int direction) { step_vehicle(direction); }}};
  rows[0].help = tr("menu.home.play_help");
  rows[2].help = tr("menu.home.host_help");
  if (other_vehicle_ && !settings_.spectate)
    rows.push_back(text_row(tr("menu.home.its_name"), settings_.vehicle, tr("menu.home.first")));
  rows.insert(rows.end(),
              {paint_row(settings_.paint),
               link_row(tr("menu.things.title"), PageId::kThings),
               link_row(tr("menu.replays.title"), PageId::kReplays),
               link_row(tr("menu.home.settings"), PageId::kSettings),
               {.label = tr("notice.quit"), .accept = [this] { requests_.quit = true; }}});
  const std::size_t quit_row = rows.size() - 1;
  return {tr("menu.home.title"), std::move(rows), [=, this] { form_.focus_on(quit_row); }};
}

FormPage MenuPages::setup_page() {
  const bool hosts = page_id_ == PageId::kHost;
  FormPage page{hosts ? tr("menu.home.host") : tr("menu.home.play"),
                {{.label = tr("menu.host.start"), .primary = true, .accept = [this, hosts] {
                    start_game(hosts && settings_.host.open);
                  }}}};
  if (hosts) page.rows.push_back(setup_rows_.audience_row());
  if (hosts && settings_.host.open) page.rows.push_back(password_row(host_password_));
  const std::size_t first = page.rows.size();
  std::ranges::move(setup_rows_.game_rows(), std::back_inserter(page.rows));
  const std::size_t focus = form_.wanted_row();
  if (focus <= first + SetupRows::kModeRow) preview_ = setup_rows_.mode_preview(setup_.mode());
  if (focus == first + SetupRows::kLevelRow)
    preview_ = setup_rows_.level_preview(settings_.host.level);
  return page;
}

FormPage MenuPages::things_page() {
  using enum LibraryItem::Kind;
  const std::array headings{tr("menu.things.vehicles"), tr("menu.things.levels"),
                            tr("menu.things.modes")};
  FormPage page{tr("menu.things.title")};
  const std::span<const LibraryItem> items = library_.items();
  for (std::size_t i = 0; i < items.size(); ++i) {
    const LibraryItem& item = items[i];
    const std::filesystem::path path(item.path);
    FormRow row{.label = item.name,
                .sublabel = printable((path.parent_path().filename() / path.filename()).string()),
                .subvalue = item.error.empty() ? "" : tr("menu.things.broken")};
    if (i == 0 || items[i - 1].kind != item.kind)
      row.heading = headings.at(static_cast<std::size_t>(item.kind));
    row.accept = [this, &item] {
      if (!item.error.empty()) return library_.rescan();
      setup_.choose(item);
      go_to(PageId::kPlay, 0);
    };
    if (!item.link.empty()) row.forget = [this, &item] { library_.remove_link(item.link); };
    page.rows.push_back(std::move(row));
  }
  page.rows.push_back(
      {.heading = " ",
       .label = library_.is_busy() ? tr("menu.things.reading") : tr("menu.things.rescan"),
       .accept = [this] { library_.rescan(); }});
  preview_ = {.title = tr("menu.things.drop"),
              .description = tr("menu.things.folder", printable(library_.folder()))};
  if (const std::size_t focus = form_.wanted_row(); focus < items.size()) {
    const LibraryItem& item = items[focus];
    if (item.kind == kVehicle) preview_ = setup_rows_.vehicle_preview(item.path);
    if (item.kind == kLevel) preview_ = setup_rows_.level_preview(item.path);
    if (item.kind == kMode) preview_ = setup_rows_.mode_preview(item.mode);
    if (!item.error.empty()) preview_ = {.title = item.name, .error = item.error};
    page.rows[focus].help = item.error.empty() ? tr("menu.things.help") : tr("menu.things.mend");
  }
  return page;
}

FormPage MenuPages::replays_page() {
  FormPage page{replays_.empty() ? tr("menu.replays.none") : tr("menu.replays.title")};
  const std::vector<ListedMode> modes = setup_.modes();
  for (const StoredReplay& replay : replays_) {
    page.rows.push_back(
        {.label = fmt::format("{}  ·  {}", find_mode(modes, replay.mode).title(settings_.language),
                              level_title(ui::catalog(), replay.level)),
         .sublabel = replay.time,
         .subvalue = fmt::format("{:.1f} MB", static_cast<double>(replay.size) / kMegabyte),
         .accept = [this, path = replay.path] { requests_.replay = path; }});
    if (!replay.own_name.empty()) page.rows.back().label = printable(replay.own_name);
  }
  int& limit = settings_.replays_mb;
  page.rows.push_back({.heading = " ",
                       .label = tr("menu.replays.limit"),
                       .value = limit == 0 ? tr("menu.settings.off") : fmt::format("{} MB", limit),
                       .help = tr("menu.replays.limit_help"),
                       .step = step_through({0, 50, 200, 1000, 5000}, limit,
                                            [&limit](int next) { limit = next; })});
  return page;
}

FormRow MenuPages::link_row(std::string label, PageId page, std::size_t row) {
  return {.label = std::move(label), .primary = true, .accept = [=, this] {
            home_row_ = form_.wanted_row();
            go_to(page, row);
          }};
}

void MenuPages::go_to(PageId page, std::size_t row) {
  page_id_ = page;
  lan_.reset();
  form_.focus_on(row);
  if (page == PageId::kPlay || page == PageId::kHost) setup_.settle();
  if (page == PageId::kThings || page == PageId::kPlay || page == PageId::kHost) library_.rescan();
  if (page == PageId::kReplays) replays_ = list_replays(user_replay_folder());
  if (page == PageId::kHome && std::ranges::count(setup_.vehicles(), settings_.vehicle) > 0)
    other_vehicle_ = false;
}

void MenuPages::show_item(const std::string& path) {
  const std::span<const LibraryItem> items = library_.items();
  home_row_ = kThingsRow;
  go_to(PageId::kThings, static_cast<std::size_t>(
                             std::ranges::find(items, path, &LibraryItem::path) - items.begin()));
}

// After the listed vehicles come any other, and then none.
void MenuPages::step_vehicle(int direction) {
  const std::vector<std::string> vehicles = setup_.vehicles();
  const std::size_t other = vehicles.size();
  auto at =
      static_cast<std::size_t>(std::ranges::find(vehicles, settings_.vehicle) - vehicles.begin());
  if (other_vehicle_) at = other;
  at = cycled(settings_.spectate ? other + 1 : at, direction, other + 2);
  setup_.choose_vehicle(at < other ? vehicles[at] : "");
  settings_.spectate = at > other;
  other_vehicle_ = at == other;
}

void MenuPages::join(const std::string& address) {
  requests_.target = {
      .address = address, .password = password_, .vehicle = setup_.vehicle_to_ask_for(false)};
}

void MenuPages::start_game(bool is_open) {
  setup_.settle();
  const HostSettings& host = settings_.host;
  const LibraryItem* script = library_.find(host.mode);
  const bool is_shipped = std::ranges::count(shipped_levels(), host.level) > 0;
  requests_.target = {.password = is_open ? host_password_ : "",
                      .vehicle = setup_.vehicle_to_ask_for(true),
                      .is_open = is_open,
                      .server_flags = setup_.server_flags(),
                      .mode_name = script != nullptr ? script->name : host.mode,
                      .level_name = is_shipped ? host.level : setup_rows_.level_name(host.level)};
}

void MenuPages::on_joined(const std::string& address) {
  settings_.remember(address);
  go_to(PageId::kJoin, kFirstRecentRow);
}

const ServerStatus* MenuPages::focused_server() const {
  const std::size_t count = lan_ ? lan_->servers().size() : settings_.recent.size();
  if (!focused_server_ || *focused_server_ >= count) return nullptr;
  const QueryResult& result = lan_ ? lan_->status_of(lan_->servers()[*focused_server_])
                                   : poller_.status_of(settings_.recent[*focused_server_].address);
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
  page.rows.push_back({.heading = tr("menu.lan.title"),
                       .label = tr("menu.lan.find"),
                       .primary = true,
                       .accept = [this] { search_lan(); }});
  for (const RecentServer& server : settings_.recent) {
    page.rows.push_back(server_row(server.address, poller_.status_of(server.address)));
    page.rows.back().forget = [this, server] { std::erase(settings_.recent, server); };
  }
  if (!settings_.recent.empty()) page.rows[kFirstRecentRow].heading = tr("menu.join.recent");
  if (form_.wanted_row() >= kFirstRecentRow) focused_server_ = form_.wanted_row() - kFirstRecentRow;
  return page;
}

// Nothing is broadcast until the player asks for it here.
void MenuPages::search_lan() {
  go_to(PageId::kLan, 0);
  lan_.emplace(local_subnets());
}

FormPage MenuPages::lan_page() {
  std::string state = lan_->searching() ? tr("menu.lan.searching") : tr("menu.lan.done");
  if (!lan_->has_network()) state = tr("menu.lan.no_network");
  FormPage page{tr("menu.lan.title"),
                {{.label = tr("menu.lan.again"),
                  .sublabel = state,
                  .subvalue = tr("menu.lan.found", lan_->servers().size()),
                  .help = tr("menu.lan.help", kDefaultPort, kDefaultPort + kLanPortCount - 1),
                  .accept = [this] { search_lan(); }}}};
  for (const Address& server : lan_->servers())
    page.rows.push_back(server_row(to_string(server), lan_->status_of(server)));
  if (form_.wanted_row() >= kFirstFoundRow) focused_server_ = form_.wanted_row() - kFirstFoundRow;
  return page;
}

FormRow MenuPages::server_row(const std::string& address, const QueryResult& result) {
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
    if (const OlderSide older = older_side(info); older != OlderSide::kNeither) {
      row.subvalue = older == OlderSide::kServer ? tr("menu.join.older") : tr("menu.join.newer");
      row.help =
          older == OlderSide::kServer ? tr("menu.join.older_help") : tr("menu.join.newer_help");
    }
  }
  row.accept = [this, address, locked = answered && info.password] {
    // A password that was typed for one server must not be sent to another.
    const std::string_view typed = trimmed(address_);
    if (!typed.empty() && typed != address) password_.clear();
    address_ = address;
    (locked && password_.empty()) ? go_to(PageId::kJoin, kPasswordRow) : join(address);
  };
  return row;
}

}  // namespace switchback::desktop
