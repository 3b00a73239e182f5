#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <list>
#include <set>
#include <sstream>

#include "common/core/error.h"
#include "common/net/encryption/encrypted_transport.h"
#include "common/net/enet/cookie_exchange.h"
#include "common/net/files/known_servers.h"
#include "common/net/memory_network.h"
#include "common/net/secure_transport.h"
#include "tests/support/process/files.h"
#include "tests/unit/formats/damage.h"
#include "tests/unit/net/observed_transport.h"

namespace switchback {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

// The hexadecimal strings that follow a key in a JSON text.
std::vector<Bytes> values_of(const std::string& json, const std::string& key) {
  std::vector<Bytes> values;
  const std::string opening = '"' + key + "\": \"";
  for (auto at = json.find(opening); at != std::string::npos; at = json.find(opening, at)) {
    Bytes& value = values.emplace_back();
    for (at += opening.size(); json[at] != '"'; at += 2) {
      value.push_back(static_cast<std::uint8_t>(std::stoi(json.substr(at, 2), nullptr, 16)));
    }
  }
  return values;
}

Identity identity_of(const Bytes& secret) {
  return identity_from(parse_key(to_hex(secret)).value_or(SecretKey{}));
}

// A pair of handshakes with fixed keys.
struct HandshakePair {
  noise::Handshake client{true, bytes_of(kHandshakePrologue), identity_of(Bytes(32, 1)),
                          identity_of(Bytes(32, 2))};
  noise::Handshake server{false, bytes_of(kHandshakePrologue), identity_of(Bytes(32, 3)),
                          identity_of(Bytes(32, 4))};

  // Passes each message through `wire`, and returns whether all three were accepted.
  bool shake(const std::function<Bytes(int, Bytes)>& wire) {
    for (int index = 0; index < 3; ++index) {
      const noise::Hash proof = password_proof("secret", client.hash());
      const auto message = (index == 1 ? server : client).write(index == 2 ? proof : ByteView{});
      if (!message || !(index == 1 ? client : server).read(wire(index, *message))) return false;
    }
    return true;
  }
};

TEST(Noise, MatchesThePublishedVector) {
  const std::optional<std::string> path = shared_path("data/network/noise_xx.json");
  if (!path) GTEST_SKIP() << "../shared is absent";
  const std::string json = read_text(*path);
  const auto side = [&](const std::string& role) {
    return noise::Handshake(role == "init", values_of(json, role + "_prologue").at(0),
                            identity_of(values_of(json, role + "_static").at(0)),
                            identity_of(values_of(json, role + "_ephemeral").at(0)));
  };
  std::array<noise::Handshake, 2> sides{side("init"), side("resp")};
  const std::vector<Bytes> payloads = values_of(json, "payload");
  const std::vector<Bytes> ciphertexts = values_of(json, "ciphertext");
  ASSERT_EQ(ciphertexts.size(), 6);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(sides[i % 2].write(payloads[i]), ciphertexts[i]);
    EXPECT_EQ(sides[1 - i % 2].read(ciphertexts[i]), payloads[i]);
  }
  EXPECT_EQ(to_hex(sides[0].hash()), to_hex(values_of(json, "handshake_hash").at(0)));
  for (std::size_t i = 3; i < 6; ++i) {
    Bytes sealed;
    Bytes opened;
    noise::encrypt(sides[i % 2].split().send, (i - 3) / 2, {}, payloads[i], sealed);
    EXPECT_EQ(sealed, ciphertexts[i]);
    EXPECT_TRUE(noise::decrypt(sides[1 - i % 2].split().receive, (i - 3) / 2, {}, sealed, opened));
    EXPECT_EQ(opened, payloads[i]);
  }
}

TEST(Noise, AnyDamageOrTruncationFailsTheHandshake) {
  Random random(1);
  for (int trial = 0; trial < 150; ++trial) {
    bool changed = false;
    const bool accepted = HandshakePair().shake([&](int index, const Bytes& message) {
      if (index != trial % 3) return message;
      Bytes damaged = trial % 2 == 0 ? mutated(message, random) : message;
      if (trial % 2 == 1) damaged.resize(random.below(message.size()));
      changed = damaged != message;
      return damaged;
    });
    ASSERT_NE(accepted, changed) << trial;
  }
}

