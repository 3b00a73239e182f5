// What every system's folder of common/platform must do.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <vector>

#include "common/core/error.h"
#include "common/platform/clock.h"
#include "common/platform/cpu_quota.h"
#include "common/platform/file_system.h"
#include "common/platform/input_file.h"
#include "common/platform/output_file.h"
#include "common/platform/process.h"
#include "common/platform/socket.h"
#include "common/platform/stop_signal.h"
#include "common/platform/task_scheduler.h"
#include "tests/support/process/files.h"

namespace switchback {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Tasks, OurThreadsRunEachIndexOnceAndPassOnAnException) {
  const TaskScheduler scheduler(2);
  std::vector<int> runs(1000);
  scheduler.for_each(runs.size(), [&](std::size_t i, int thread) { runs[i] += thread < 2; });
  EXPECT_THAT(runs, Each(1));
  const auto fail = [](std::size_t, int) { throw std::runtime_error("no"); };
  EXPECT_THROW(scheduler.for_each(9, fail), std::runtime_error);
}

TEST(Tasks, ACallersCallbackChoosesTheRangesAndThreads) {
  const TaskScheduler scheduler(3, [](std::size_t count, Task task, const void* context) {
    task(context, 3, count, 2);
    task(context, 0, 3, 1);
  });
  std::vector<int> threads(5);
  scheduler.for_each(threads.size(), [&](std::size_t i, int thread) { threads[i] = thread; });
  EXPECT_THAT(threads, ElementsAre(1, 1, 1, 2, 2));
}

