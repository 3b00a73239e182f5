// A secure server or client meets a peer who has real keys, and does with them as the tape says.
#include <algorithm>
#include <memory>
#include <optional>
#include <set>

#include "common/net/encryption/encrypted_transport.h"
#include "common/net/secure_transport.h"
#include "tests/fuzz/support/fake_transport.h"
#include "tests/fuzz/support/fuzz_input.h"
#include "tests/fuzz/support/target.h"

namespace switchback::fuzz {
namespace {

constexpr std::string_view kPassword = "open sesame";
constexpr int kMostSteps = 48;

// A step is one of these, a channel and a piece.
enum class Step : std::uint8_t {
  kRaw,        // send the piece
  kHandshake,  // send the next message of the handshake, with the piece as its payload
  kProve,      // the same, with the proof of the right password
  kSeal,
  kRepeat,  // the last message
  kDamage,  // flip the piece's bits in the next message
  kWait,
  kReconnect,
};

const Identity& fixed_identity() {
  static const Identity kIdentity = identity_from(SecretKey{1, 2, 3});
  return kIdentity;
}

class ScriptedPeer {
 public:
  explicit ScriptedPeer(bool meets_server) : meets_server_(meets_server) {
    auto wire = std::make_unique<FakeTransport>(meets_server);
    wire_ = wire.get();
    const std::string password(kPassword);
    transport_ = meets_server ? secure_server(std::move(wire), {fixed_identity(), password})
                              : secure_client(std::move(wire), {fixed_identity(), password});
    connect();
    listen();
  }

  void take(Step step, Channel channel, const Bytes& piece) {
    if (step == Step::kRaw) send(channel, piece);
    if (step == Step::kHandshake) send_handshake(channel, piece);
    if (step == Step::kProve) {
      proved_ = true;
      send_handshake(channel, password_proof(kPassword, handshake_->hash()));
    }
    if (step == Step::kSeal && cipher_) {
      Bytes sealed;
      cipher_->seal(channel, piece, sealed);
      undelivered_.emplace(channel, piece);
      send(channel, sealed);
    }
    if (step == Step::kRepeat) send(channel, last_);
    if (step == Step::kDamage) damage_ = piece;
    if (step == Step::kWait) now_ += kHandshakeTimeout / 2;
    if (step == Step::kReconnect && meets_server_) connect();
    listen();
  }

  bool got_through() const { return got_through_; }

 private:
  void connect() {
    wire_->hang_up(peer_);
    peer_ = wire_->connect();
    handshake_.emplace(meets_server_, bytes_of(kHandshakePrologue), fixed_identity(),
                       fixed_identity());
    cipher_.reset();
    undelivered_.clear();
    proved_ = false;
  }

  void send_handshake(Channel channel, ByteView payload) {
    if (cipher_) return;
    if (const std::optional<Bytes> message = handshake_->write(payload)) send(channel, *message);
    split_if_done();
  }

  void split_if_done() {
    if (handshake_->messages_done() == 3) cipher_.emplace(handshake_->split());
  }

  void send(Channel channel, Bytes message) {
    last_ = message;
    for (std::size_t i = 0; i < std::min(message.size(), damage_.size()); ++i) {
      message[i] ^= damage_[i];
    }
    damage_.clear();
    wire_->deliver(peer_, channel, message);
  }

  void listen() {
    for (const TransportEvent& event : transport_->poll(now_)) judge(event);
    for (const Sent& sent : wire_->take_sent()) {
      if (cipher_) continue;
      handshake_->read(sent.bytes);
      split_if_done();
    }
  }

  void judge(const TransportEvent& event) {
    if (event.type == TransportEvent::Type::kConnected) {
      require(cipher_.has_value(), "nobody connects without a whole handshake");
      require(proved_ || !meets_server_, "nobody connects without the password");
      announced_ = event.peer;
    } else if (event.type == TransportEvent::Type::kMessage) {
      require(event.peer == announced_, "messages come from a connected peer");
      const auto found = undelivered_.find({event.channel, copy_of(event.message)});
      require(found != undelivered_.end(), "what was sealed arrives once at most, and no more");
      undelivered_.erase(found);
      got_through_ = true;
    }
  }

  bool meets_server_;
  FakeTransport* wire_;
  std::unique_ptr<Transport> transport_;
  PeerId peer_ = kNoPeer;
  PeerId announced_ = kNoPeer;
  std::optional<noise::Handshake> handshake_;
  std::optional<MessageCipher> cipher_;
  std::multiset<std::pair<Channel, Bytes>> undelivered_;
  Bytes last_;
  Bytes damage_;
  double now_ = 0;
  bool proved_ = false;
  bool got_through_ = false;
};

template <bool MeetsServer>
bool run_handshake(ByteView bytes) {
  ScriptedPeer peer(MeetsServer);
  FuzzInput tape(bytes);
  for (int steps = 0; steps < kMostSteps && !tape.done(); ++steps) {
    const auto step = static_cast<Step>(tape.byte() % 8);
    const auto channel = static_cast<Channel>(tape.byte() % kChannelCount);
    peer.take(step, channel, tape.piece(kMaxUnsplitSize));
  }
  return peer.got_through();
}

template <bool MeetsServer>
Seeds handshake_seeds() {
  Bytes tape;
  const auto add = [&](Step step, Channel channel, std::string_view piece = "") {
    append(tape, Bytes{static_cast<std::uint8_t>(step), static_cast<std::uint8_t>(channel)});
    add_piece(tape, bytes_of(piece));
  };
  add(Step::kHandshake, Channel::kMessages);
  add(MeetsServer ? Step::kProve : Step::kSeal, Channel::kMessages);
  for (const Channel channel : {Channel::kMessages, Channel::kContent, Channel::kState}) {
    add(Step::kSeal, channel, "hello");
  }
  const Bytes polite = tape;
  add(Step::kRepeat, Channel::kState);
  add(Step::kDamage, Channel::kState, "\1");
  add(Step::kSeal, Channel::kState, "again");
  add(Step::kReconnect, Channel::kState);
  add(Step::kHandshake, Channel::kMessages);
  add(Step::kHandshake, Channel::kMessages, std::string(sizeof(noise::Hash), '?'));
  return {polite, tape};
}

// Genuine messages in any order. Each word is a counter, from just before its low 32 bits wrap.
bool run_window(ByteView bytes) {
  constexpr std::uint64_t kFirst = (std::uint64_t{1} << 32) - kReplayWindow;
  MessageCipher receiver({}, kFirst);
  std::set<std::uint64_t> opened;
  for (FuzzInput tape(bytes.first(std::min<std::size_t>(bytes.size(), 256))); !tape.done();) {
    const std::uint64_t counter = kFirst + tape.word() % (4 * kReplayWindow);
    const bool too_old = !opened.empty() && *opened.rbegin() >= counter + kReplayWindow;
    Bytes sealed;
    Bytes plain;
    MessageCipher({}, counter).seal(Channel::kState, {}, sealed);
    require(receiver.open(Channel::kState, sealed, plain) ==
                (!too_old && opened.insert(counter).second),
            "a message opens unless it is a repeat or older than the window");
  }
  return !opened.empty();
}

}  // namespace

Target handshake_target() {
  return {"handshake",
          {{'s', run_handshake<true>, handshake_seeds<true>},
           {'c', run_handshake<false>, handshake_seeds<false>},
           {'w', run_window, [] { return Seeds{{0, 0, 1, 4, 2, 0, 1, 0, 1, 4}}; }}}};
}

}  // namespace switchback::fuzz
