#include "client/desktop/start/pages.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/desktop/start/names.h"
#include "client/desktop/ui/words.h"
#include "common/content/load.h"

namespace switchback::desktop {
namespace {

using ui::tr;

template <class T>
T turned(T value, int way, std::size_t count) {
  const auto choices = static_cast<int>(count);
  return static_cast<T>((static_cast<int>(value) + way + choices) % choices);
}

template <class Enum>
std::function<void(int)> cycle(Enum& value) {
  return [&value](int way) { value = turned(value, way, enum_names(value).size()); };
}

std::string quality_title(Quality quality) {
  if (quality == Quality::kAuto) return tr("menu.settings.automatic");
  return quality == Quality::kLow ? tr("menu.settings.low") : tr("menu.settings.high");
}

}  // namespace

Pages::Pages(Settings& settings, Form& form, const ClientOptions& options)
    : settings_(settings),
      form_(form),
      vehicles_(shipped_vehicles()),
      levels_(shipped_levels()),
      usual_address_(options.server),
      password_(options.password) {
  std::erase_if(vehicles_, [](const auto& name) { return seats_of(load_vehicle(name)).empty(); });
  other_vehicle_ = std::ranges::count(vehicles_, settings.vehicle) == 0;
  if (std::ranges::count(levels_, settings.host.level) == 0) levels_.push_back(settings.host.level);
}

Page Pages::current() {
  focused_recent_.reset();
  if (place_ == Place::kJoin) return join_page();
  if (place_ == Place::kHost) return host_page();
  return place_ == Place::kSettings ? settings_page() : home_page();
}

void Pages::advance(double now) {
  if (place_ == Place::kJoin) watch_.poll(settings_.recent, now);
}

Pages::Wishes Pages::take_wishes() { return std::exchange(wishes_, {}); }

Page Pages::home_page() {
  const std::string chosen =
      other_vehicle_ ? tr("menu.home.other") : vehicle_title(settings_.vehicle);
  const std::size_t join_row = settings_.recent.empty() ? 0 : kFirstRecentRow;
  std::vector<Row> rows{{.label = tr("menu.home.join"),
                         .primary = true,
                         .accept = [=, this] { go_to(Place::kJoin, join_row); }},
                        {.label = tr("menu.home.host"),
                         .help = tr("menu.home.host_help"),
                         .primary = true,
                         .accept = [this] { go_to(Place::kHost, 0); }},
                        {.heading = tr("menu.home.you"),
                         .label = tr("menu.home.name"),
                         .help = tr("menu.home.name_help"),
                         .text = &settings_.name,
                         .max_size = kMaxNameSize},
                        {.label = tr("menu.home.vehicle"),
                         .value = settings_.spectate ? tr("menu.home.spectate") : chosen,
                         .step = [this](int way) { step_vehicle(way); }}};
  if (other_vehicle_ && !settings_.spectate) {
    rows.push_back(text_row(tr("menu.home.its_name"), settings_.vehicle, tr("menu.home.first")));
  }
  rows.push_back({.heading = tr("menu.home.game"),
                  .label = tr("menu.home.settings"),
                  .accept = [this] { go_to(Place::kSettings, 0); }});
  rows.push_back(
      {.label = tr("menu.home.controls"), .accept = [this] { wishes_.controls = true; }});
  rows.push_back({.label = tr("notice.quit"), .accept = [this] { wishes_.quit = true; }});
  const std::size_t quit_row = rows.size() - 1;
  return {tr("menu.home.title"), std::move(rows), [=, this] { form_.focus_on(quit_row); }};
}

Page Pages::host_page() {
  HostSettings& host = settings_.host;
  const auto step_level = [this, &host](int way) {
    const auto at = std::ranges::find(levels_, host.level) - levels_.begin();
    host.level = levels_[turned(static_cast<std::size_t>(at), way, levels_.size())];
  };
  // The last two modes each have a level and a vehicle that are made for them.
  const auto step_mode = [this, &host](int way) {
    cycle(host.mode)(way);
    host.ai = std::min(host.ai, most_ai(host.mode));
    if (host.mode < HostedMode::kDerby) return;
    const bool is_derby = host.mode == HostedMode::kDerby;
    host.level = is_derby ? "scrapyard" : "valley";
    settings_.vehicle = is_derby ? "banger" : "crane";
    other_vehicle_ = false;
  };
  const auto start = [this, &host] {
    wishes_.destination = Destination{.password = host.open ? host_password_ : ""};
  };
  std::vector<Row> rows{
      {.label = tr("menu.host.start"), .primary = true, .accept = start},
      {.heading = tr("menu.home.game"),
       .label = tr("menu.host.level"),
       .value = level_title(short_name(host.level)),
       .step = step_level},
      {.label = tr("menu.host.mode"),
       .value = mode_title(std::string(enum_names(host.mode)[static_cast<std::size_t>(host.mode)])),
       .step = step_mode},
      {.label = tr("menu.host.ai"),
       .value = std::to_string(host.ai),
       .step = [&host](int way) { host.ai = turned(host.ai, way, most_ai(host.mode) + 1); }},
      {.label = tr("menu.host.who"),
       .value = host.open ? tr("menu.host.network") : tr("menu.host.this_computer"),
       .help = host.open ? tr("menu.host.network_help", host.port) : "",
       .step = [&host](int /*way*/) { host.open = !host.open; }}};
  if (host.open) rows.push_back(password_row(host_password_));
  return finished({tr("menu.home.host"), std::move(rows)}, 1);
}

Page Pages::settings_page() {
  const auto step_volume = [&volume = settings_.volume](int way) {
    volume = std::clamp(std::round(10 * volume) + way, 0.0, 10.0) / 10;
  };
  const auto aid_row = [](std::string label, bool& off, std::string heading = "") {
    return Row{.heading = std::move(heading),
               .label = std::move(label),
               .value = off ? tr("menu.settings.off") : tr("menu.settings.on"),
               .help = tr("menu.settings.aids_help"),
               .step = [&off](int /*way*/) { off = !off; }};
  };
  Aids& aids = settings_.aids_off;
  return finished(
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

Row Pages::text_row(std::string label, std::string& text, std::string placeholder) {
  return {.label = std::move(label),
          .value = std::move(placeholder),
          .text = &text,
          .max_size = kMaxTypedText};
}

Row Pages::password_row(std::string& text) {
  Row row = text_row(tr("menu.password"), text, tr("menu.no_password"));
  row.secret = true;
  return row;
}

// With the way back to the row of the home page that leads to it.
Page Pages::finished(Page page, std::size_t home_row) {
  page.back = [=, this] { go_to(Place::kHome, home_row); };
  page.rows.push_back({.heading = " ", .label = tr("menu.back"), .accept = page.back});
  return page;
}

void Pages::go_to(Place place, std::size_t row) {
  place_ = place;
  form_.focus_on(row);
}

// After the shipped vehicles come any other, and then none.
void Pages::step_vehicle(int way) {
  const std::size_t other = vehicles_.size();
  auto at =
      static_cast<std::size_t>(std::ranges::find(vehicles_, settings_.vehicle) - vehicles_.begin());
  if (other_vehicle_) at = other;
  at = turned(settings_.spectate ? other + 1 : at, way, other + 2);
  settings_.spectate = at > other;
  other_vehicle_ = at == other;
  settings_.vehicle = at < other ? vehicles_[at] : "";
}

}  // namespace switchback::desktop
