#include "client/desktop/menu/menu_pages.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/desktop/text/catalog.h"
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

template <class T>
T cycled(T value, int direction, std::size_t count) {
  const auto choices = static_cast<int>(count);
  return static_cast<T>((static_cast<int>(value) + direction + choices) % choices);
}

template <class Enum>
std::function<void(int)> cycle(Enum& value) {
  return [&value](int direction) { value = cycled(value, direction, enum_names(value).size()); };
}

std::string quality_title(Quality quality) {
  if (quality == Quality::kAuto) return tr("menu.settings.automatic");
  return quality == Quality::kLow ? tr("menu.settings.low") : tr("menu.settings.high");
}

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

MenuPages::MenuPages(Settings& settings, Form& form, const ClientOptions& options,
                     std::vector<ListedMode> modes)
    : settings_(settings),
      form_(form),
      vehicles_(shipped_vehicles()),
      levels_(shipped_levels()),
      modes_(std::move(modes)),
      default_address_(options.server),
      password_(options.password) {
  std::erase_if(vehicles_, [](const auto& name) { return seats_of(load_vehicle(name)).empty(); });
  other_vehicle_ = std::ranges::count(vehicles_, settings.vehicle) == 0;
  if (std::ranges::count(levels_, settings.host.level) == 0) levels_.push_back(settings.host.level);
}

FormPage MenuPages::current() {
  focused_server_.reset();
  if (page_id_ == PageId::kJoin) return join_page();
  if (page_id_ == PageId::kLan) return lan_page();
  if (page_id_ == PageId::kHost) return host_page();
  return page_id_ == PageId::kSettings ? settings_page() : home_page();
}

void MenuPages::advance(double now) {
  if (page_id_ == PageId::kJoin) poller_.poll(settings_.recent, now);
  if (lan_) lan_->poll(now);
}

FormPage MenuPages::home_page() {
  const std::string chosen =
      other_vehicle_ ? tr("menu.home.other") : vehicle_title(ui::catalog(), settings_.vehicle);
  const std::size_t join_row = settings_.recent.empty() ? 0 : kFirstRecentRow;
  std::vector<FormRow> rows{{.label = tr("menu.home.join"),
                             .primary = true,
                             .accept = [=, this] { go_to(PageId::kJoin, join_row); }},
                            {.label = tr("menu.home.host"),
                             .help = tr("menu.home.host_help"),
                             .primary = true,
                             .accept = [this] { go_to(PageId::kHost, 0); }},
                            {.heading = tr("menu.home.you"),
                             .label = tr("menu.home.name"),
                             .help = tr("menu.home.name_help"),
                             .text = &settings_.name,
                             .max_size = kMaxNameSize},
                            {.label = tr("menu.home.vehicle"),
                             .value = settings_.spectate ? tr("menu.home.spectate") : chosen,
                             .step = [this](int direction) { step_vehicle(direction); }}};
  if (other_vehicle_ && !settings_.spectate) {
    rows.push_back(text_row(tr("menu.home.its_name"), settings_.vehicle, tr("menu.home.first")));
  }
  rows.push_back({.heading = tr("menu.home.game"),
                  .label = tr("menu.home.settings"),
                  .accept = [this] { go_to(PageId::kSettings, 0); }});
  rows.push_back(
      {.label = tr("menu.home.controls"), .accept = [this] { requests_.edit_bindings = true; }});
  rows.push_back({.label = tr("notice.quit"), .accept = [this] { requests_.quit = true; }});
  const std::size_t quit_row = rows.size() - 1;
  return {tr("menu.home.title"), std::move(rows), [=, this] { form_.focus_on(quit_row); }};
}

FormPage MenuPages::host_page() {
  HostSettings& host = settings_.host;
  const auto step_level = [this, &host](int direction) {
    const auto at = std::ranges::find(levels_, host.level) - levels_.begin();
    host.level = levels_[cycled(static_cast<std::size_t>(at), direction, levels_.size())];
  };
  const ListedMode mode = find_mode(modes_, host.mode);
  host.ai = std::min(host.ai, mode.max_ai);
  const auto start = [this, &host, shown = mode.name] {
    host.mode = shown;  // even the default, which a variable of the server's might change
    requests_.target = LaunchTarget{.password = host.open ? host_password_ : ""};
    for (const auto& [name, value] : mode_options_) {
      if (!value.empty())
        requests_.target->server_flags.push_back(fmt::format("--{}={}", name, value));
    }
  };
  std::vector<FormRow> rows{
      {.label = tr("menu.host.start"), .primary = true, .accept = start},
      {.heading = tr("menu.home.game"),
       .label = tr("menu.host.level"),
       .value = level_title(ui::catalog(), short_name(host.level)),
       .step = step_level},
      {.label = tr("menu.host.mode"),
       .value = mode.title(settings_.language),
       .step = [this](int direction) { step_mode(direction); }},
      {.label = tr("menu.host.ai"),
       .value = std::to_string(host.ai),
       .step = [&host, max_ai = static_cast<std::size_t>(mode.max_ai)](
                   int direction) { host.ai = cycled(host.ai, direction, max_ai + 1); }},
      audience_row()};
  if (host.open) rows.push_back(password_row(host_password_));
  for (const ListedOption& option : mode.options) {
    rows.push_back(option_row(option));
    if (&option == mode.options.data()) rows.back().heading = mode.title(settings_.language);
  }
  return with_back_row({tr("menu.home.host"), std::move(rows)}, 1);
}

