// The real programs, pointed at files that hold secrets.
#include "tests/e2e/http/fixtures.h"

namespace switchback {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// The last stands for a single character, which a parser may quote by itself.
auto tells_nothing() {
  return AllOf(Not(HasSubstr("hunter2")), Not(HasSubstr("86753")), Not(HasSubstr("~")));
}

constexpr std::array kForeignFiles{
    "hunter2\n",
    "{\"token\": \"hunter2\n\"}",
    "~~~~\n",
    "8675309\n",
    "hunter2==\n",
    "user=admin\npassword=hunter2\n",
    "root:hunter2:8675309:0:99999:7:::\n",
    "machine example login me password hunter2\n",
    "{\"token\": \"hunter2\"}",
    "hunter2 = 1\nhunter2 = 2\n",
    "[hunter2]\nkey = 1\n",
    "name = 8675309\nkind = 'hunter2'\nport = 'hunter2'\nuser = 'me'\n",
    "format = 'hunter2'\nmodel = 'hunter2'\n",
    "format = 8675309\n",
    "format = 1\nname = hunter2\n",
    "format = 1\nport = 7777\npassword = hunter2\n",
    "[surface.hunter2]\nfriction = 8675309\n",
    "[terrain]\nsize_m = [9, 9]\nsurface = 'hunter2'\n",
    "1,hunter2,8675309,7\n2,hunter2,8675309,8\n",
};

class Secrets : public HttpServerFixture {
 protected:
  std::string level_that_names(const std::string& keys) const {
    return folder.write("level.toml", "format = 1\n[terrain]\nsize_m = [64, 64]\n" + keys);
  }
};

TEST_F(Secrets, TheAdminRouteQuotesNoFileThatItOrALevelNames) {
  start({"--level", "proving-ground"});
  const auto expect_refused = [&](const std::string& level) {
    const Reply reply = post("level", {{"level", level}});
    EXPECT_EQ(reply.status, 422);
    EXPECT_THAT(reply.body, AllOf(HasSubstr("password.txt"), tells_nothing()));
  };
  for (const char* text : kForeignFiles) {
    SCOPED_TRACE(text);
    expect_refused(folder.write("password.txt", text));
    expect_refused(level_that_names("surface_map = 'password.txt'"));
    expect_refused(level_that_names("[[mesh]]\nfile = 'password.txt'"));
    expect_refused(level_that_names("[[parked]]\nvehicle = 'password.txt'\nat_m = [0, 0]"));
  }
  ASSERT_EQ(server->stop(), 0);
  EXPECT_THAT(server->errors(), tells_nothing());
}

TEST_F(Secrets, NoFlagQuotesAForeignFile) {
  for (const char* text : kForeignFiles) {
    SCOPED_TRACE(text);
    const std::string file = folder.write("password.txt", text);
    const auto expect_refused = [](const char* program, const Words& words) {
      const ProcessResult run = run_to_end(program, words);
      EXPECT_EQ(run.status, 2) << run.errors;
      EXPECT_THAT(run.output + run.errors, AllOf(HasSubstr("password.txt"), tells_nothing()));
    };
    for (const char* flag : {"--config", "--vehicle", "--key-file"}) {
      expect_refused("switchback-server",
                     {"--bind", "127.0.0.1", "--port", "0", "--seconds", "0", "--level",
                      "proving-ground", "--state-dir", folder.path("state"), flag, file});
    }
    expect_refused("switchback-lab", {"check", file});
    expect_refused("switchback-lab",
                   {"drive", "--vehicle", "sedan", "--level", "proving-ground", "--seconds", "1",
                    "--out", folder.path("out.csv"), "--inputs", file});
    expect_refused("switchback-import", {"track", file, "--out", folder.path("track")});
  }
}

}  // namespace
}  // namespace switchback
