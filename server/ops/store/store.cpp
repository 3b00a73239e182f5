#include "server/ops/store/store.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <thread>
#include <utility>

#include "common/core/error.h"
#include "common/platform/clock.h"
#include "common/platform/file_system.h"
#include "common/platform/log.h"
#include "common/platform/stop_signal.h"
#include "server/ops/store/schema.h"
#include "server/ops/store/tables.h"

namespace switchback {
namespace {

// Seconds to wait for another process's lock.
constexpr double kBusyTimeout = 5;
constexpr double kBusyTimeoutWhenStopping = 0.2;
constexpr std::chrono::seconds kRefreshInterval{1};
constexpr std::size_t kMaxWaitingLaps = 4096;

}  // namespace

UnixTime unix_time() { return static_cast<UnixTime>(wall_seconds()); }

struct Store::Impl {
  Identity identity;
  std::atomic<bool> closing = false;
  std::atomic<std::uint64_t> revision = 0;
  std::atomic<std::uint64_t> failed_writes = 0;

  // Held while the disk works, so never taken by a tick.
  std::mutex disk_mutex;
  std::optional<sqlite::Connection> database;
  std::int64_t data_version = 0;  // changes when another connection commits
  bool unreadable = false;

  std::mutex memory_mutex;
  std::condition_variable wake;
  std::shared_ptr<const tables::Bans> bans = std::make_shared<tables::Bans>();
  std::vector<BestLap> waiting;
  std::vector<BestLap> stored;

  std::thread thread;

  void open(const std::string& path) {
    database.emplace(path, [this](double waited) {
      return waited < (closing || stop_requested() ? kBusyTimeoutWhenStopping : kBusyTimeout);
    });
    update_schema(*database);
    data_version = database->integer("PRAGMA data_version");
    publish(tables::read_bans(*database));
    identity = tables::read_identity(*database);
  }

  std::shared_ptr<const tables::Bans> current_bans() {
    const std::lock_guard lock(memory_mutex);
    return bans;
  }

  void publish(tables::Bans fresh) {
    if (fresh == *current_bans()) return;
    auto other = std::make_shared<const tables::Bans>(std::move(fresh));
    const std::lock_guard lock(memory_mutex);
    bans.swap(other);
    ++revision;
  }

  void write(const std::function<void()>& change) {
    try {
      database->transact([&] {
        require_current_schema(*database);
        change();
      });
    } catch (const InputError&) {
      throw;
    } catch (const std::exception& error) {
      ++failed_writes;
      log::error("a change is not stored: {}", error.what());
      throw;
    }
  }

  void change_bans(const std::function<void()>& change) {
    const std::lock_guard lock(disk_mutex);
    tables::Bans fresh;
    write([&] {
      change();
      fresh = tables::read_bans(*database);
    });
    publish(std::move(fresh));
  }

  // Returns those that are now on the disk.
  std::vector<BestLap> write_laps(const std::vector<BestLap>& laps) {
    std::vector<BestLap> best;
    try {
      write([&] {
        for (const BestLap& lap : laps) {
          if (tables::write_lap(*database, lap)) best.push_back(lap);
        }
      });
    } catch (const std::exception&) {
      best.clear();
    }
    return best;
  }

  void follow_other_servers() {
    try {
      const std::int64_t version = database->integer("PRAGMA data_version");
      if (version != data_version) publish(tables::read_bans(*database));
      data_version = version;
      unreadable = false;
    } catch (const std::exception& error) {
      if (std::exchange(unreadable, true) || closing) return;
      log::warning("the bans stay as they were: {}", error.what());
    }
  }

  void work() {
    for (bool last = false; !last;) {
      std::vector<BestLap> laps;
      {
        std::unique_lock lock(memory_mutex);
        wake.wait_for(lock, kRefreshInterval, [&] { return closing || !waiting.empty(); });
        last = closing;
        laps.swap(waiting);
      }
      const std::lock_guard disk(disk_mutex);
      if (!laps.empty()) {
        const std::vector<BestLap> best = write_laps(laps);
        const std::lock_guard lock(memory_mutex);
        stored.insert(stored.end(), best.begin(), best.end());
      }
      if (!closing) follow_other_servers();
    }
  }
};

Store::Store(const std::string& folder) : impl_(std::make_unique<Impl>()) {
  const std::string path = std::filesystem::path(folder) / "server.db";
  // Servers that start together take turns, so that they make one key.
  const FolderLock lock(path);
  prepare_database_file(path);
  try {
    impl_->open(path);
  } catch (const sqlite::Error& error) {
    if (!error.is_damage) throw;
    throw InputError(fmt::format("{}. It is damaged: restore it, or move it away", error.what()));
  }
  impl_->thread = std::thread([this] { impl_->work(); });
}

Store::~Store() {
  {
    const std::lock_guard lock(impl_->memory_mutex);
    impl_->closing = true;
  }
  impl_->wake.notify_one();
  impl_->thread.join();
}

const Identity& Store::identity() const { return impl_->identity; }
std::uint64_t Store::bans_revision() const { return impl_->revision; }
std::uint64_t Store::failed_writes() const { return impl_->failed_writes; }

std::optional<Ban> Store::find_ban(const std::optional<PublicKey>& key, std::uint32_t host,
                                   UnixTime now) const {
  const auto all = impl_->current_bans();
  for (const auto found : {key ? all->find(*key) : all->end(), all->find(host)}) {
    if (found != all->end() && found->second.holds_at(now)) return found->second;
  }
  return std::nullopt;
}

std::vector<Ban> Store::bans(UnixTime now) const {
  const auto all = impl_->current_bans();
  std::vector<Ban> holding;
  for (const auto& [target, ban] : *all) {
    if (ban.holds_at(now)) holding.push_back(ban);
  }
  std::ranges::stable_sort(holding, {}, &Ban::created);
  return holding;
}

void Store::submit_lap(BestLap lap) {
  const std::lock_guard lock(impl_->memory_mutex);
  if (impl_->waiting.size() + impl_->stored.size() >= kMaxWaitingLaps) {
    ++impl_->failed_writes;
    log::error("a lap is not stored: the disk is not keeping up");
    return;
  }
  impl_->waiting.push_back(std::move(lap));
  impl_->wake.notify_one();
}

std::vector<BestLap> Store::take_stored_laps() {
  const std::lock_guard lock(impl_->memory_mutex);
  return std::exchange(impl_->stored, {});
}

void Store::add_ban(const Ban& ban) {
  impl_->change_bans([&] { tables::write_ban(*impl_->database, ban, unix_time()); });
}

bool Store::remove_ban(const BanTarget& target) {
  bool found = false;
  impl_->change_bans([&] { found = tables::erase_ban(*impl_->database, target, unix_time()); });
  return found;
}

std::vector<BestLap> Store::best_laps() {
  const std::lock_guard lock(impl_->disk_mutex);
  return tables::read_laps(*impl_->database);
}

}  // namespace switchback
