// The store across real processes, and under Linux's permissions and limits.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>

#include "common/platform/stop_signal.h"
#include "tests/unit/store/store_fixture.h"

namespace switchback {
namespace {

using testing::ElementsAre;

pid_t run_in_child(const std::function<void()>& body) {
  const pid_t child = fork();
  if (child != 0) return child;
  alarm(static_cast<unsigned>(kTestTimeout.count()));
  try {
    body();
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    _exit(1);
  }
  _exit(0);
}

int wait_for_child(pid_t child) {
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

TEST_F(StoreFile, IsPrivate) {
  Store{folder.path()};
  EXPECT_EQ(std::filesystem::status(file).permissions(), std::filesystem::perms{0600});
}

TEST_F(StoreFile, ALinkThatLeadsNowhereGetsNoNewKey) {
  std::filesystem::create_symlink(folder.path("unmounted.db"), file);
  EXPECT_THROW(Store{folder.path()}, std::runtime_error);
}

TEST_F(StoreFile, AFolderOrFileThatCannotBeWrittenIsRefusedAtTheStart) {
  Store{folder.path()};
  for (const auto& [of_folder, of_file] : {std::pair{0555, 0666}, {0777, 0444}}) {
    std::filesystem::permissions(file, std::filesystem::perms(of_file));
    std::filesystem::permissions(folder.path(), std::filesystem::perms(of_folder));
    const pid_t child = run_in_child([&] {
      constexpr uid_t kNobody = 65534;  // since root may write anything
      if (getuid() == 0 && setuid(kNobody) != 0) return;
      try {
        Store{folder.path()};
      } catch (const std::runtime_error& error) {
        _exit(std::string_view(error.what()).find("cannot be written") != std::string_view::npos
                  ? 2
                  : 1);
      }
    });
    EXPECT_EQ(WEXITSTATUS(wait_for_child(child)), 2) << of_folder;
  }
}

TEST_F(StoreFile, NothingAcknowledgedIsLostToAKill) {
  for (std::uint32_t round = 1; round <= 5; ++round) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const pid_t child = run_in_child([&] {
      Store store(folder.path());
      for (std::uint32_t n = round * 1000;; ++n) {
        store.submit_lap(lap_of(100'000 - n));
        store.add_ban(ban_of(n));
        while (store.take_stored_laps().empty()) sched_yield();
        if (write(ends[1], &n, sizeof n) != sizeof n) return;
      }
    });
    close(ends[1]);
    std::uint32_t last = 0;
    while (read(ends[0], &last, sizeof last) == sizeof last) {
      if (last != round * 1001) continue;
      usleep(300 * round);  // into a later write
      kill(child, SIGKILL);
    }
    close(ends[0]);
    ASSERT_EQ(wait_for_child(child), SIGKILL);
    Store store(folder.path());
    for (std::uint32_t n = round * 1000; n <= last; ++n) EXPECT_TRUE(store.find_ban({}, n)) << n;
    EXPECT_LE(store.best_laps().at(0).milliseconds, 100'000 - last);
  }
}

TEST_F(StoreFile, ServersThatStartTogetherShareOneKeyAndAllTheirBans) {
  const std::string shared = folder.path("new/state");
  std::vector<pid_t> children;
  for (std::uint32_t host = 1; host <= 6; ++host) {
    children.push_back(run_in_child([&] {
      Store store(shared);
      store.add_ban({host, to_hex(store.identity().public_key)});
    }));
  }
  for (const pid_t child : children) EXPECT_EQ(wait_for_child(child), 0);
  const Store store(shared);
  EXPECT_EQ(store.bans().size(), 6U);
  for (const Ban& ban : store.bans()) EXPECT_EQ(ban.reason, to_hex(store.identity().public_key));
}

TEST_F(StoreFile, AFullDiskRefusesChangesUntilThereIsRoom) {
  catch_stop_signals();
  Store store(folder.path());
  store.add_ban(ban_of(1));
  rlimit roomy{};
  getrlimit(RLIMIT_FSIZE, &roomy);
  const rlimit full{1024, roomy.rlim_max};
  setrlimit(RLIMIT_FSIZE, &full);
  EXPECT_THROW(store.add_ban(ban_of(2)), std::runtime_error);
  store.submit_lap(lap_of(50'000));
  EXPECT_TRUE(wait_until([&] { return store.failed_writes() == 2; }));
  setrlimit(RLIMIT_FSIZE, &roomy);

  EXPECT_THAT(store.bans(), ElementsAre(ban_of(1)));
  store.add_ban(ban_of(3));
  store.submit_lap(lap_of(60'000));
  EXPECT_THAT(wait_for_stored_lap(store, lap_of(60'000)), ElementsAre(lap_of(60'000)));
  EXPECT_THAT(Store(folder.path()).bans(), ElementsAre(ban_of(1), ban_of(3)));
}

}  // namespace
}  // namespace switchback
