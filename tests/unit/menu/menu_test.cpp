#include <SDL.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "client/desktop/menu/address_lookup.h"
#include "client/desktop/menu/invitation_card.h"
#include "client/desktop/menu/local_server.h"
#include "client/desktop/ui/form.h"
#include "tests/support/process/process.h"

namespace switchback::desktop {
namespace {

using testing::Contains;
using testing::HasSubstr;

class MenuForm : public testing::Test {
 protected:
  void key(SDL_Keycode code, bool repeated = false) {
    SDL_Event event{.key = {.type = SDL_KEYDOWN, .repeat = repeated, .keysym = {.sym = code}}};
    form.handle(event, page);
  }
  void type(const char* letters) {
    SDL_Event event{.text = {.type = SDL_TEXTINPUT}};
    std::string_view(letters).copy(event.text.text, sizeof event.text.text - 1);
    form.handle(event, page);
  }
  void buttons(std::initializer_list<Uint8> pressed) {
    for (const Uint8 button : pressed) {
      form.handle({.cbutton = {.type = SDL_CONTROLLERBUTTONDOWN, .button = button}}, page);
    }
  }

  std::string text;
  int number = 0;
  int accepted = 0;
  int backs = 0;
  FormPage page{.rows = {{.text = &text, .max_size = 8},
                         {.step = [this](int direction) { number += direction; }},
                         {.accept = [this] { ++accepted; }}},
                .back = [this] { ++backs; }};
  Form form;
};

TEST_F(MenuForm, KeysReachEveryRowAndWrapAround) {
  key(SDLK_UP);
  key(SDLK_RETURN);
  key(SDLK_UP);
  key(SDLK_LEFT);
  key(SDLK_LEFT, true);
  key(SDLK_ESCAPE);
  EXPECT_EQ(accepted, 1);
  EXPECT_EQ(number, -2);
  EXPECT_EQ(backs, 1);
}

TEST_F(MenuForm, HeldEnterOrEscapeActsOnce) {
  form.focus_on(2);
  key(SDLK_RETURN, true);
  key(SDLK_ESCAPE, true);
  EXPECT_EQ(accepted + backs, 0);
}

TEST_F(MenuForm, TextIsEditedByWholeCharactersWithinItsLimit) {
  type("a愛b\n");
  key(SDLK_LEFT);
  key(SDLK_BACKSPACE);
  type("é");
  EXPECT_EQ(text, "aéb");
  key(SDLK_HOME);
  key(SDLK_DELETE);
  key(SDLK_END);
  type("愛達");
  EXPECT_EQ(text, "éb愛");
}

TEST_F(MenuForm, GamepadEditsText) {
  constexpr Uint8 kAdd = SDL_CONTROLLER_BUTTON_DPAD_RIGHT;
  constexpr Uint8 kOnward = SDL_CONTROLLER_BUTTON_DPAD_UP;
  constexpr Uint8 kBackward = SDL_CONTROLLER_BUTTON_DPAD_DOWN;
  buttons({SDL_CONTROLLER_BUTTON_A, kAdd, kOnward, kAdd, kBackward, kBackward, kAdd,
           SDL_CONTROLLER_BUTTON_DPAD_LEFT, SDL_CONTROLLER_BUTTON_B, kBackward});
  EXPECT_EQ(text, "b9");
  EXPECT_EQ(backs, 0);
  EXPECT_EQ(form.focus(page), 1);
}

TEST_F(MenuForm, TremblingStickMovesOneRowForEachPush) {
  for (const int value : {5000, 21000, 19000, 22000, 32767, 0, 30000}) {
    form.handle({.caxis = {.type = SDL_CONTROLLERAXISMOTION,
                           .axis = SDL_CONTROLLER_AXIS_LEFTY,
                           .value = static_cast<Sint16>(value)}},
                page);
  }
  EXPECT_EQ(form.focus(page), 2);
}

TEST(TypedAddress, IsAHostAndPerhapsAPort) {
  for (const char* good : {"localhost", "127.0.0.1:1", "localhost:65535"}) {
    EXPECT_TRUE(is_well_formed_address(good)) << good;
  }
  for (const char* bad : {"", ":7777", "a:", "a:0", "a:65536", "a:b", "::1", "udp://a", "a b"}) {
    EXPECT_FALSE(is_well_formed_address(bad)) << bad;
  }
}

TEST(HostedServer, ListensOnLoopbackUnlessOpened) {
  EXPECT_THAT(server_arguments({}), testing::IsSupersetOf({"--bind=127.0.0.1", "--port=0"}));
  EXPECT_THAT(server_arguments({.mode = "race", .open = true, .port = 7000}),
              testing::IsSupersetOf({"--bind=0.0.0.0", "--port=7000", "--mode=race"}));
  EXPECT_THAT(server_arguments({}), Contains("--ai-debug"));
}

TEST(HostedServer, AsksTheRouterOnlyWhenOpenToTheInternet) {
  EXPECT_THAT(server_arguments({.open = true, .port_mapping = true}), Contains("--port-mapping"));
  EXPECT_THAT(server_arguments({.open = true}), Contains("--no-port-mapping"));
  EXPECT_THAT(server_arguments({.port_mapping = true}), Contains("--no-port-mapping"));
}

TEST(HostedServer, EachStateOfItsPortMappingIsReadAndPutInWords) {
  using State = PortMappingStatus::State;
  const TemporaryDirectory folder;
  const std::string script = folder.write("server.sh", R"(cp "$1" "${4#*=}.new"
    mv "${4#*=}.new" "${4#*=}"
    exec sleep 200)");
  const Catalog catalog;
  for (int number = 0; number <= static_cast<int>(State::kOpen); ++number) {
    const PortMappingStatus status{static_cast<State>(number), {0xcb007105, 7778}};
    const std::string file = folder.write("mapping", port_mapping_toml(status));
    LocalServer game("/bin/sh", {script, file, "--port-mapping"}, "");
    EXPECT_TRUE(wait_until([&] {
      game.poll();
      return game.port_mapping() == status;
    }));
    EXPECT_THAT(port_mapping_text(catalog, status), testing::Not(HasSubstr("menu.")));
  }
  EXPECT_EQ(port_mapping_text(catalog, {State::kOpen, {0xcb007105, 7778}}), "203.0.113.5:7778");
}

TEST(HostedServer, MissingProgramIsNamed) {
  const TemporaryDirectory empty;
  EXPECT_THAT([&] { LocalServer(empty.path("switchback-server"), {}, ""); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("server: No such file")));
}

TEST(HostedServer, SecretsArePrivateAndGoOnceItListens) {
  const TemporaryDirectory folder;
  // Stands in for the server, and keeps what it was given.
  const std::string script = folder.write("server.sh", R"(cd "$1"
    token=${2#*=}
    cat "$token" "${3#*=}" >secrets
    stat -c %a "$token" >mode
    printf %s "$token" >path
    ready=${4#*=}
echo 'address = "0.0.0.0:4321"' >"$ready.new"
mv "$ready.new" "$ready"
    exec sleep 200)");
  LocalServer game("/bin/sh", {script, folder.path()}, "open sesame");
  ASSERT_TRUE(wait_until([&] {
    game.poll();
    return game.endpoint().has_value();
  }));
  EXPECT_EQ(to_string(game.endpoint().value().address), "127.0.0.1:4321");
  EXPECT_EQ(game.admin_token().size(), 64);
  EXPECT_EQ(read_text(folder.path("secrets")), game.admin_token() + "\nopen sesame\n");
  EXPECT_EQ(read_text(folder.path("mode")), "600\n");
  EXPECT_FALSE(std::filesystem::exists(read_text(folder.path("path"))));
  EXPECT_NE(LocalServer("/bin/true", {}, "").admin_token(), game.admin_token());
}

}  // namespace
}  // namespace switchback::desktop
