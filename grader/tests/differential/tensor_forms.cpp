#include "tests/differential/tensor_forms.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <utility>

namespace gridstride::differential {
namespace {

using ops::Element;
using ops::Matrix;

// Fills 32 KiB at `tile`, which is aligned to 1024, with words like the thread's first operand:
// they differ from it in the bits of `noise`. Each warp's `corner` is 4 KiB further on.
constexpr std::string_view kFilledTile = R"(
.shared .align 16 .b8 room[33792];
.reg .b32 tile, corner, lane;
mov.u32 tile, room;
add.u32 tile, tile, 1023;
and.b32 tile, tile, -1024;
mov.u32 lane, %laneid;
sub.u32 corner, u32, lane;
mad.lo.u32 corner, corner, 128, tile;
shl.b32 u32, u32, 2;
fill:
mul.lo.u32 t32, u32, 0x9e3779b1;
mul.hi.u32 t32, t32, t32;
and.b32 t32, t32, {noise};
xor.b32 t32, t32, i0;
add.u32 u32, u32, tile;
st.shared.b32 [u32], t32;
sub.u32 u32, u32, tile;
add.u32 u32, u32, 512;
setp.lt.u32 tp, u32, 32768;
@tp bra fill;
fence.proxy.async;
bar.sync 0;
cvt.u64.u32 u64, corner;
cvta.shared.u64 u64, u64;
)";

// Folds the 128 bytes that the lane has of its warp's 4 KiB into o0.
constexpr std::string_view kFoldedTile = R"(
bar.sync 0;
mad.lo.u32 u32, lane, 128, corner;
mov.b32 o0, 0;
fold:
ld.shared.b32 t32, [u32];
mad.lo.u32 o0, o0, 1000003, t32;
add.u32 u32, u32, 4;
and.b32 t32, u32, 127;
setp.ne.u32 tp, t32, 0;
@tp bra fold;
)";

// What a spelling says of its matrices.
struct SpeltMatrices {
  explicit SpeltMatrices(const std::string& spelling) {
    for (std::size_t at = 0; at < spelling.size();) {
      const std::string word = spelling.substr(at, spelling.find('.', at) - at);
      if (const auto element = ops::parseElement(word)) elements.push_back(*element);
      if (m == 0) std::sscanf(word.c_str(), "m%un%uk%u", &m, &n, &k);
      at += word.size() + 1;
    }
  }

  unsigned m = 0, n = 0, k = 0;
  std::vector<Element> elements;
};

// How many registers a warp needs for that many elements.
unsigned registersFor(Element element, unsigned elements) {
  return elements * widthOf(element) / std::max(32U, widthOf(element)) / 32;
}

class TensorForm {
 public:
  TensorForm(std::string name, unsigned blocks) {
    form.name = std::move(name);
    form.matrices = {.blocks = blocks};
  }

  // These add registers, and return them as a vector.
  std::string inputs(Element element, Matrix matrix, unsigned count) {
    form.matrices->inputs.insert(form.matrices->inputs.end(), count, {element, matrix});
    return add(form.inputs, 'i', element, count);
  }
  std::string outputs(Element element, unsigned count) {
    return add(form.outputs, 'o', element, count);
  }
  void fillTile(Element element, std::uint32_t noise) {
    inputs(element, Matrix::B, 1);
    form.body = fmt::format(kFilledTile, fmt::arg("noise", noise));
  }

  Form form;

 private:
  static std::string add(std::vector<ptx::Type>& types, char letter, Element element,
                         unsigned count) {
    std::vector<std::string> names;
    for (; count != 0; --count) {
      names.push_back(letter + std::to_string(types.size()));
      types.push_back(element == Element::F64 ? ptx::Type::B64 : ptx::Type::B32);
    }
    return fmt::format("{{{}}}", fmt::join(names, ", "));
  }
};

