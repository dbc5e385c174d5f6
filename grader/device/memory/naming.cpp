#include "device/memory/naming.h"

#include <fmt/core.h>

#include <cctype>
#include <utility>

#include "device/memory/texels.h"

namespace gridstride::device {
namespace {

// "[3][16]". The outermost index takes whatever lies beyond the array.
std::string subscripts(std::int64_t index, const std::vector<std::uint64_t>& extents) {
  std::string text;
  for (std::size_t axis = extents.size(); axis > 1 && index >= 0 && extents[axis - 1] > 0; --axis) {
    text.insert(0, fmt::format("[{}]", index % extents[axis - 1]));
    index /= static_cast<std::int64_t>(extents[axis - 1]);
  }
  return fmt::format("[{}]{}", index, text);
}

bool isScalar(const Allocation& allocation) {
  return isDeclared(allocation.kind()) && allocation.label.type.extents.empty();
}

// "texel (3, 16) of image".
Message texelOf(const Allocation& array, std::uint64_t offset) {
  const TexelLayout& layout = *array.label.texels;
  std::size_t number = 0;
  while (number + 1 < layout.levels.size() && offset >= layout.levels[number].end()) ++number;
  const TexelLevel& level = layout.levels[number];
  const std::uint64_t row = (offset - level.offset) / level.pitch;
  std::string place = std::to_string((offset - level.offset) % level.pitch / layout.format.bytes());
  if (layout.geometry != Geometry::Line && layout.geometry != Geometry::Lines) {
    place += fmt::format(", {}", row % level.height);
  }
  if (layout.geometry >= Geometry::Volume) place += fmt::format(", {}", row / level.height);
  return msg("texture.texel", {{"place", place}, {"level", number}, {"name", nameOf(array)}});
}

Message whatIsRead(const Origin& origin) {
  if (origin.shuffled) return msg("undefined.shuffled", {{"lane", origin.offset}});
  if (origin.allocation != nullptr) {
    return msg("undefined.read", {{"element", partOf(*origin.allocation, origin.offset)}});
  }
  return origin.variable != nullptr ? msg("undefined.variable", {{"name", *origin.variable}})
                                    : msg("undefined.some-variable");
}

Message adviceForOrigin(const Origin& origin) {
  if (origin.shuffled) return msg("undefined.advice.shuffled");
  if (origin.allocation != nullptr &&
      origin.allocation->label.type.element.starts_with("fragment<")) {
    return msg("tensor.advice.unset-fragment");
  }
  switch (origin.allocation != nullptr ? origin.allocation->kind() : MemoryKind::Local) {
    case MemoryKind::Local: return msg("undefined.advice.local");
    case MemoryKind::Shared: return msg("undefined.advice.shared");
    default: return msg("undefined.advice.device");
  }
}

}  // namespace

Message nameOf(const Allocation& allocation) {
  const Label& label = allocation.label;
  if (!label.name.empty()) return Message::plain(label.name);
  if (label.texels) return msg("texture.array", {{"line", label.allocatedAt.line}});
  switch (allocation.kind()) {
    case MemoryKind::Shared: return msg("memory.shared-array");
    case MemoryKind::Local: return msg("memory.local-array");
    case MemoryKind::Parameter: return msg("memory.argument");
    default: return msg("memory.buffer", {{"line", label.allocatedAt.line}});
  }
}

const View* viewOf(const Allocation& allocation, std::int64_t offset, std::string_view name) {
  const View* best = nullptr;
  for (const View& view : allocation.label.views) {
    if (view.name.empty()) return nullptr;
    if (view.name == name) return &view;
    const bool nearer =
        best == nullptr || (view.offset > best->offset && std::cmp_less_equal(view.offset, offset));
    if (nearer) best = &view;
  }
  return best;
}

Message describeViews(const Allocation& allocation) {
  if (viewOf(allocation, 0) == nullptr) return {};
  std::vector<Message> names, offsets;
  for (const View& view : allocation.label.views) {
    names.push_back(Message::plain(view.name));
    offsets.push_back(Message::plain(std::to_string(view.offset)));
  }
  return msg("memory.views", {{"count", names.size()},
                              {"names", listOf(names)},
                              {"offsets", listOf(offsets)},
                              {"bytes", allocation.size()}});
}

Message elementOf(const Allocation& allocation, std::int64_t offset, const View* view) {
  if (allocation.label.texels) return texelOf(allocation, offset);
  if (view == nullptr) view = viewOf(allocation, offset);
  if (view != nullptr) {
    const Allocation part(allocation.kind(), Address{}, std::uint64_t{0}, {view->name, view->type});
    return elementOf(part, offset - static_cast<std::int64_t>(view->offset));
  }
  const Label& label = allocation.label;
  if (const auto size = static_cast<std::int64_t>(label.type.elementSize); size != 0) {
    const std::int64_t index = offset / size - (offset % size < 0 ? 1 : 0);
    if (label.name.empty()) {
      return msg("memory.element", {{"index", index}, {"name", nameOf(allocation)}});
    }
    if (!isScalar(allocation)) {
      return Message::plain(label.name + subscripts(index, label.type.extents));
    }
    if (index == 0) return nameOf(allocation);
  }
  return msg("memory.byte", {{"offset", offset}, {"name", nameOf(allocation)}});
}

Message partOf(const Allocation& allocation, std::uint64_t offset) {
  const ptx::DebugType& type = allocation.label.type;
  Message element = elementOf(allocation, offset);
  const bool own = !allocation.label.name.empty() && allocation.label.views.empty();
  if (!own || type.elementSize == 0) return element;
  for (const ptx::DebugType::Field& field : type.fields) {
    const std::uint64_t within = offset % type.elementSize - field.offset;
    if (within >= field.size) continue;
    const std::string indices =
        field.extents.empty() ? "" : subscripts(within / field.elementSize, field.extents);
    return msg("memory.field", {{"element", element}, {"field", field.name + indices}});
  }
  return element;
}

Message extentOf(const Allocation& allocation, const View* view) {
  const ptx::DebugType& type = view != nullptr ? view->type : allocation.label.type;
  const std::uint64_t size = allocation.size() - (view != nullptr ? view->offset : 0);
  if (type.elementSize == 0 || isScalar(allocation) || size % type.elementSize != 0) {
    return msg("memory.bytes", {{"count", size}});
  }
  // "4 floats" reads well, but not "4 float2s" or "4 size_ts".
  const bool word = !type.element.empty() &&
                    std::isalpha(static_cast<unsigned char>(type.element.back())) != 0 &&
                    type.element.back() != 's' && !type.element.ends_with("_t");
  const std::uint64_t count = size / type.elementSize;
  Message all = word ? msg("memory.values", {{"count", count}, {"type", type.element}})
                     : msg("memory.elements", {{"count", count}});
  if (type.extents.size() != 2 || type.extents[1] == 0) return all;
  return msg("memory.rows", {{"all", all}, {"rows", type.extents[0]}, {"width", type.extents[1]}});
}

Finding undefinedRead(const Origin& origin) {
  Finding finding{.code = Code::UninitializedRead,
                  .message = whatIsRead(origin),
                  .where = origin.site->where,
                  .thread = origin.thread,
                  .advice = adviceForOrigin(origin),
                  .facts = {.sites = {origin.site->id}}};
  if (origin.allocation != nullptr) {
    finding.facts.allocation = bitsOf(origin.allocation->base());
    finding.facts.words = {finding.facts.allocation + origin.offset / 4 * 4};
  }
  return finding;
}

}  // namespace gridstride::device