FormPage MenuPages::settings_page() {
  const auto step_volume = [&volume = settings_.volume](int direction) {
    volume = std::clamp(std::round(10 * volume) + direction, 0.0, 10.0) / 10;
  };
  const auto aid_row = [](std::string label, bool& off, std::string heading = "") {
    return FormRow{.heading = std::move(heading),
                   .label = std::move(label),
                   .value = off ? tr("menu.settings.off") : tr("menu.settings.on"),
                   .help = tr("menu.settings.aids_help"),
                   .step = [&off](int /*direction*/) { off = !off; }};
  };
  Aids& aids = settings_.aids_off;
  return with_back_row(
      {tr("menu.home.settings"),
       {{.label = tr("menu.settings.language"),
         .value = tr("menu.settings.this_language"),
         .help = tr("menu.settings.language_help"),
         .step = cycle(settings_.language)},
        {.label = tr("menu.settings.quality"),
         .value = quality_title(settings_.quality),
         .help = tr("menu.settings.quality_help"),
         .step = cycle(settings_.quality)},
        {.label = tr("menu.settings.volume"),
         .value = fmt::format("{:.0f}%", 100 * settings_.volume),
         .step = step_volume},
        aid_row(tr("menu.settings.steering_aid"), aids.steering, tr("menu.settings.aids")),
        aid_row(tr("menu.settings.abs"), aids.abs),
        aid_row(tr("menu.settings.traction_control"), aids.traction_control),
        aid_row(tr("menu.settings.stability_control"), aids.stability_control)}},
      home_page().rows.size() - 3);
}

// This computer, its network, or the internet too.
FormRow MenuPages::audience_row() {
  HostSettings& host = settings_.host;
  const int reach = host.open ? 1 + static_cast<int>(host.port_mapping) : 0;
  FormRow row{.label = tr("menu.host.who"), .value = tr("menu.host.this_computer")};
  if (host.open) {
    row.value = host.port_mapping ? tr("menu.host.internet") : tr("menu.host.network");
    row.help = host.port_mapping ? tr("menu.host.internet_help", host.port)
                                 : tr("menu.host.network_help", host.port);
  }
  row.step = [&host, reach](int direction) {
    const int next = cycled(reach, direction, 3);
    host.open = next > 0;
    host.port_mapping = next > 1;
  };
  return row;
}

FormRow MenuPages::option_row(const ListedOption& option) {
  std::string& value = mode_options_[option.name];
  const std::string label = option.title(settings_.language);
  if (option.choices.empty()) return text_row(label, value, option.default_text);
  const std::string shown = value.empty() ? option.default_text : value;
  const auto at =
      static_cast<std::size_t>(std::ranges::find(option.choices, shown) - option.choices.begin());
  return {.label = label,
          .value = shown,
          .step = [&value, at, choices = option.choices](int direction) {
            value = choices[cycled(at, direction, choices.size())];
          }};
}

// With the way back to the row of the home page that leads to it.
FormPage MenuPages::with_back_row(FormPage page, std::size_t home_row) {
  page.back = [=, this] { go_to(PageId::kHome, home_row); };
  page.rows.push_back({.heading = " ", .label = tr("menu.back"), .accept = page.back});
  return page;
}

void MenuPages::go_to(PageId page, std::size_t row) {
  page_id_ = page;
  lan_.reset();
  form_.focus_on(row);
}

// A mode's own level and vehicle come with it.
void MenuPages::step_mode(int direction) {
  if (modes_.empty()) return;
  HostSettings& host = settings_.host;
  const auto at = std::ranges::find(modes_, find_mode(modes_, host.mode).name, &ListedMode::name) -
                  modes_.begin();
  const ListedMode& mode = modes_[cycled(static_cast<std::size_t>(at), direction, modes_.size())];
  host.mode = mode.name;
  mode_options_.clear();
  if (!mode.level.empty()) host.level = mode.level;
  if (!mode.vehicle.empty()) settings_.vehicle = mode.vehicle;
  other_vehicle_ = std::ranges::count(vehicles_, settings_.vehicle) == 0;
}

// After the shipped vehicles come any other, and then none.
void MenuPages::step_vehicle(int direction) {
  const std::size_t other = vehicles_.size();
  auto at =
      static_cast<std::size_t>(std::ranges::find(vehicles_, settings_.vehicle) - vehicles_.begin());
  if (other_vehicle_) at = other;
  at = cycled(settings_.spectate ? other + 1 : at, direction, other + 2);
  settings_.spectate = at > other;
  other_vehicle_ = at == other;
  settings_.vehicle = at < other ? vehicles_[at] : "";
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
  page = with_back_row(std::move(page), 0);
  if (form_.focus(page) >= kFirstRecentRow) focused_server_ = form_.focus(page) - kFirstRecentRow;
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
                  .accept = [this] { search_lan(); }}},
                [this] { go_to(PageId::kJoin, kLanRow); }};
  for (const Address& server : lan_->servers())
    page.rows.push_back(server_row(to_string(server), lan_->status_of(server)));
  page.rows.push_back({.heading = " ", .label = tr("menu.back"), .accept = page.back});
  if (form_.focus(page) >= kFirstFoundRow) focused_server_ = form_.focus(page) - kFirstFoundRow;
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