Form productForm(const std::string& spelling) {
  auto [m, n, k, types] = SpeltMatrices(spelling);
  const bool repeats = types.size() == 2;
  if (repeats) types.insert(types.begin() + 1, 2, Element::F16);
  const unsigned copies = k == 4 && types[1] == Element::F16 ? 4 : 1;
  TensorForm made(spelling, MatrixOperands::kMixes);
  const std::string d = made.outputs(types[0], registersFor(types[0], copies * m * n));
  const std::string a =
      made.inputs(types[1], Matrix::A, repeats ? 8 : registersFor(types[1], copies * m * k));
  const std::string b =
      made.inputs(types[2], Matrix::B, repeats ? 8 : registersFor(types[2], copies * n * k));
  const std::string c = made.inputs(types[3], Matrix::C, registersFor(types[3], copies * m * n));
  made.form.body = fmt::format("{} {}, {}, {}, {};", spelling, d, a, b, c);
  return made.form;
}

// Its rows are 96 bytes apart, or 128 if they are longer, or else as close as they can be.
Form fragmentForm(const std::string& spelling, bool strided) {
  const auto [m, n, k, types] = SpeltMatrices(spelling);
  const char matrix = spelling.at(spelling.find(".sync") - 1);
  const unsigned width = widthOf(types[0]);
  const unsigned elements = matrix == 'a' ? m * k : matrix == 'b' ? n * k : m * n;
  const unsigned count =
      matrix < 'c' && types[0] == Element::F16 ? 8 : registersFor(types[0], elements);
  const std::string stride =
      strided ? fmt::format(", {}", (std::max(m, n) * width > 768 ? 1024 : 768) / width) : "";
  const char* address = spelling.find("shared") != std::string::npos ? "[corner]" : "[u64]";
  TensorForm made(spelling + (strided ? "" : " with no stride"), 1);
  made.fillTile(Element::U8, ~0U);
  if (matrix == 'd') {
    made.outputs(Element::S32, 1);
    made.form.body += fmt::format("{} {}, {}{};{}", spelling, address,
                                  made.inputs(types[0], Matrix::A, count), stride, kFoldedTile);
  } else {
    made.form.body +=
        fmt::format("{} {}, {}{};", spelling, made.outputs(types[0], count), address, stride);
  }
  return made.form;
}

// Its rows are scattered.
Form blockForm(const std::string& spelling) {
  const unsigned count = spelling.at(spelling.find(".x") + 2) - '0';
  const bool shared = spelling.find("shared") != std::string::npos;
  const char* address = shared ? "[u32+32]" : "[u64+32]";
  TensorForm made(spelling, 1);
  made.fillTile(Element::U8, ~0U);
  std::string& body = made.form.body;
  body += "mul.lo.u32 t32, lane, 11;\nand.b32 t32, t32, 31;\nmad.lo.u32 u32, t32, 48, corner;\n";
  body += "mad.wide.u32 u64, t32, 48, u64;\n";
  if (spelling.starts_with("ld")) {
    body += fmt::format("{} {}, {};", spelling, made.outputs(Element::F16, count), address);
  } else {
    made.outputs(Element::S32, 1);
    body += fmt::format("{} {}, {};{}", spelling, address,
                        made.inputs(Element::F16, Matrix::A, count), kFoldedTile);
  }
  return made.form;
}

struct TileDescriptor {
  std::uint64_t start = 0, leading = 128, stride = 256, swizzle = 0, baseOffset = 0;
};

