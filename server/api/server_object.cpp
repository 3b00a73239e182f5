#include "server/api/server_object.h"

#include <cmath>

#include "common/api/arguments.h"
#include "common/api/content_objects.h"
#include "common/content/text/value_json.h"
#include "common/platform/clock.h"
#include "server/ops/http/http_api.h"

namespace switchback::api {
namespace {

constexpr std::size_t kMaxModeName = 32;
constexpr std::uint32_t kMaxOwnModels = 128;

void add_own_content(sb_context& sb, const sb_server_options& given, ServerOptions& options) {
  if (given.level != 0) {
    options.own_level = sb.get<LevelObject>(given.level)->level->source;
    options.level = kOwnLevel;
  }
  for (std::uint32_t i = 0; i < in_range(given.model_count, 0, kMaxOwnModels, "model_count"); ++i) {
    const VehicleParams params =
        sb.get<ModelObject>((&required(given.models, "models"))[i])->params;
    if (params.name.empty() ||
        std::ranges::count(options.own_vehicles, params.name, &OfferedVehicle::name) > 0)
      throw Error(SB_ERROR_ARGUMENT, "each of a server's models needs a name of its own");
    options.own_vehicles.push_back({params.name, params});
  }
}

ServerOptions options_from(const sb_server_options& given) {
  std::vector<const char*> words{"switchback-server"};
  for (std::uint32_t i = 0; i < in_range(given.flag_count, 0, 4096, "flag_count"); ++i)
    words.push_back(&required((&required(given.flags, "flags"))[i], "a flag"));
  std::vector<std::string> secrets;
  if (given.password != nullptr)
    secrets.push_back(fmt::format("SWITCHBACK_PASSWORD={}", given.password));
  if (given.admin_token != nullptr)
    secrets.push_back(fmt::format("SWITCHBACK_ADMIN_TOKEN={}", given.admin_token));
  constexpr int kDefaultThreads = 1;  // the cores are the host's to share out
  const auto options =
      parse_server_options(static_cast<int>(words.size()), words.data(), secrets, kDefaultThreads);
  if (!options || options->check_health)
    throw InputError("one of the flags asks for an answer, and not for a server");
  return *options;
}

}  // namespace

LevelTables mode_level_tables() { return level_tables(); }

ServerObject::ServerObject(sb_context& sb, const sb_server_options& options)
    : EditableObject(AiOrders::Search::kSpread), options_(options_from(options)) {
  options_.authority.forbids_pause = true;  // time and the game are the host's
  add_own_content(sb, options, options_);
  if (options.mode != nullptr) use_mode(read_struct(options.mode, "mode"));
  for (const std::string& warning : options_.warnings) log::warning("{}", warning);
  server_ = std::make_unique<DedicatedServer>(options_);
  std::unique_ptr<LevelInstance> first = server_->load({options_.level, options_.match.mode});
  if (options_.http) {
    http_.emplace(*options_.http,
                  std::bind_front(route_request, std::ref(admin_.emplace(*server_))));
    http_address_ = to_string(http_->address());
  }
  server_->begin(std::move(first));
  server_->report_ready(http_ ? std::optional(http_->address()) : std::nullopt);
  address_ = to_string(server_->socket().address());
  key_ = to_hex(server_->socket().public_key());
}

void ServerObject::use_mode(const sb_mode& mode) {
  mode_name_ = text_of(mode.name, "the mode's name");
  if (mode_name_.empty() || mode_name_.size() > kMaxModeName ||
      mode_name_.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos)
    throw Error(SB_ERROR_ARGUMENT,
                fmt::format("a mode's name is 1 to {} of a-z, 0-9, _ and -", kMaxModeName));
  mode_text_ = optional_text(mode.text).value_or("");
  callbacks_ = {.mode = mode, .server = this};
  options_.match.mode = mode_name_;
  mode_.name = mode_name_;
  mode_.text = mode_text_;
  mode_.make = [this](const ModeContext& /*context*/) {
    return std::make_unique<CallbackMode>(callbacks_);
  };
  options_.match.own_mode = &mode_;
  // Now, so that a bad text fails before any file is made.
  GameValues catalogs;
  for (auto& [language, texts] : catalogs_of(mode_))
    catalogs.set(kOfCatalogs, language, std::move(texts));
}

void ServerObject::start(sb_server handle) {
  callbacks_.handle = handle;
  const FlagScope running(is_running);
  server_->level().match().start_mode();
}

double ServerObject::fraction() const {
  return pacer_ ? saturate(1 - (pacer_->due() - steady_seconds()) * world().tick_rate()) : 0;
}

ModelId ServerObject::model_named(const std::string& name) {
  if (const std::optional<ModelId> model = authority().level_model(name)) return *model;
  throw InputError(
      fmt::format("the server has no vehicle \"{}\"; give it with --vehicle", printable(name)));
}

Input ServerObject::input_of(const VehicleState& vehicle) const {
  const auto given = inputs_.find(vehicle.id);
  return given != inputs_.end() ? given->second : vehicle.controls;
}

// The authority records every input that it is given, so between ticks only the last is passed on.
void ServerObject::set_input(VehicleId vehicle, const Input& input) {
  inputs_[vehicle] = input;
  if (is_running) authority().drive(vehicle, input);
}

std::optional<double> ServerObject::advance() {
  if (is_running) throw Error(SB_ERROR_STATE, "a server cannot be advanced by its own mode");
  if (options_.seconds && ticks_run_ >= std::llround(*options_.seconds * world().tick_rate()))
    throw Error(SB_ERROR_ENDED, "the server has run for its --seconds");
  const double now = steady_seconds();
  if (!pacer_) pacer_.emplace(world().tick_seconds(), now - world().tick_seconds());
  if (!options_.fast && now < pacer_->due()) return pacer_->due() - now;

  before_step();
  std::erase_if(inputs_, [&](const auto& each) {
    return world().find(each.first) == nullptr || authority().player_drives(each.first);
  });
  for (const auto& [vehicle, input] : inputs_) authority().drive(vehicle, input);
  const FlagScope running(is_running);
  server_->tick(now, !options_.fast && pacer_->begin(now));
  ++ticks_run_;
  after_step();
  report_players();
  return std::nullopt;
}

void ServerObject::report_players() {
  const std::vector<RosterEntry> players = authority().players();
  const auto event_of = [&](std::uint32_t type, std::uint32_t player) {
    const auto found = std::ranges::find(players, player, &RosterEntry::player);
    const bool is_here = found != players.end();
    if (is_here) player_names_[player] = found->name;
    return EventRecord{{.type = type,
                        .tick = tick(),
                        .vehicle = is_here ? number_of(found->vehicle) : 0,
                        .player = player},
                       player_names_[player]};
  };
  for (const std::uint32_t player : authority().arrivals()) raise(event_of(SB_EVENT_JOIN, player));
  for (const PlayerMessage& message : authority().player_messages()) {
    EventRecord event =
        event_of(message.is_chat ? SB_EVENT_CHAT : SB_EVENT_MESSAGE, message.player);
    (message.is_chat ? event.text : event.json) =
        message.is_chat ? *message.value.get_if<std::string>() : json_text(message.value);
    raise(std::move(event));
  }
  // The authority lists no departures when the level changes.
  if (player_names_.size() == players.size()) return;
  std::erase_if(player_names_, [&](const auto& known) {
    if (std::ranges::count(players, known.first, &RosterEntry::player) > 0) return false;
    raise(event_of(SB_EVENT_LEAVE, known.first));
    return true;
  });
}

void ServerObject::raise(EventRecord event) {
  if (callbacks_.mode.on_event != nullptr) callbacks_.events.add(event);
  EditableObject::raise(std::move(event));
}

void ServerObject::require_drivable(VehicleId vehicle) {
  if (server_->level().match().ai_drivers().find(vehicle) != nullptr)
    throw Error(SB_ERROR_STATE, "one of the server's own AI drivers drives that vehicle");
}

void ServerObject::list_players(std::vector<sb_player>& players, std::vector<std::string>& names) {
  for (const RosterEntry& each : authority().roster()) {
    players.push_back({nullptr, each.player, number_of(each.vehicle), each.seat,
                       each.presence == Presence::kAi, each.presence != Presence::kAway});
    names.push_back(each.name);
  }
}

// A scene may outlive the handle, and must not keep the ports open.
void ServerObject::close() {
  const FlagScope running(is_running);
  std::exception_ptr failure;
  try {
    server_->end();
  } catch (...) {
    failure = std::current_exception();
  }
  http_.reset();
  admin_.reset();
  server_.reset();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace switchback::api
