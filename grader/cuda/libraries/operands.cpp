#include "cuda/libraries/operands.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace gridstride::cuda {

using library::Operand;

double elementsOf(const Operand& operand) {
  if (operand.type == library::Number::None) return 0;
  return double(operand.extent[0]) * double(operand.extent[1]) * double(operand.extent[2]);
}

double runCountOf(const Operand& operand) {
  return elementsOf(operand) / (operand.step[0] == 1 ? double(operand.extent[0]) : 1);
}

double reachOf(const Operand& operand) {
  double elements = 1 + std::abs(double(operand.start));
  for (int i = 0; i < 3; ++i) {
    elements += (double(operand.extent[i]) - 1) * std::abs(double(operand.step[i]));
  }
  return elements * double(sizeOf(operand.type));
}

std::vector<OperandRun> runsOf(const Operand& operand) {
  const std::int64_t size = sizeOf(operand.type), rows = operand.extent[0];
  const std::int64_t columns = operand.extent[1], lines = columns * operand.extent[2];
  std::vector<OperandRun> runs;
  for (std::int64_t line = 0; line < lines; ++line) {
    const std::int64_t j = line % columns;
    std::int64_t top = j * operand.step[1];
    if (operand.packed != 0)
      top = operand.below <= 0 ? j * (j + 1) / 2 : j * (2 * rows - j - 1) / 2;
    top += operand.start + line / columns * operand.step[2];
    const std::int64_t end = std::min(rows, j + operand.below + 1);
    for (std::int64_t i = std::max<std::int64_t>(j - operand.above, 0); i < end;) {
      const std::int64_t count = operand.step[0] == 1 ? end - i : 1;
      const OperandRun run{(top + i * operand.step[0]) * size, std::uint64_t(count * size),
                           std::uint64_t((line * rows + i) * size)};
      OperandRun* last = runs.empty() ? nullptr : &runs.back();
      if (last != nullptr && last->offset + std::int64_t(last->bytes) == run.offset &&
          last->position + last->bytes == run.position) {
        last->bytes += run.bytes;
      } else {
        runs.push_back(run);
      }
      i += count;
    }
  }
  return runs;
}

void PlacedOperand::forEachRun(std::size_t member, const Visit& visit) const {
  const auto [allocation, offset] = members[member];
  const std::int64_t size = allocation->bytes().size();
  for (const OperandRun& run : runs) {
    const std::int64_t begin = offset + run.offset, first = std::max<std::int64_t>(begin, 0);
    const std::int64_t end = std::min<std::int64_t>(begin + run.bytes, size);
    if (first < end) visit(*allocation, first, end - first, run.position + (first - begin));
  }
}

void PlacedOperand::findTouched() {
  std::vector<Range> ranges;
  std::uint64_t total = 0;
  const Visit add = [&](device::Allocation& allocation, std::uint64_t offset, std::uint64_t bytes,
                        std::uint64_t /*position*/) {
    const std::uint64_t first = bitsOf(allocation.base()) + offset;
    ranges.push_back({first, first + bytes});
    total += bytes;
  };
  for (std::size_t member = 0; member < members.size(); ++member) forEachRun(member, add);
  touched = RangeSet::of(std::move(ranges));
  overlapsItself = touched.piecesOf(1) < total;
}

std::span<const std::byte> PlacedOperand::gather(std::size_t member,
                                                 std::vector<std::byte>& room) const {
  std::span<const std::byte> whole;
  room.clear();
  forEachRun(member, [&](device::Allocation& allocation, std::uint64_t offset, std::uint64_t bytes,
                         std::uint64_t position) {
    if (bytes == denseBytes) {
      whole = allocation.bytes().subspan(offset, bytes);
    } else {
      room.resize(denseBytes);
      std::memcpy(&room[position], &allocation.bytes()[offset], bytes);
    }
  });
  if (whole.empty()) room.resize(denseBytes);
  return whole.empty() ? room : whole;
}

void PlacedOperand::scatter(std::size_t member, std::span<const std::byte> dense) const {
  forEachRun(member, [&](device::Allocation& allocation, std::uint64_t offset, std::uint64_t bytes,
                         std::uint64_t position) {
    allocation.write(offset, dense.subspan(position, bytes));
  });
}

}  // namespace gridstride::cuda