// `operands` follows the sums, with A for registers and T for the tile's descriptor.
Form warpgroupForm(const std::string& form, const std::string& operands, unsigned blocks,
                   const TileDescriptor& tile = {}) {
  const auto [m, n, k, types] = SpeltMatrices(form);
  const std::uint64_t bits = tile.start >> 4 | tile.leading >> 4 << 16 | tile.stride >> 4 << 32 |
                             tile.baseOffset << 49 | tile.swizzle << 62;
  TensorForm made(fmt::format("wgmma.{} {} at {:x}", form, operands, bits), blocks);
  const unsigned width = widthOf(types[2]);
  made.fillTile(types[2], isInteger(types[2]) ? ~0U
                          : width == 8        ? 0x8181'8181
                          : width == 16       ? 0x807f'807f
                                              : 0x807f'ffff);
  std::string& body = made.form.body;
  const unsigned count = registersFor(types[0], 16 * n);
  made.inputs(types[0], Matrix::C, count);
  for (unsigned i = 0; i < count; ++i) body += fmt::format("mov.b32 o{}, i{};\n", i, i + 1);
  body +=
      fmt::format("shr.u32 t32, tile, 4;\ncvt.u64.u32 t64, t32;\nadd.u64 t64, t64, {:#x};\n", bits);
  body += fmt::format("wgmma.fence.sync.aligned;\nwgmma.mma_async.sync.aligned.{} {}, ", form,
                      made.outputs(types[0], count));
  for (const char letter : operands) {
    body += letter == 'A'   ? made.inputs(types[1], Matrix::A, 4)
            : letter == 'T' ? "t64"
                            : std::string(1, letter);
  }
  body += ";\nwgmma.commit_group.sync.aligned;\nwgmma.wait_group.sync.aligned 0;";
  return made.form;
}

constexpr std::string_view kProductSpellings[] = {
    "mma.sync.aligned.m16n8k<8|16>.row.col.<f32.f16.f16.f32|f16.f16.f16.f16|f32.bf16.bf16.f32>",
    "mma.sync.aligned.m16n8k<4|8>.row.col.f32.tf32.tf32.f32",
    "mma.sync.aligned.m16n8k<16|32>.row.col.f32.<e4m3|e5m2>.<e4m3|e5m2>.f32",
    "mma.sync.aligned.m16n8k<16|32>.row.col.f16.<e4m3.e4m3|e5m2.e4m3>.f16",
    "mma.sync.aligned.<m8n8k16|m16n8k16|m16n8k32>.row.col<|.satfinite>.s32.<s8.s8|u8.s8|u8.u8>.s32",
    "mma.sync.aligned.<m8n8k32|m16n8k32|m16n8k64>.row.col<|.satfinite>.s32.<s4.s4|s4.u4>.s32",
    "mma.sync.aligned.<m8n8k128|m16n8k128|m16n8k256>.row.col.s32.b1.b1.s32.<and|xor>.popc",
    "mma.sync.aligned.<m8n8k4|m16n8k4|m16n8k8|m16n8k16>.row.col.f64.f64.f64.f64",
    "mma.sync.aligned.m8n8k4.<row|col>.<row|col>.<f32.f16.f16.f32|f32.f16.f16.f16|f16.f16.f16.f16>",
    "wmma.mma.sync.aligned.row.col.<m16n16k16|m32n8k16|m8n32k16>.<f16|f32>.<f16|f32>",
    "wmma.mma.sync.aligned.<row.row|col.row|col.col>.m16n16k16.f32.f32",
    "wmma.mma.sync.aligned.row.col.<m16n16k16|m32n8k16|m8n32k16>.f32.bf16.bf16.f32",
    ("wmma.mma.sync.aligned.row.col.<m16n16k16|m32n8k16|m8n32k16>.s32."
     "<s8.s8|u8.u8>.s32<|.satfinite>"),
    "wmma.mma.sync.aligned.<row.col|col.row>.m16n16k8.f32.tf32.tf32.f32",
    "wmma.mma.sync.aligned.row.col.m8n8k4<|.rz|.rm|.rp>.f64.f64.f64.f64",
    "wmma.mma.sync.aligned.row.col.m8n8k32.s32.<s4.s4|u4.u4>.s32<|.satfinite>",
    "wmma.mma.<and|xor>.popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32",
};

constexpr std::string_view kFragmentSpellings[] = {
    "wmma.load.<a|b>.sync.aligned.<row|col>.<m16n16k16|m32n8k16|m8n32k16><|.shared>.<f16|bf16|s8>",
    "wmma.load.<a|b>.sync.aligned.<row|col>.<m16n16k8.tf32|m8n8k4.f64>",
    "wmma.load.<a.sync.aligned.row|b.sync.aligned.col>.m8n8k32<|.shared>.s4",
    "wmma.load.<a.sync.aligned.row|b.sync.aligned.col>.m8n8k128<|.shared>.b1",
    ("wmma.<load.c|store.d>.sync.aligned.<row|col>."
     "<m16n16k16|m32n8k16|m8n32k16>.<f16|f32|shared.s32>"),
    ("wmma.<load.c|store.d>.sync.aligned.<row|col>."
     "<m16n16k8.f32|m8n8k4.f64|m8n8k32.s32|m8n8k128.s32>"),
};

void addWarpgroupForms(std::vector<Form>& forms) {
  const auto add = [&](std::string_view spellings, std::string_view operands, unsigned blocks,
                       const TileDescriptor& tile = {}) {
    for (const std::string& spelling : expandChoices(spellings)) {
      for (const std::string& choice : expandChoices(operands)) {
        forms.push_back(warpgroupForm(spelling, choice, blocks, tile));
      }
    }
  };
  constexpr unsigned kAll = MatrixOperands::kMixes;
  add("m64n8k16.<f32.f16.f16|f16.f16.f16|f32.bf16.bf16>", "A, T, 1, <1, 1|-1, 1>, 0", kAll);
  add("m64n8k16.f32.f16.f16", "<A, T, 0, 1, -1, 0|T, T, 1, -1, -1, 0, 0>", kAll);
  add("m64n8<k8.f32.tf32.tf32|k32.f32.e4m3.e4m3|k32.f32.e5m2.e4m3|k32.f16.e4m3.e5m2>",
      "A, T, 1, <1, 1|1, -1>", kAll);
  add("m64n8k32<|.satfinite>.s32.<s8.s8|u8.s8>", "A, T, 1", kAll);
  add("m64n8k256.s32.b1.b1.and.popc", "<A|T>, T, 1", 1);
  add("m64n<24|256>k16.<f32|f16>.f16.f16", "T, T, 1, 1, 1, 0, 0", 1, {0, 16, 1024, 1});
  for (std::uint64_t swizzle = 0; swizzle < 4; ++swizzle) {
    for (const TileDescriptor& tile : {TileDescriptor{0, 3072, 1024, swizzle},
                                       {32, 3072, 1024, swizzle},
                                       {384, 3072, 1024, swizzle, 3},
                                       {128, 2064, 1168, swizzle}}) {
      add("m64n80k16.f32.bf16.bf16", "T, T, 0, 1, 1, <0, 1|1, 0>", 1, tile);
    }
    const TileDescriptor tile{64, 3072, 1024, swizzle};
    add("m64n16<k8.f32.tf32.tf32|k32.f32.e4m3.e4m3>", "T, T, 0, 1, 1", 1, tile);
    add("m64n16k32.s32.s8.s8", "T, T, 0", 1, tile);
  }
}

}  // namespace

std::vector<Form> tensorForms() {
  std::vector<Form> forms;
  for (const std::string_view spellings : kProductSpellings) {
    for (const std::string& one : expandChoices(spellings)) forms.push_back(productForm(one));
  }
  for (const std::string_view spellings : kFragmentSpellings) {
    for (const std::string& one : expandChoices(spellings))
      forms.push_back(fragmentForm(one, true));
  }
  for (const std::string& one :
       expandChoices("wmma.<load.a|load.b|store.d>.sync.aligned.<row|col>.m32n8k16.f16")) {
    forms.push_back(fragmentForm(one, false));
  }
  for (const std::string& one :
       expandChoices("<ld|st>matrix.sync.aligned.m8n8.<x1|x2|x4><|.trans><|.shared>.b16")) {
    forms.push_back(blockForm(one));
  }
  TensorForm turned("movmatrix.sync.aligned.m8n8.trans.b16", 1);
  turned.inputs(Element::F16, Matrix::A, 1);
  turned.outputs(Element::F16, 1);
  turned.form.body = turned.form.name + " o0, i0;";
  forms.push_back(turned.form);
  addWarpgroupForms(forms);
  return forms;
}

}  // namespace gridstride::differential
