#include "server/ops/dedicated_server.h"

#include <system_error>
#include <utility>

#include "common/core/assert.h"
#include "common/core/error.h"
#include "common/core/error_code.h"
#include "common/platform/clock.h"
#include "common/platform/file_system.h"
#include "common/platform/log.h"
#include "common/platform/output_file.h"
#include "common/program/version.h"
#include "common/sim/physics_version.h"
#include "server/ops/store/best_laps.h"

namespace switchback {
namespace {

// Clients refuse a key that changes, so it is kept even when no folder was asked for.
std::unique_ptr<Store> open_store(const ServerOptions& options) {
  const auto folder = options.state_dir ? options.state_dir : user_state_folder();
  if (!folder)
    throw InputError("there is no home folder for the server's key and bans; give --state-dir");
  try {
    auto store = std::make_unique<Store>(*folder);
    log::info("stored data is in {}", *folder);
    return store;
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error& error) {
    if (options.state_dir)
      throw InputError(fmt::format("{}: {}", options.state_dir_origin, error.what()));
    throw InputError(
        fmt::format("{}. The server keeps its key and bans there: mend that, or give --state-dir",
                    error.what()));
  }
}

ServerCredentials load_credentials(const ServerOptions& options, const Store& store) {
  try {
    const auto& file = options.key_file;
    return {.identity = file ? load_or_create_identity(*file) : store.identity(),
            .password = options.password,
            .behind_proxy = options.behind_proxy};
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("the key file {}: {}", *options.key_file, error.what()));
  }
}

AdmissionFilter make_ban_filter(const Store& store) {
  return [&store](const auto& key, std::uint32_t host) -> std::optional<Reason> {
    const std::optional<Ban> ban = store.find_ban(key, host);
    if (!ban) return std::nullopt;
    if (!ban->expires) {
      return ban->reason.empty() ? Reason(ErrorCode::kBanned)
                                 : Reason(ErrorCode::kBannedFor, {ban->reason});
    }
    const std::string end = utc_text(*ban->expires);
    return ban->reason.empty() ? Reason(ErrorCode::kBannedUntil, {end})
                               : Reason(ErrorCode::kBannedUntilFor, {end, ban->reason});
  };
}

void report_port_mapping(const PortMappingStatus& status, const std::optional<std::string>& file) {
  using enum PortMappingStatus::State;
  const bool has_failed =
      status.state != kAsking && status.state != kOpen && status.state != kClosed;
  log::write(has_failed ? log::Level::kWarning : log::Level::kInfo, describe(status));
  try {
    if (file) write_file(*file, port_mapping_toml(status));
  } catch (const std::system_error& error) {
    log::error("--port-mapping-file: {}", error.what());
  }
}

}  // namespace

DedicatedServer::DedicatedServer(const ServerOptions& options)
    : options_(options),
      store_(open_store(options)),
      socket_(
          options, load_credentials(options, *store_), [this] { return status(); },
          [this](PeerId peer) { return authority().has_player(peer); }),
      rate_controller_(options.authority.tick_rate, options.authority.snapshot_rate) {
  *options.match.records = ModeRecords(store_->mode_records());
}

std::unique_ptr<LevelInstance> DedicatedServer::load(const LevelSelection& selection) {
  return std::make_unique<LevelInstance>(socket_.transport(), options_, selection, store_.get());
}

void DedicatedServer::begin(std::unique_ptr<LevelInstance> first) {
  SB_ASSERT(first && !level_);
  level_ = std::move(first);
  authority().set_admission_filter(make_ban_filter(*store_));
  level_began_at_ = authority().world().tick();
  outputs_.emplace(options_, authority());
  if (!options_.port_mapping) return;
  port_mapper_.emplace(socket_.address().port, [this](const PortMappingStatus& status) {
    report_port_mapping(status, options_.port_mapping_file);
  });
}

void DedicatedServer::report_ready(const std::optional<Address>& http) const {
  log::info("listening on {}", to_string(socket_.address()));
  if (!options_.ready_file) return;
  write_file(*options_.ready_file,
             fmt::format("{}address = \"{}\"\nhttp = \"{}\"\nkey = \"{}\"\n", kReadyFileHeading,
                         to_string(socket_.address()), http ? to_string(*http) : "off",
                         to_hex(socket_.public_key())));
}

