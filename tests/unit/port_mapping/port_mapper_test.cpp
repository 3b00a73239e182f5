// The life of a mapping, against gateways that use no network. scripts/lib/check-lan has real ones.
#include "common/net/port_mapping/port_mapper.h"

#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <mutex>

#include "tests/support/process/process.h"

namespace switchback {
namespace {

using enum PortMappingStatus::State;
using testing::ElementsAre;

constexpr Address kOutside{0xcb007105, 7777};

// A mapper's detached thread may outlive the test, so they share it.
struct FakeRouter {
  std::atomic<PortMappingStatus::State> answer;
  double lease = kPortLease;
  std::shared_future<void> delay;  // of each answer
  std::atomic<int> requests = 0;
  std::atomic<bool> mapped = false;
};

class FakeGateway final : public Gateway {
 public:
  explicit FakeGateway(std::shared_ptr<FakeRouter> router) : router_(std::move(router)) {}

  Lease map(const std::stop_token& /*stop*/) override {
    ++router_->requests;
    if (router_->delay.valid()) router_->delay.wait();
    const PortMappingStatus::State answer = router_->answer;
    router_->mapped = answer == kOpen;
    return {answer, kOutside, router_->lease};
  }
  bool unmap() override { return router_->mapped.exchange(false); }

 private:
  std::shared_ptr<FakeRouter> router_;
};

class PortMapping : public testing::Test {
 protected:
  FakeRouter& add(PortMappingStatus::State answer) {
    routers_.push_back(std::make_shared<FakeRouter>());
    routers_.back()->answer = answer;
    return *routers_.back();
  }
  void start(PortMapperTimes times = {.timeout = 100, .unmap = 100}) {
    PortMapper::Gateways gateways;
    for (const auto& router : routers_) gateways.push_back(std::make_unique<FakeGateway>(router));
    const auto report = [this](const PortMappingStatus& status) {
      const std::scoped_lock lock(mutex_);
      if (status.state != kAsking) reports_.push_back(status.state);
    };
    mapper.emplace(kOutside.port, report, std::move(gateways), times);
  }
  std::vector<PortMappingStatus::State> reports() {
    const std::scoped_lock lock(mutex_);
    return reports_;
  }
  bool reaches(PortMappingStatus::State state) {
    return wait_until([&] { return !reports().empty() && reports().back() == state; });
  }

 private:
  std::vector<std::shared_ptr<FakeRouter>> routers_;
  std::mutex mutex_;
  std::vector<PortMappingStatus::State> reports_;

 protected:
  std::optional<PortMapper> mapper;
};

TEST_F(PortMapping, IsRenewedQuietlyByTheProtocolThatWorkedAndRemovedAtTheEnd) {
  const FakeRouter& silent = add(kNoRouter);
  FakeRouter& router = add(kOpen);
  router.lease = 0.01;
  start();
  ASSERT_TRUE(reaches(kOpen));
  ASSERT_TRUE(wait_until([&] { return router.requests > 3; }));
  mapper.reset();
  EXPECT_EQ(silent.requests, 1);
  EXPECT_FALSE(router.mapped);
  EXPECT_THAT(reports(), ElementsAre(kOpen, kClosed));
}

TEST_F(PortMapping, TellsTheFailureThatSaysMostAndTriesAgain) {
  FakeRouter& router = add(kPortTaken);
  add(kNoRouter);
  start({.timeout = 100, .retry = 0.01});
  ASSERT_TRUE(reaches(kPortTaken));
  router.answer = kOpen;
  EXPECT_TRUE(reaches(kOpen));
}

TEST_F(PortMapping, ARouterThatHangsCountsAsSilentUntilItAnswers) {
  std::promise<void> answer;
  add(kOpen).delay = answer.get_future();
  start({.timeout = 0.01});
  EXPECT_TRUE(reaches(kNoRouter));
  answer.set_value();
  EXPECT_TRUE(reaches(kOpen));
}

TEST_F(PortMapping, ARouterThatHangsHoldsUpNoStopAndItsLateMappingIsRemoved) {
  std::promise<void> answer;
  FakeRouter& router = add(kOpen);
  router.delay = answer.get_future();
  router.mapped = true;
  const FakeRouter& next = add(kOpen);
  start({.timeout = 100, .unmap = 0.01});
  ASSERT_TRUE(wait_until([&] { return router.requests == 1; }));
  mapper.reset();
  answer.set_value();
  EXPECT_TRUE(wait_until([&] { return !router.mapped; }));
  EXPECT_EQ(next.requests, 0);
  EXPECT_THAT(reports(), testing::IsEmpty());
}

// The ranges are those of RFC 6890.
TEST(RouterAddress, IsReachableOnlyIfPublic) {
  const auto why = [](const char* host) { return why_unreachable(parse_host(host).value()); };
  for (const char* host : {"10.0.0.2", "172.31.0.2", "192.168.1.2", "100.64.0.2", "192.0.0.2"})
    EXPECT_EQ(why(host), kPrivateAddress) << host;
  for (const char* host : {"0.0.0.0", "127.0.0.1", "169.254.0.2", "255.255.255.255"})
    EXPECT_EQ(why(host), kNoPublicAddress) << host;
  for (const char* host : {"100.128.0.2", "172.32.0.2", "203.0.113.5"})
    EXPECT_EQ(why(host), std::nullopt) << host;
}

TEST(PortMappingStates, EachHasItsOwnNameAndWords) {
  for (int number = 0; number <= static_cast<int>(kOpen); ++number) {
    const auto state = static_cast<PortMappingStatus::State>(number);
    EXPECT_EQ(port_mapping_state(name_of(state)), state);
    EXPECT_THAT(describe({state, kOutside}), testing::HasSubstr("router"));
  }
  EXPECT_EQ(port_mapping_state("ajar"), std::nullopt);
  EXPECT_THAT(describe({kOpen, kOutside}), testing::EndsWith("203.0.113.5:7777"));
}

}  // namespace
}  // namespace switchback
