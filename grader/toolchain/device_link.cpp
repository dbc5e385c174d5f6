#include "toolchain/device_link.h"

#include <fmt/format.h>

#include "toolchain/scan.h"

namespace gridstride::toolchain {
namespace {

// Nothing is registered until the last file has come, since a managed variable needs them all.
constexpr std::string_view kRegistration = R"(
typedef void (*Callback)(void**);
extern "C" void** __cudaRegisterFatBinary(void*);
static void enter(Callback callback) {{
  static Callback callbacks[{0}];
  static int count;
  callbacks[count++] = callback;
  if (count < {0}) return;
  void** module = __cudaRegisterFatBinary(0);
  for (int i = 0; i < count; ++i) callbacks[i](module);
}}
)";

}  // namespace

bool isRelocatable(std::span<const std::string> nvccFlags) {
  bool relocatable = false;
  for (std::size_t i = 0; i < nvccFlags.size(); ++i) {
    const std::string_view flag = nvccFlags[i], name = before(flag, "=");
    if (name != "-rdc" && name != "--relocatable-device-code") continue;
    const bool apart = name == flag && i + 1 < nvccFlags.size();
    relocatable = (apart ? nvccFlags[i + 1] : after(flag, "=")) == "true";
  }
  return relocatable;
}

bool callsDeviceRuntime(std::string_view ptx) {
  return contains(ptx, " __cuda") || contains(ptx, " cuda");
}

std::string registrationOf(std::span<const std::string> moduleIds) {
  if (moduleIds.empty()) return {};
  std::string source = fmt::format(kRegistration, moduleIds.size());
  for (const std::string& id : moduleIds) {
    source += fmt::format(
        "extern \"C\" void __cudaRegisterLinkedBinary{}(Callback callback) {{ enter(callback); "
        "}}\n",
        id);
  }
  return source;
}

}  // namespace gridstride::toolchain