void DedicatedServer::tick(double now, bool late) {
  SB_ASSERT(level_);
  queue_.run_all();
  enforce_bans();
  level_->catalog().reload_changed(authority(), now);
  level_->match().update();
  store_best_laps(*store_, authority(), level_->match().report());
  store_->submit_mode_records(options_.match.records->take_changes());
  authority().tick(now);
  if (!authority().is_paused()) outputs_->add_tick(authority(), steady_seconds() - now, late);

  const double seconds = steady_seconds() - now;
  if (!options_.fast) rate_controller_.add_tick(seconds);
  authority().limit_snapshot_rate(rate_controller_.snapshot_rate());
  update_metrics(seconds);
  monitor_.record_tick(metrics_, now + seconds);
}

void DedicatedServer::end() {
  SB_ASSERT(level_);
  monitor_.record_stop();
  if (port_mapper_) port_mapper_->stop();  // the router works while the players are told
  queue_.close();
  level_->match().end();
  store_->submit_mode_records(options_.match.records->take_changes());
  authority().dismiss_all(ErrorCode::kShutDown);
  outputs_->end_level(level_->match().report());
  socket_.flush_disconnects();
  outputs_->close(authority().statistics(), socket_.transport().traffic(),
                  rate_controller_.overload());
  port_mapper_.reset();
  log::info("stopped at tick {}", authority().world().tick());
}

std::unique_ptr<LevelInstance> DedicatedServer::switch_level(std::unique_ptr<LevelInstance> next) {
  SB_ASSERT(level_ && next);
  level_->match().end();
  authority().dismiss_all(ErrorCode::kLevelChange);
  outputs_->end_level(level_->match().report());
  next->authority().continue_from(authority());
  std::swap(level_, next);
  level_began_at_ = authority().world().tick();
  outputs_->begin_level(authority());
  ++metrics_.level_changes;
  log::info("the level is {} after tick {}", authority().world().level().name,
            authority().world().tick());
  return next;
}

void DedicatedServer::enforce_bans() {
  const std::uint64_t revision = store_->bans_revision();
  if (std::exchange(bans_revision_, revision) != revision) authority().enforce_admission_filter();
}

// The answer to a status query.
ServerStatus DedicatedServer::status() {
  const World& world = authority().world();
  const auto seconds_since = [&](Tick tick) {
    return static_cast<float>(static_cast<double>(world.tick() - tick) * world.tick_seconds());
  };
  ServerStatus answer{.info = {.name = options_.name,
                               .level = world.level().name,
                               .version = product_version(),
                               .max_players = options_.authority.max_players,
                               .protocol = kProtocolVersion,
                               .physics = physics_version()}};
  answer.info.mode = level_->selection().mode;
  for (const PlayerDetails& player : authority().player_details()) {
    answer.players.push_back({.name = player.name, .seconds = seconds_since(player.joined_at)});
    ++answer.info.players;
  }
  for (const Opponent& opponent : level_->match().opponents().all()) {
    if (!opponent.at_wheel) continue;
    answer.players.push_back({.name = opponent.name, .seconds = seconds_since(level_began_at_)});
    ++answer.info.bots;
  }
  return answer;
}

void DedicatedServer::update_metrics(double seconds) {
  const World& world = authority().world();
  metrics_.level = world.level().name;
  metrics_.mode = level_->selection().mode;
  metrics_.counts = outputs_->report().counts();
  metrics_.tick_seconds.add(seconds);
  for (const double round_trip : authority().round_trips()) metrics_.round_trips.add(round_trip);
  metrics_.players = authority().player_counts();
  metrics_.vehicles = world.state().vehicles.size();
  metrics_.snapshot_rate = rate_controller_.snapshot_rate();
  metrics_.statistics = authority().statistics();
  metrics_.traffic = socket_.transport().traffic();
  metrics_.rejected_datagrams = socket_.rejected_datagrams();
  metrics_.recording_errors = outputs_->recording_errors();
}

}  // namespace switchback
