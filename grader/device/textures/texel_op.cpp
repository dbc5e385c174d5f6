#include "device/textures/texel_op.h"

namespace gridstride::device {
namespace {

// What an H200 did with each call on each kind of resource. The others gave 0.
bool cardPairs(const TexelOp& op, Geometry has) {
  using enum Geometry;
  const bool flat = has == Plane || has == Planes;
  switch (op.geometry) {
    case Linear: return has == Linear || has == Lines;
    case Volume: return has == Volume;
    case Lines: return has == Lines || (op.onSurface() && has == Line);
    case Cube:
    case Cubes: return isCube(has);
    case Line: return has == Line || (op.onSurface() ? has == Lines : flat);
    case Plane:
    case Planes: break;
  }
  return flat || (op.onSurface() ? has == Volume || isCube(has) : has == Line);
}

// NVIDIA's samples take an array of one row for one of one dimension, and the reverse.
bool isMeantFor(const TexelOp& op, const TexelLayout& layout) {
  using enum Geometry;
  if (op.geometry == layout.geometry) return true;
  if (op.onSurface()) return op.geometry == Planes && isCube(layout.geometry);
  const auto isFlat = [](Geometry geometry) { return geometry == Line || geometry == Plane; };
  return isFlat(op.geometry) && isFlat(layout.geometry) && layout.levels[0].height == 1;
}

}  // namespace

std::string nameOf(const TexelOp& op) {
  constexpr const char* kShapes[] = {"1Dfetch",   "1D",        "2D",      "3D",
                                     "1DLayered", "2DLayered", "Cubemap", "CubemapLayered"};
  constexpr const char* kEndings[] = {"", "Lod", "Grad", "gather", "read", "write"};
  return std::string(op.onSurface() ? "surf" : "tex") + kShapes[static_cast<int>(op.geometry)] +
         kEndings[static_cast<int>(op.kind)];
}

std::optional<TexelFault> faultOf(const TexelOp& op, const TextureObject* object) {
  using enum TexelFault;
  if (object == nullptr) return NoObject;
  if (object->memory == nullptr) return HostMemory;
  if (object->destroyedAt) return Destroyed;
  if (object->memory->freedAt()) return Freed;
  if (object->surface != op.onSurface()) return WrongObject;
  if (!cardPairs(op, object->layout.geometry)) return WrongGeometry;
  if (!op.onSurface() && op.takesFloats != object->givesFloats()) return WrongType;
  if (!isMeantFor(op, object->layout)) return LooseGeometry;
  return {};
}

bool reachesTexels(const TexelOp& op, const TextureObject* object) {
  return object != nullptr && object->memory != nullptr && !object->memory->freedAt() &&
         cardPairs(op, object->layout.geometry) && (!op.onSurface() || object->isOverArray());
}

}  // namespace gridstride::device