TEST(Noise, APointOfLowOrderIsRefused) {
  HandshakePair pair;
  pair.server.read(Bytes(32));
  EXPECT_FALSE(pair.server.write({}));
}

TEST(Manual, ShowsTheRealBytes) {
  std::string manual;
  std::istringstream words(read_text(source_path("docs/internals/security.md")));
  for (std::string word; words >> word;) manual += word;
  std::vector<Bytes> examples{encode_cookie_message({.nonce = {1, 2, 3, 4, 5, 6, 7, 8}}),
                              encode_cookie_message({.kind = CookieRequest::Kind::kCookie,
                                                     .nonce = {1, 2, 3, 4, 5, 6, 7, 8},
                                                     .cookie = 0xaabbccdd})};
  HandshakePair pair;
  ASSERT_TRUE(
      pair.shake([&](int, const Bytes& message) { return examples.emplace_back(message); }));
  MessageCipher cipher(pair.server.split());
  cipher.seal(Channel::kMessages, {}, examples.emplace_back());
  cipher.seal(Channel::kMessages, bytes_of("hi"), examples.emplace_back());
  for (const Bytes& example : examples) {
    EXPECT_NE(manual.find(to_hex(example)), std::string::npos) << to_hex(example);
  }
}

struct CipherPair {
  explicit CipherPair(std::uint64_t first = 0)
      : sender({{1}, {2}}, first), receiver({{2}, {1}}, first) {}

  Bytes seal(Channel channel, std::size_t number = 0) {
    Bytes sealed;
    sender.seal(channel, numbered(number), sealed);
    return sealed;
  }
  bool open(Channel channel, ByteView sealed) { return receiver.open(channel, sealed, plain); }

  MessageCipher sender;
  MessageCipher receiver;
  Bytes plain;
};

