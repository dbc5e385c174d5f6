#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "device/memory/texels.h"

namespace gridstride::device {

// An instruction that reaches a texture or a surface.
struct TexelOp {
  enum class Kind : std::uint8_t { Sample, Level, Gradient, Gather, Load, Store };
  enum class Boundary : std::uint8_t { Trap, Clamp, Zero };

  // Its inputs, plane by plane. Those that it lacks are 0. A store's values come last.
  enum Input : std::uint8_t { kHandle, kHandleHigh, kLayer, kX, kY, kZ, kLod, kDx, kDy = kDx + 3 };
  static constexpr unsigned kInputs = kDy + 3, kValues = kLod;

  Kind kind = Kind::Sample;
  Geometry geometry = Geometry::Plane;
  bool takesFloats = false;  // as a texture's results
  unsigned channel = 0;      // to gather
  Boundary boundary = Boundary::Trap;
  unsigned pieces = 4, pieceBytes = 4;  // a plane for each

  bool onSurface() const { return kind >= Kind::Load; }
  unsigned bytes() const { return pieces * pieceBytes; }
};

// The function that it comes from: "tex2DLod", "surf3Dwrite".
std::string nameOf(const TexelOp& op);

// In rising order of what they take from the access.
enum class TexelFault : std::uint8_t {
  // A card carries these out.
  LooseGeometry,  // such as tex2D of an array with layers
  WrongType,
  WrongObject,  // a surface for a texture, or the reverse
  Destroyed,
  // These read 0, and write nothing.
  WrongGeometry,
  NoObject,
  Freed,
  PastTexture,  // by tex1Dfetch
  PastMemory,
  // These end the launch.
  HostMemory,
  PastSurface,
  Misaligned,
};

// What is wrong with the instruction on that object, whatever its coordinates.
std::optional<TexelFault> faultOf(const TexelOp& op, const TextureObject* object);

// Whether a card reaches the object's texels with it.
bool reachesTexels(const TexelOp& op, const TextureObject* object);

// One thread's mistake.
struct BadTexel {
  TexelFault fault;
  const Site& site;
  ThreadId thread;
  const TexelOp& op;
  std::uint64_t handle;
  const TextureObject* object;  // null if the handle is none
  std::int32_t x, y, z;         // where they are integers; z is also the layer
};

}  // namespace gridstride::device
