// What compute capabilities 8.0 to 9.0 added for narrow numbers, wide atomics and the caches.
#include <fmt/format.h>

#include "tests/differential/form.h"

namespace gridstride::differential {
namespace {

using Patterns = std::vector<Pattern>;

Patterns narrowPatterns() {
  // Each half of b chooses whether that of a factor or the addend is a tensor map's NaN.
  const std::string outside = "and.b32 t32, b, 0x80018001; xor.b32 t32, t32, 0x7ff77ff7;";
  return {
      {"cvt.<rna|rna.satfinite|rn|rz|rn.relu|rz.relu>.tf32.f32", "u=s"},
      {"cvt.rn.satfinite<|.relu>.<e4m3x2|e5m2x2>.f32", "h=ss"},
      {"cvt.rn.satfinite<|.relu>.<e4m3x2|e5m2x2>.f16x2", "h=s"},
      {"cvt.rn<|.relu>.f16x2.<e4m3x2|e5m2x2>", "t=h"},
      {"cvt.pack.sat.<u16|s16>.s32", "u=ss"},
      {"cvt.pack.sat.<u8|s8|u4|s4|u2|s2>.s32.b32", "u=uuu"},
      {"<add|min|max>.<u16x2|s16x2>", "u=uu"},
      {"<min|max>.relu.<s16x2|s32>", "u=uu"},
      {"fma.rn.oob<|.relu>.<f16|f16x2|bf16|bf16x2>", "t=ttt"},
      {"fma.rn.oob.<f16x2|bf16x2>", "t=ttt", outside + "$ x, t32, a, c;", "first outside"},
      {"fma.rn.oob.<f16x2|bf16x2>", "t=ttt", outside + "$ x, a, t32, c;", "second outside"},
      {"fma.rn.oob.<f16x2|bf16x2>", "t=ttt", outside + "$ x, a, c, t32;", "third outside"},
  };
}

// The cell starts as a, b, b, a. x and y are made of what it ends as, and of the old value.
Patterns vectorAtomicPatterns() {
  const auto onCell = [](std::string_view statement) {
    return fmt::format(
        "{{ .reg .b32 w<4>; .reg .b16 h<8>; mov.b32 {{h0, h1}}, b; mov.b32 {{h2, h3}}, a;"
        "mov.b32 w0, a; mov.b32 w1, a; st.global.v4.b32 [global], {{a, b, b, a}}; {}"
        "ld.global.v2.b64 {{x, t64}}, [global]; mov.b64 u64, {{w0, w1}}; add.u64 y, t64, u64; }}",
        statement);
  };
  const std::string halves = ".<add|min|max>.noftz";
  const std::string words = "mov.b32 w0, {h4, h5}; mov.b32 w1, {h6, h7};";
  return {
      {"atom.global.add.v2.f32", "ll=tt", onCell("$ {w0, w1}, [global], {b, a};")},
      {"atom.global.add.v4.f32", "ll=tt", onCell("$ {w2, w0, w3, w1}, [global], {b, a, b, a};")},
      {"red.global.add.v2.f32", "ll=tt", onCell("$ [global], {b, a};")},
      {"red.global.add.v4.f32", "ll=tt", onCell("$ [global], {b, a, b, a};")},
      {"atom.global" + halves + ".v2.<f16x2|bf16x2>", "ll=tt",
       onCell("$ {w0, w1}, [global], {b, a};")},
      {"red.global" + halves + ".v4.<f16x2|bf16x2>", "ll=tt", onCell("$ [global], {b, a, b, a};")},
      {"red.global" + halves + ".v2.<f16|bf16>", "ll=uu", onCell("$ [global], {h0, h1};")},
      {"atom.global" + halves + ".v4.<f16|bf16>", "ll=uu",
       onCell("$ {h4, h5, h6, h7}, [global], {h0, h1, h2, h3};" + words)},
      {"red.global" + halves + ".v8.<f16|bf16>", "ll=uu",
       onCell("$ [global], {h0, h1, h2, h3, h3, h2, h1, h0};")},
  };
}

// The cell starts as p, which is a and b. q is b and a, and so the same in some cases.
Patterns quadPatterns(const std::string& space) {
  const auto onCell = [&](std::string_view statement) {
    return fmt::format(
        "{{ .reg .b128 p, q, r; mov.b128 p, {{a, b}}; mov.b128 q, {{b, a}}; not.b64 t64, a;"
        "mov.b128 r, {{t64, b}}; st.{0}.v2.b64 [{0}], {{a, b}}; {1} mov.b128 {{t64, y}}, p;"
        "ld.{0}.v2.b64 {{x, u64}}, [{0}]; mad.lo.u64 x, u64, 3, x; mad.lo.u64 y, t64, 3, y; }}",
        space, fmt::format(fmt::runtime(statement), space));
  };
  return {
      {"ld<|.relaxed.gpu>." + space + ".b128", "ll=ll", onCell("mov.b128 p, r; $ p, [{}];")},
      {"st<|.relaxed.gpu>." + space + ".b128", "ll=ll", onCell("$ [{}], r;")},
      {"atom." + space + ".exch.b128", "ll=ll", onCell("$ p, [{}], r;")},
      {"atom." + space + ".cas.b128", "ll=ll", onCell("$ p, [{}], q, r;")},
  };
}

Patterns hintedPatterns() {
  const std::string policy = "createpolicy.fractional.L2::evict_last.b64 u64, 0.5;";
  const std::string stored = "st.global.b32 [global], a;", loaded = "ld.global.b32 x, [global];";
  return {
      {"ld.global.<L1::evict_first|L1::no_allocate|L2::128B|cg|cs|lu|cv>.b32", "u=u",
       stored + "$ x, [global];"},
      {"ld.global.L2::cache_hint.b32", "u=u", policy + stored + "$ x, [global], u64;"},
      {"st.global.L2::cache_hint.b32", "u=u", policy + "$ [global], a, u64;" + loaded},
      {"atom.global.add.L2::cache_hint.u32", "uu=uu",
       policy + stored + "$ y, [global], b, u64;" + loaded},
      {"prefetch.global.L2<|::evict_last>", "u=u", stored + "$ [global];" + loaded},
      {"applypriority.global.L2::evict_normal", "u=u",
       stored + "and.b64 t64, global, -128; $ [t64], 128;" + loaded},
  };
}

}  // namespace

std::vector<Pattern> hopperPatterns() {
  Patterns all{
      {"elect.sync", "up=u", "$ x|y, -1;"},
      {"elect.sync", "up=up",
       "mov.b32 x, 77; mov.pred y, 0; vote.sync.ballot.b32 t32, b, -1; @!b bra skip; $ x|y, t32; "
       "skip:",
       "some lanes"},
  };
  for (const std::string& name : expandChoices("%<dynamic|total|aggr>_smem_size")) {
    all.push_back({"mov.u32", "u=u", "st.shared.b32 [shared], a; $ x, " + name + ";", name});
  }
  for (const Patterns& family : {narrowPatterns(), vectorAtomicPatterns(), quadPatterns("global"),
                                 quadPatterns("shared"), hintedPatterns()}) {
    all.insert(all.end(), family.begin(), family.end());
  }
  for (Pattern& pattern : all) pattern.hopper = true;
  return all;
}

}  // namespace gridstride::differential
