#include "apps/web/guard.h"

#include <gtest/gtest.h>
#include <unistd.h>

namespace gridstride::web {
namespace {

bool admits(const Caller& caller) { return !refusal(caller, "abc123"); }

TEST(Guard, AdmitsThePageOnAnyLoopbackPort) {
  EXPECT_TRUE(admits({"/abc123/", "127.0.0.1:8642"}));
  EXPECT_TRUE(admits({"/abc123/api/state", "localhost:9000", "http://localhost:9000", geteuid()}));
}

TEST(Guard, WantsTheWholeSecretFirstInThePath) {
  for (const char* path : {"/", "/abc12/", "/abc1234/", "/abc123", "/x/abc123/", "/ABC123/"}) {
    EXPECT_FALSE(admits({path, "127.0.0.1:8642"})) << path;
  }
}

TEST(Guard, RefusesOtherHosts) {
  for (const char* host : {"", "site.test:8642", "localhost.site.test", "localhost:1@site.test"}) {
    EXPECT_FALSE(admits({"/abc123/", host})) << host;
  }
}

TEST(Guard, RefusesOtherOrigins) {
  for (const char* origin : {"", "null", "http://site.test", "http://127.0.0.1:8643",
                             "https://127.0.0.1:8643", "https://site.test"}) {
    EXPECT_FALSE(admits({"/abc123/", "127.0.0.1:8642", origin})) << origin;
  }
  EXPECT_TRUE(admits({"/abc123/", "localhost:8642", "https://localhost:8642"}));
}

TEST(Guard, RefusesOtherUsers) {
  EXPECT_FALSE(admits({"/abc123/", "127.0.0.1:8642", std::nullopt, geteuid() + 1}));
}

TEST(Guard, FindsTheOwnerOfTheCallingEnd) {
  const char* table =
      "  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid\n"
      "   0: 0100007F:21C2 0100007F:C001 01 00000000:00000000 00:00000000 00000000  1000 0 1\n"
      "   1: 0100007F:C001 0100007F:21C2 01 00000000:00000000 00:00000000 00000000  1001 0 2\n";
  EXPECT_EQ(connectionOwner(table, 0xC001, 8642), 1001U);
  EXPECT_EQ(connectionOwner(table, 0xC002, 8642), std::nullopt);
}

TEST(Guard, SecretsAreLongAndDiffer) {
  EXPECT_EQ(newSecret().size(), 32U);
  EXPECT_NE(newSecret(), newSecret());
}

}  // namespace
}  // namespace gridstride::web
