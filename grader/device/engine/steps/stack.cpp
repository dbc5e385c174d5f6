// alloca, and the instructions that give its memory back before the function returns.
#include <algorithm>

#include "device/engine/execution.h"
#include "device/engine/steps/families.h"
#include "device/memory/storage.h"

namespace gridstride::device {
namespace {

// The driver makes room for frames by itself, but for what alloca takes only up to the limit.
bool overflowsStack(const Cursor& cursor, int lane, std::uint64_t bytes) {
  const std::uint64_t limit = std::max(cursor.execution.launch.stackBytes, cursor.frame.localBytes);
  if (bytes > limit) return true;
  for (const Frame* frame = &cursor.frame; frame != nullptr; frame = frame->caller) {
    for (const StackBlock& block : frame->stackBlocks) {
      if ((block.lanes & laneBit(lane)) != 0) bytes += block.memory->size();
    }
  }
  return bytes > limit;
}

// One that the frame has had before, if there is one of that size.
Allocation& unusedBlock(Cursor& cursor, std::uint64_t bytes) {
  Frame& frame = cursor.frame;
  for (std::size_t k = frame.routine.locals.size(); k < frame.locals.size(); ++k) {
    Allocation* memory = frame.locals[k].get();
    if (memory->size() != bytes ||
        std::ranges::count(frame.stackBlocks, memory, &StackBlock::memory) != 0) {
      continue;
    }
    Storage(*memory).renew();
    return *memory;
  }
  cursor.execution.steps += bytes * kWarpSize / 4;
  return cursor.execution.program.addLocal(frame, {.size = bytes});
}

std::uint64_t valueIn(const Cursor& cursor, Planes planes, int lane) {
  return planes.count > 1 ? cursor.registers.wide(planes.first, lane)
                          : cursor.registers[planes.first].lane[lane];
}

void decodeAlloca(Decoder& decoder, const ptx::Instruction& instruction) {
  const ptx::Type type = typeOf(instruction);
  const Planes size{decoder.input(instruction.operands.at(1), type), planesFor(type)};
  const Reg to = decoder.output(instruction.operands.at(0), ptx::Type::U64).first;
  decoder.emitStep(Effect::Other, [size, to](Cursor& cursor, LaneMask active) {
    cursor.require(cursor.step(), size, active, Use::Address);
    while (active != 0) {
      const std::uint64_t bytes = valueIn(cursor, size, std::countr_zero(active));
      LaneMask lanes = 0;
      forEachLane(active, [&](int lane) {
        if (valueIn(cursor, size, lane) != bytes) return;
        if (overflowsStack(cursor, lane, bytes))
          cursor.crash(cursor.step(), lane, Fault::AllocaOverflow);
        lanes |= laneBit(lane);
      });
      Allocation& memory = unusedBlock(cursor, bytes);
      cursor.frame.stackBlocks.push_back({&memory, lanes});
      forEachLane(lanes,
                  [&](int lane) { cursor.registers.assign(to, lane, bitsOf(memory.base()), 2); });
      active &= ~lanes;
    }
  });
}

// A thread's stack pointer is the number of blocks that it holds.
void decodeStackSave(Decoder& decoder, const ptx::Instruction& instruction) {
  const Planes to = decoder.output(instruction.operands.at(0), typeOf(instruction));
  decoder.emitStep(Effect::Other, [to](Cursor& cursor, LaneMask active) {
    forEachLane(active, [&](int lane) {
      const auto isOwn = [&](const StackBlock& block) {
        return (block.lanes & laneBit(lane)) != 0;
      };
      cursor.registers.assign(to.first, lane,
                              std::ranges::count_if(cursor.frame.stackBlocks, isOwn),
                              std::min(to.count, 2U));
    });
  });
}

void decodeStackRestore(Decoder& decoder, const ptx::Instruction& instruction) {
  const Reg saved = decoder.input(instruction.operands.at(0), typeOf(instruction));
  decoder.emitStep(Effect::Other, [saved](Cursor& cursor, LaneMask active) {
    forEachLane(active, [&](int lane) {
      std::uint32_t held = 0;
      for (StackBlock& block : cursor.frame.stackBlocks) {
        if ((block.lanes & laneBit(lane)) != 0 && ++held > cursor.registers[saved].lane[lane])
          block.lanes &= ~laneBit(lane);
      }
    });
    std::erase_if(cursor.frame.stackBlocks,
                  [](const StackBlock& block) { return block.lanes == 0; });
  });
}

const Family kStack = {
    {"alloca", decodeAlloca}, {"stacksave", decodeStackSave}, {"stackrestore", decodeStackRestore}};

}  // namespace
}  // namespace gridstride::device
