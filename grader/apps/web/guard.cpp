#include "apps/web/guard.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <unistd.h>

#include <array>
#include <sstream>

#include "base/error.h"
#include "base/text.h"

namespace gridstride::web {
namespace {

// Any port will do, since a container or ssh may forward the server to another one.
bool isLoopbackName(std::string_view host) {
  const std::size_t colon = std::min(host.find(':'), host.size());
  const std::string name = lowerCase(host.substr(0, colon));
  return (name == "127.0.0.1" || name == "localhost") &&
         host.find_first_not_of("0123456789", colon + 1) == std::string_view::npos;
}

bool hasSecret(std::string_view path, std::string_view secret) {
  const std::string prefix = fmt::format("/{}/", secret);
  return path.size() >= prefix.size() &&
         CRYPTO_memcmp(path.data(), prefix.data(), prefix.size()) == 0;
}

}  // namespace

std::string newSecret() {
  std::array<unsigned char, 16> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw Error("no random numbers are available");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::optional<Message> refusal(const Caller& caller, std::string_view secret) {
  // Another site can point its own name at 127.0.0.1, but the browser then sends that name.
  if (!isLoopbackName(caller.host)) return msg("serve.refused.host");
  // GitHub Codespaces gives the page's own requests the scheme of its proxy.
  if (caller.origin && *caller.origin != "http://" + caller.host &&
      *caller.origin != "https://" + caller.host)
    return msg("serve.refused.origin");
  // Other users can read the secret in the browser's command line. Root relays forwarded ports.
  if (caller.user && *caller.user != ::geteuid() && *caller.user != 0) {
    return msg("serve.refused.user");
  }
  if (!hasSecret(caller.path, secret)) return msg("serve.refused.secret");
  return std::nullopt;
}

std::optional<uid_t> connectionOwner(std::string_view table, int fromPort, int toPort) {
  constexpr std::string_view kEstablished = "01";
  const std::string from = fmt::format(":{:04X}", fromPort);
  const std::string to = fmt::format("0100007F:{:04X}", toPort);
  for (const std::string_view line : splitLines(table)) {
    if (line.find(from) == std::string_view::npos) continue;
    std::istringstream fields{std::string(line)};
    std::string slot, local, remote, state, queues, timer, retries;
    uid_t user = 0;
    fields >> slot >> local >> remote >> state >> queues >> timer >> retries >> user;
    if (fields && state == kEstablished && local.ends_with(from) && remote.ends_with(to)) {
      return user;
    }
  }
  return std::nullopt;
}

}  // namespace gridstride::web
