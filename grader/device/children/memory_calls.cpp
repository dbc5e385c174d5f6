// Allocations, copies and fills in a kernel. As on the card, a copy or a fill is a kernel too, and
// so it gets the checks of one.
#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <span>
#include <string>

#include "device/children/runtime_call.h"

namespace gridstride::device {
namespace {

constexpr std::uint64_t kDeviceToDevice = 3, kAnyDirection = 4;
constexpr std::uint32_t kThreadsOfACopy = 256;

// Each thread moves one piece of a row. For a fill, `from` is the value.
constexpr std::string_view kMover = R"(
.entry {name}{bits}(.param .u64 to, .param .u64 toPitch, .param .u64 from, .param .u64 fromPitch,
                    .param .u64 width, .param .u64 bytes) {{
  .reg .b64 at, row, t, f, n; .reg .b32 a, b, piece; .reg .pred past;
  mov.u32 a, %tid.x; cvt.u64.u32 at, a; mov.u32 a, %ctaid.x; mov.u32 b, %ntid.x;
  mad.wide.u32 at, a, b, at; mul.lo.u64 at, at, {bits} / 8;
  ld.param.u64 n, [bytes]; setp.ge.u64 past, at, n; @past bra done;
  ld.param.u64 n, [width]; div.u64 row, at, n; rem.u64 at, at, n;
  ld.param.u64 t, [to]; ld.param.u64 n, [toPitch]; mad.lo.u64 t, row, n, t; add.u64 t, t, at;
  ld.param.u64 f, [from];
  {read}
  st.b{bits} [t], piece;
done:
  ret;
}})";

const std::string& moversText() {
  static const std::string text = [] {
    std::string all;
    for (const int bits : {8, 32}) {
      const std::string load = fmt::format(
          "ld.param.u64 n, [fromPitch]; mad.lo.u64 f, row, n, f; add.u64 f, f, at;"
          "ld.b{} piece, [f];",
          bits);
      for (const auto& [name, read] :
           {std::pair{"copy", load}, {"fill", "cvt.u32.u64 piece, f;"}}) {
        all += fmt::format(kMover, fmt::arg("name", name), fmt::arg("bits", bits),
                           fmt::arg("read", read));
      }
    }
    return all;
  }();
  return text;
}

struct Rows {
  std::uint64_t to, toPitch, from, fromPitch, width, height;
};

RuntimeError queueMove(const Caller& caller, std::string_view call, bool fills, const Rows& rows,
                       std::uint64_t stream) {
  const auto [to, toPitch, from, fromPitch, width, height] = rows;
  if (height > 1 && (toPitch < width || fromPitch < width)) return RuntimeError::InvalidPitchValue;
  if (width == 0 || height == 0) return RuntimeError::None;
  const bool words = (to | toPitch | (fills ? 0 : from) | fromPitch | width) % 4 == 0;
  const std::string name = fmt::format("{}{}", fills ? "fill" : "copy", words ? 32 : 8);
  const std::vector<Kernel>& movers = treeOf(caller).machine().ownProgram(moversText()).kernels();
  Grid work{.kernel = &*std::ranges::find(movers, name,
                                          [](const Kernel& it) { return it.function->name; }),
            .call = call};
  // A larger one cannot lie in any memory, and ends at its first fault.
  const std::uint64_t bytes = width > UINT64_MAX / height ? UINT64_MAX : width * height;
  const std::uint64_t blocks = (bytes - 1) / (words ? 4 : 1) / kThreadsOfACopy + 1;
  work.shape = {{static_cast<std::uint32_t>(std::min<std::uint64_t>(blocks, INT32_MAX))},
                {kThreadsOfACopy}};
  for (const std::uint64_t& value : {to, toPitch, from, fromPitch, width, bytes}) {
    const auto argument = std::as_bytes(std::span(&value, 1));
    work.arguments.emplace_back(argument.begin(), argument.end());
  }
  return queueInStream(caller, std::move(work), stream);
}

RuntimeError queueCopy(const Caller& caller, std::string_view call, const Rows& rows,
                       std::size_t kindAt) {
  const std::uint64_t kind = caller.argument(kindAt);
  if (kind == kDeviceToDevice || kind == kAnyDirection) {
    return queueMove(caller, call, false, rows, caller.stream(kindAt + 1));
  }
  reportCall(caller, {.code = Code::BadCopy,
                      .message = msg("child.copy-direction", {{"call", call}}),
                      .advice = msg("child.advice.copy-direction")});
  return RuntimeError::InvalidMemcpyDirection;
}

std::uint64_t fourOf(std::uint64_t byte) { return (byte & 0xff) * 0x0101'0101; }

RuntimeError queueByteCopy(const Caller& c) {
  return queueCopy(c, "cudaMemcpyAsync", {c.argument(0), 0, c.argument(1), 0, c.argument(2), 1}, 3);
}

RuntimeError queueRowCopy(const Caller& c) {
  return queueCopy(
      c, "cudaMemcpy2DAsync",
      {c.argument(0), c.argument(1), c.argument(2), c.argument(3), c.argument(4), c.argument(5)},
      6);
}

RuntimeError queueByteFill(const Caller& c) {
  return queueMove(c, "cudaMemsetAsync", true,
                   {c.argument(0), 0, fourOf(c.argument(1)), 0, c.argument(2), 1}, c.stream(3));
}

RuntimeError queueRowFill(const Caller& c) {
  return queueMove(c, "cudaMemset2DAsync", true,
                   {c.argument(0), c.argument(1), fourOf(c.argument(2)), c.argument(1),
                    c.argument(3), c.argument(4)},
                   c.stream(5));
}

RuntimeError allocateThrough(const Caller& caller) {
  if (caller.argument(1) == 0) return RuntimeError::InvalidValue;
  const std::uint64_t address = allocateOnHeap(caller, caller.argument(1));
  caller.write(Address{caller.argument(0)}, address, sizeof address);
  return address != 0 ? RuntimeError::None : RuntimeError::MemoryAllocation;
}

constexpr SystemFunction kMemoryFunctions[] = {
    {"__cudaCDP2Malloc", 2, keepingError<allocateThrough>},
    {"__cudaCDP2Free", 1, freeOnHeap},
    {"__cudaCDP2MemcpyAsync", 5, keepingError<queueByteCopy>},
    {"__cudaCDP2Memcpy2DAsync", 8, keepingError<queueRowCopy>},
    {"__cudaCDP2MemsetAsync", 4, keepingError<queueByteFill>},
    {"__cudaCDP2Memset2DAsync", 6, keepingError<queueRowFill>},
};
const SystemFunctions kMemoryCalls{kMemoryFunctions};

}  // namespace
}  // namespace gridstride::device