TEST(CpuQuota, IsTheLeastOfTheGroupAndThoseAboveIt) {
  const TemporaryDirectory root;
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
  root.write("proc/self/cgroup", "0::/pods/pod/server\n");
  root.write("proc/self/mountinfo",
             "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
             "30 22 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
  root.write("sys/fs/cgroup/pods/pod/server/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/pods/other/cpu.max", "1000 100000\n");
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
  root.write("sys/fs/cgroup/pods/pod/server/cpu.max", "400000 100000\n");
  EXPECT_EQ(cpu_quota(root.path()), 4);
  root.write("sys/fs/cgroup/pods/cpu.max", "125000 50000\n");
  EXPECT_EQ(cpu_quota(root.path()), 2.5);
  root.write("proc/self/cgroup", "0::/\n");
  root.write("sys/fs/cgroup/cpu.max", "50000 100000\n");
  EXPECT_EQ(cpu_quota(root.path()), 0.5) << "as in a namespace of its own";
  for (const char* junk : {"", "100000", "1 0", "-5 10", "x y", "1e999 1"}) {
    root.write("sys/fs/cgroup/cpu.max", junk);
    EXPECT_EQ(cpu_quota(root.path()), std::nullopt) << junk;
  }
}

TEST(CpuQuota, IsReadFromVersionOneWhereAContainersMountBeginsAtItsGroup) {
  const TemporaryDirectory root;
  root.write("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n0::/\n");
  root.write("proc/self/mountinfo",
             "40 36 0:35 / /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
             "41 36 0:33 /docker/abc /sys/fs/cgroup/cpu ro - cgroup cgroup rw,cpu,cpuacct\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "300000\n");
  EXPECT_EQ(cpu_quota(root.path()), 3);
  root.write("proc/self/cgroup", "4:cpu,cpuacct:/docker/abcdef\n");
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt) << "the mount is another group's";
}

TEST(Files, AnEarlierFileStaysUntilItsReplacementIsFinished) {
  const TemporaryDirectory folder;
  const std::string path = folder.write("a.txt", "old");
  const FileStamp stamp = file_stamp(path);
  OutputFile(path).write("abandoned");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
  OutputFile file(path);
  file.write("new");
  EXPECT_EQ(read_text(path), "old");
  EXPECT_EQ(file_stamp(path), stamp);
  file.finish();
  EXPECT_EQ(read_text(path), "new");
  EXPECT_NE(file_stamp(path), stamp);
}

TEST(Files, AreReadWholeWithinALimitOrAtAnOffset) {
  const TemporaryDirectory folder;
  const std::string path = folder.write("a", "12345");
  EXPECT_EQ(read_file_if_exists(path, 5), "12345");
  EXPECT_EQ(read_file_if_exists(folder.path("b"), 5), std::nullopt);
  EXPECT_THAT([&] { read_file_if_exists(path, 4); },
              ThrowsMessage<InputError>(HasSubstr("limit of 4 bytes")));
  EXPECT_THAT([&] { read_file_if_exists(folder.path(), 4); },
              ThrowsMessage<InputError>(HasSubstr("is a folder")));
  EXPECT_TRUE(noted_inputs().contains(path));

  const InputFile file = open_input(path);
  std::array<std::uint8_t, 2> bytes{};
  EXPECT_EQ(regular_file_size(file), 5U);
  EXPECT_TRUE(read_at(file, 3, bytes));
  EXPECT_THAT(bytes, ElementsAre('4', '5'));
  EXPECT_FALSE(read_at(file, 4, bytes));
}

TEST(Files, WriteAccessSaysWhyNot) {
  const TemporaryDirectory folder;
  EXPECT_FALSE(write_access_error(folder.path()));
  EXPECT_EQ(write_access_error(folder.path("a/b")), std::errc::no_such_file_or_directory);
}

TEST(Sockets, AHostIsParsedOnlyInDottedForm) {
  EXPECT_EQ(parse_host("192.0.2.7"), 0xc0000207);
  EXPECT_EQ(host_text(0xc0000207), "192.0.2.7");
  for (const char* text : {"", "localhost", "192.0.2", "192.0.2.256", "192.0.2.7:80"}) {
    EXPECT_EQ(parse_host(text), std::nullopt) << text;
  }
}

TEST(Sockets, ADatagramComesWithItsSenderAndTime) {
  const UdpSocket sender({kLoopback, 0});
  const UdpSocket receiver({kLoopback, 0});
  EXPECT_FALSE(receiver.receive().has_value());
  const double before = wall_seconds();
  sender.send(receiver.address(), Bytes{1, 2});
  const auto datagram = receiver.receive().value_or(UdpSocket::Datagram{});
  EXPECT_THAT(datagram.bytes, ElementsAre(1, 2));
  EXPECT_EQ(datagram.from, sender.address());
  EXPECT_GE(datagram.arrived_at, before - 0.001);
  EXPECT_LE(datagram.arrived_at, wall_seconds() + 0.001);
  EXPECT_THROW(UdpSocket{receiver.address()}, std::system_error);
}

TEST(ThisProcess, CountsItsOpenFilesAndMemory) {
  const std::size_t before = open_file_count().value_or(0);
  const UdpSocket socket({kLoopback, 0});
  EXPECT_EQ(open_file_count(), before + 1);
  EXPECT_GT(resident_bytes(), 1U << 20);
}

TEST(SignalsDeathTest, AStopSignalSetsAFlag) {
  const auto survive = [] {
    catch_stop_signals();
    std::raise(SIGPIPE);
    const bool early = stop_requested();
    std::raise(SIGTERM);
    std::_Exit(!early && stop_requested() ? 0 : 1);
  };
  EXPECT_EXIT(survive(), testing::ExitedWithCode(0), "");
}

TEST(SignalsDeathTest, ADeferredSignalEndsTheProgramOnlyAfterTheScope) {
  const auto defer = [] {
    const DeferredSignals deferred;
    if (DeferredSignals::any_pending()) return;
    std::raise(SIGTERM);
    if (DeferredSignals::any_pending()) write_to_stderr("still running");
  };
  EXPECT_EXIT(defer(), testing::KilledBySignal(SIGTERM), "still running");
}

}  // namespace
}  // namespace switchback