TEST(MessageCipher, EachStateMessageOpensOnceInAnyOrderAcrossTheWrapOfItsCounter) {
  Random random(2);
  CipherPair ciphers(0xffff'ffff - 300);
  std::vector<Bytes> sealed(600);
  for (std::size_t i = 0; i < sealed.size(); ++i) sealed[i] = ciphers.seal(Channel::kState, i);
  std::set<std::size_t> seen;
  for (int trial = 0; trial < 3000; ++trial) {
    const std::size_t i = random.below(sealed.size());
    const bool is_new = seen.insert(i).second;
    ASSERT_EQ(ciphers.open(Channel::kState, sealed[i]), is_new);
    ASSERT_EQ(ciphers.plain, is_new ? numbered(i) : Bytes{});
  }
}

TEST(MessageCipher, AStateMessageOlderThanTheWindowIsRefused) {
  CipherPair ciphers;
  std::vector<Bytes> sealed(kReplayWindow + 1);
  for (Bytes& one : sealed) one = ciphers.seal(Channel::kState);
  EXPECT_TRUE(ciphers.open(Channel::kState, sealed.back()));
  EXPECT_FALSE(ciphers.open(Channel::kState, sealed[0]));
  EXPECT_TRUE(ciphers.open(Channel::kState, sealed[1]));
}

TEST(MessageCipher, AReliableMessageOpensOnlyNextOnItsOwnChannelAndOneWay) {
  CipherPair ciphers;
  const Bytes first = ciphers.seal(Channel::kMessages);
  const Bytes second = ciphers.seal(Channel::kMessages);
  EXPECT_FALSE(ciphers.open(Channel::kMessages, second));
  EXPECT_FALSE(ciphers.open(Channel::kContent, first));
  EXPECT_FALSE(ciphers.sender.open(Channel::kMessages, first, ciphers.plain));
  EXPECT_TRUE(ciphers.open(Channel::kMessages, first));
  EXPECT_FALSE(ciphers.open(Channel::kMessages, first));
  EXPECT_TRUE(ciphers.open(Channel::kMessages, second));
}

TEST(MessageCipher, DamageIsRefusedAndDoesNotMoveTheWindow) {
  Random random(3);
  CipherPair ciphers;
  const Bytes sealed = ciphers.seal(Channel::kState);
  for (std::size_t trial = 0; trial < 3000; ++trial) {
    const Bytes damaged = mutated(sealed, random);
    ASSERT_TRUE(damaged == sealed || !ciphers.open(Channel::kState, damaged));
    ASSERT_FALSE(ciphers.open(Channel::kState, ByteView(sealed).first(trial % sealed.size())));
  }
  EXPECT_TRUE(ciphers.open(Channel::kState, sealed));
}

class SecureTransport : public testing::Test {
 protected:
  ObservedTransport& add(std::unique_ptr<Transport> transport) {
    return *runner.all.emplace_back(&clients.emplace_back(ObservedTransport{std::move(transport)}));
  }
  // Runs until it is in or out.
  ObservedTransport& join(const ClientCredentials& credentials, std::uint32_t host = 0) {
    ObservedTransport& client = add(secure_client(network.connect({}, host), credentials));
    runner.run_until([&] { return !client.peers.empty() || !client.ends.empty(); });
    return client;
  }

  MemoryNetwork network;
  ServerCredentials keys{.password = "open sesame"};
  ObservedTransport server{secure_server(network.listen(), keys)};
  std::list<ObservedTransport> clients;
  TransportRunner runner{{&server}};
};

TEST_F(SecureTransport, EachSideLearnsTheKeyOfTheOther) {
  const ClientCredentials player{.password = keys.password};
  const ObservedTransport& client = join(player);
  ASSERT_EQ(client.peers.size(), 1);
  EXPECT_EQ(client->info(client.peers[0]).value_or(PeerInfo{}).identity, keys.identity.public_key);
  EXPECT_EQ(server->info(server.peers[0]).value_or(PeerInfo{}).identity,
            player.identity.public_key);
  EXPECT_THAT(client.on(Channel::kMessages), IsEmpty());
}

TEST_F(SecureTransport, GuessesRunOutForOneHostAndComeBack) {
  for (int guess = 0; guess < 5; ++guess) {
    EXPECT_THAT(join({.password = "open"}, 9).ends, ElementsAre(DisconnectReason::kWrongPassword));
  }
  EXPECT_THAT(join({.password = keys.password}, 9).ends,
              ElementsAre(DisconnectReason::kTooManyGuesses));
  EXPECT_THAT(server.peers, IsEmpty());
  EXPECT_THAT(server.ends, IsEmpty());
  EXPECT_EQ(join({.password = keys.password}, 10).peers.size(), 1);
  runner.run(12);
  EXPECT_EQ(join({.password = keys.password}, 9).peers.size(), 1);
}

TEST_F(SecureTransport, BehindAProxyOthersTyposLockNobodyOut) {
  constexpr std::uint32_t kGateway = 0xac110001;
  keys.behind_proxy = true;
  server.transport.reset();
  server.transport = secure_server(network.listen(), keys);
  for (int typo = 0; typo < 10; ++typo) join({.password = "open"}, kGateway);
  EXPECT_EQ(join({.password = keys.password}, kGateway).peers.size(), 1);
}

TEST_F(SecureTransport, AServerThatIsNotTrustedIsToldNothingButAnEphemeralKey) {
  server.transport.reset();
  server.transport = network.listen();
  const ObservedTransport& client = add(secure_client(
      network.connect(), {.password = "mine", .trusts = [](const PublicKey&) { return false; }}));
  ASSERT_TRUE(runner.run_until([&] { return !server.on(Channel::kMessages).empty(); }));
  HandshakePair impostor;
  impostor.server.read(server.on(Channel::kMessages)[0]);
  server->send(server.peers[0], Channel::kMessages, impostor.server.write({}).value_or(Bytes{}));
  runner.run(1);
  EXPECT_THAT(client.ends, ElementsAre(DisconnectReason::kServerKeyChanged));
  EXPECT_THAT(server.on(Channel::kMessages), ElementsAre(testing::SizeIs(32)));
}

TEST_F(SecureTransport, APlainClientIsNeverHeardAndASilentOneIsLetGo) {
  ObservedTransport& talker = add(network.connect());
  const ObservedTransport& silent = add(network.connect());
  runner.run(0.1);
  talker->send(talker.peers.at(0), Channel::kState, numbered(1, 64));
  talker->send(talker.peers.at(0), Channel::kMessages, numbered(1));
  runner.run(kHandshakeTimeout + 2);
  EXPECT_THAT(talker.ends, ElementsAre(DisconnectReason::kNotGenuine));
  EXPECT_THAT(silent.ends, ElementsAre(DisconnectReason::kTimedOut));
  EXPECT_THAT(server.peers, IsEmpty());
  EXPECT_THAT(server.on(Channel::kState), IsEmpty());
}

TEST_F(SecureTransport, ExcessStateIsDroppedAndExcessReliableMessagesEndTheConnection) {
  const ObservedTransport& client = join({.password = keys.password});
  for (std::size_t i = 0; i < 2000; ++i) client->send(client.peers.at(0), Channel::kState, {});
  runner.run(0.1);
  EXPECT_NEAR(static_cast<double>(server.on(Channel::kState).size()), 1500, 1);
  EXPECT_THAT(server.ends, IsEmpty());
  for (std::size_t i = 0; i < 500; ++i) client->send(client.peers.at(0), Channel::kMessages, {});
  runner.run(0.1);
  EXPECT_THAT(server.ends, ElementsAre(DisconnectReason::kOverLimit));
  EXPECT_THAT(client.ends, ElementsAre(DisconnectReason::kOverLimit));
}

TEST_F(SecureTransport, ACrowdIsLetInOverSeveralPolls) {
  for (int i = 0; i < 60; ++i) add(secure_client(network.connect(), {.password = keys.password}));
  runner.run_until([&] { return !server.peers.empty(); });
  EXPECT_LE(server.peers.size(), 12);
  EXPECT_TRUE(runner.run_until([&] { return server.peers.size() == 60; }, 0.5));
}

TEST(KeyFile, IsPrivateAndLastsAndIsNeverReplaced) {
  const TemporaryDirectory folder;
  const std::string path = folder.path("new/folder/player.key");
  const Identity identity = load_or_create_identity(path);
  EXPECT_EQ(load_or_create_identity(path).public_key, identity.public_key);
#ifndef _WIN32  // which has lists of users in place of modes
  EXPECT_EQ(std::filesystem::status(path).permissions(), std::filesystem::perms{0600});
#endif

  const std::string damaged = read_text(path).substr(0, 50);
  folder.write("new/folder/player.key", damaged);
  EXPECT_THAT([&] { load_or_create_identity(path); }, ThrowsMessage<InputError>(HasSubstr(path)));
  EXPECT_EQ(read_text(path), damaged);
}

TEST(KeyFile, APasswordIsTheFirstLineAsTyped) {
  const TemporaryDirectory folder;
  EXPECT_EQ(load_password(folder.write("a", "\xef\xbb\xbf# two words \r\nmore")), "# two words ");
  EXPECT_THROW(load_password(folder.write("b", "\n")), InputError);
}

TEST(KnownServersFile, AChangedKeyIsRefusedUntilItIsAccepted) {
  const TemporaryDirectory folder;
  const auto store = [&] { return KnownServers(folder.path("config/known_servers")); };
  EXPECT_TRUE(store().trusts("Track.Example", {1}));
  EXPECT_TRUE(store().trusts("#odd name\n", {3}));
  EXPECT_FALSE(store().trusts("track.example:7777", {2}));
  EXPECT_TRUE(store().trusts("track.example:7778", {2}));
  store().accept("track.example", {2});
  EXPECT_TRUE(store().trusts("track.example", {2}));
  EXPECT_FALSE(store().trusts("track.example", {1}));
  EXPECT_FALSE(store().trusts("#odd name\n", {4}));
}

TEST(KnownServersFile, DamageIsAnErrorAndNotAFreshStart) {
  const TemporaryDirectory folder;
  KnownServers store(folder.write("known", "switchback-known-servers 1\nhost:1 12ab\n"));
  EXPECT_THAT([&] { store.trusts("host:1", {1}); },
              ThrowsMessage<InputError>(HasSubstr("known:2")));
}

}  // namespace
}  // namespace switchback
