#include "client/api/client_object.h"

#include <chrono>
#include <thread>

#include "client/replica/content_cache.h"
#include "client/replica/correction/own_errors.h"
#include "common/api/arguments.h"
#include "common/content/text/value_json.h"
#include "common/net/secure_transport.h"
#include "common/platform/clock.h"
#include "common/platform/file_system.h"

namespace switchback::api {
namespace {

// In seconds. Round trips are timed as packets are read, so the pause is short.
constexpr double kPollInterval = 0.001;
constexpr double kLeaveTimeout = 0.5;

std::optional<PublicKey> key_from(const char* hex) {
  if (hex == nullptr) return std::nullopt;
  if (const std::optional<PublicKey> key = parse_key(hex)) return key;
  throw InputError("server_key: a key is 64 hexadecimal digits");
}

// The server alone decides these, so a prediction of one is left out.
bool is_from_server(const Event& event) {
  return event.type == EventType::kShot || event.type == EventType::kWreck ||
         event.type == EventType::kEnteredZone || event.type == EventType::kLeftZone;
}

}  // namespace

ClientObject::ClientObject(const sb_client_options& options)
    : address_(text_of(options.address, "address")),
      password_(optional_text(options.password).value_or("")),
      server_key_(key_from(options.server_key)),
      udp_{resolve_address(address_),
           options.link != nullptr ? std::optional(parse_link_spec(options.link)) : std::nullopt},
      keys_(options.key_folder != nullptr ? options.key_folder : user_config_folder()),
      identity_(options.temporary_key ? generate_identity() : keys_.identity()),
      settings_{.vehicle = optional_text(options.vehicle).value_or(""),
                .spectate = options.spectate,
                .cache = std::make_shared<ContentCache>()} {
  if (options.name != nullptr) settings_.name = options.name;
  connect();
}

void ClientObject::connect() {
  const auto trusts = [this](const PublicKey& key) {
    return server_key_ ? key == *server_key_ : keys_.trusts(address_, key, std::nullopt);
  };
  std::unique_ptr<Transport> next =
      secure_client(connect_udp(udp_), {identity_, password_, trusts});
  if (replica_) {
    settings_.resume = replica_->resume_token();
    settings_.correction = replica_->correction();
  }
  replica_.emplace(*next, settings_);
  transport_ = std::move(next);
  shown_.clear();
  reported_revision_.reset();
  log::info("connecting to {}", address_);
}

void ClientObject::drive(sb_vehicle_id id, const sb_input& input) {
  if (id != 0 && VehicleId{id} != replica_->own_vehicle())
    throw Error(SB_ERROR_ARGUMENT, "a client drives only the vehicle that it sits in");
  input_ = input_from(input, input_);
}

void ClientObject::count_message() {
  if (!messages_.take(kChatLimit, steady_seconds()))
    throw Error(SB_ERROR_STATE, "the client is sending messages faster than a server takes them");
}

void ClientObject::say(const std::string& text) {
  count_message();
  replica_->say(text);
}

void ClientObject::send(const Value& message) {
  count_message();
  replica_->tell_mode(message);
}

std::optional<double> ClientObject::advance() {
  const bool ticked = replica_->advance(steady_seconds(), input_);
  if (ticked) report_tick();
  report_messages();
  report_values();
  if (replica_->phase() == Phase::kEnded) {
    if (replica_->coded_end_reason().code != ErrorCode::kLevelChange) report_end();
    connect();
    return kPollInterval;
  }
  return ticked && replica_->phase() == Phase::kPlaying ? std::nullopt
                                                        : std::optional(kPollInterval);
}

void ClientObject::report_tick() {
  if (find_world() == nullptr) return;
  shown_.clear();
  for (const ShownVehicle& each : replica_->vehicles()) shown_.push_back(each.state);
  report_vehicles();
  for (const Event& event : replica_->events()) {
    if (!is_from_server(event)) raise(record_of(event, world().level()));
  }
  add_own_errors(replica_->reconciliations(), own_errors_);
}

void ClientObject::report_messages() {
  for (const Event& event : replica_->take_server_events()) {
    if (is_from_server(event) && find_world() != nullptr) raise(record_of(event, world().level()));
  }
  for (const ChatLine& line : replica_->take_chat()) {
    const sb_event numbers{.type = SB_EVENT_CHAT, .tick = tick()};
    raise(line.notice ? record_of(numbers, *line.notice)
                      : EventRecord{numbers, line.from, line.text});
  }
  for (const Reason& reason : replica_->take_coded_refusals())
    raise(record_of({.type = SB_EVENT_REFUSAL, .tick = tick()}, reason));
}

void ClientObject::report_values() {
  if (std::exchange(reported_revision_, values().revision()) == values().revision()) return;
  const auto report = [&](const auto& key, const Value& value) {
    const auto& [owner, name] = key;
    raise({.numbers = {.type = SB_EVENT_VALUE,
                       .tick = tick(),
                       .scope = static_cast<std::uint32_t>(owner.scope),
                       .owner = owner.id},
           .name = name,
           .json = json_text(value)});
  };
  std::erase_if(reported_values_, [&](const auto& each) {
    const bool is_gone = values().get(each.first.first, each.first.second).is_null();
    if (is_gone) report(each.first, {});
    return is_gone;
  });
  for (const ValueScope scope :
       {ValueScope::kCatalog, ValueScope::kWorld, ValueScope::kPlayer, ValueScope::kVehicle}) {
    for (const GameValues::Entry& entry : values().list(scope)) {
      auto& [key, known] =
          *reported_values_.try_emplace({entry.owner, std::string(entry.name)}).first;
      if (known != entry.value) report(key, known = entry.value);
    }
  }
}

void ClientObject::report_end() {
  EventRecord end =
      record_of({.type = SB_EVENT_ENDED, .tick = tick()}, replica_->coded_end_reason());
  if (const auto& changed = keys_.changed_key())
    end.text += fmt::format("; if its owner confirms the new key, give server_key {}",
                            to_hex(changed->offered));
  if (!std::exchange(has_reported_end_, true)) raise(end);
  throw Error(SB_ERROR_ENDED, end.text);
}

void ClientObject::list_players(std::vector<sb_player>& players, std::vector<std::string>& names) {
  for (const PlayerView& each : replica_->players()) {
    players.push_back(
        {nullptr, each.id, number_of(each.vehicle), each.seat, each.ai, each.connected});
    names.push_back(each.name);
  }
}

void ClientObject::close() {
  if (replica_->phase() == Phase::kEnded) return;
  replica_->leave();
  const double deadline = steady_seconds() + kLeaveTimeout;
  do {
    replica_->advance(steady_seconds(), {});
    std::this_thread::sleep_for(std::chrono::duration<double>(kPollInterval));
  } while (transport_->closing() && steady_seconds() < deadline);
}

}  // namespace switchback::api
