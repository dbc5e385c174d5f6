#include "tests/differential/kernel.h"

#include <fmt/format.h>

#include <algorithm>

namespace gridstride::differential {
namespace {

using ptx::Type;

constexpr std::string_view kPrologue = R"(
// {form}
.visible .entry {name}(.param .u64 operands, .param .u64 results, .param .u64 scratch) {{
.reg .b64 in, out, global, shared, local, t64, u64;
.reg .b32 thread, t32, u32;
.reg .b16 t16, u16;
.reg .pred tp;
mov.u32 t32, %ctaid.x;
mov.u32 u32, %tid.x;
mad.lo.u32 thread, t32, {block}, u32;
ld.param.u64 in, [operands];
mad.wide.u32 in, thread, 8, in;
ld.param.u64 out, [results];
mad.wide.u32 out, thread, 8, out;
)";

// By the name that a body uses for it.
constexpr std::pair<std::string_view, std::string_view> kScratch[] = {
    {"[global", "ld.param.u64 global, [scratch];\nmad.wide.u32 global, thread, {each}, global;\n"},
    {"[shared",
     ".shared .align 128 .b8 tile[{all}];\nmov.u64 shared, tile;\nmad.wide.u32 shared, u32, "
     "{each}, shared;\n"},
    {"[local", ".local .align 16 .b8 frame[{each}];\nmov.u64 local, frame;\n"},
};

// There are no 8-bit registers in what nvcc writes.
unsigned registerBits(Type type) { return std::max(8 * ptx::sizeOf(type), 16U); }

std::string declaration(const std::string& name, Type type) {
  if (type == Type::Pred) return fmt::format(".reg .pred {};\n", name);
  return fmt::format(".reg .b{} {};\n", registerBits(type), name);
}

std::string loading(const std::string& name, Type type, std::size_t offset) {
  if (type != Type::Pred)
    return fmt::format("ld.global.b{} {}, [in+{}];\n", registerBits(type), name, offset);
  return fmt::format("ld.global.b32 t32, [in+{}];\nsetp.ne.u32 {}, t32, 0;\n", offset, name);
}

std::string storing(const std::string& name, Type type, std::size_t offset) {
  const std::string widening = type == Type::Pred
                                   ? fmt::format("selp.u64 t64, 1, 0, {};", name)
                                   : fmt::format("cvt.u64.u{} t64, {};", registerBits(type), name);
  return fmt::format("\n{}\nst.global.b64 [out+{}], t64;", widening, offset);
}

std::string kernelText(const Form& form, const std::string& name) {
  const std::size_t stride = sizeof(std::uint64_t) * threadCount(form);
  std::string text = fmt::format(kPrologue, fmt::arg("form", form.name), fmt::arg("name", name),
                                 fmt::arg("block", blockSizeOf(form)));
  for (const auto& [use, setUp] : kScratch) {
    if (form.body.find(use) == std::string::npos) continue;
    text += fmt::format(fmt::runtime(setUp), fmt::arg("each", kScratchPerThread),
                        fmt::arg("all", kScratchPerThread * kBlockSize));
  }
  for (std::size_t k = 0; k < form.inputs.size(); ++k) {
    text += declaration(inputName(form, k), form.inputs[k]) +
            loading(inputName(form, k), form.inputs[k], k * stride);
  }
  for (std::size_t k = 0; k < form.outputs.size(); ++k)
    text += declaration(outputName(form, k), form.outputs[k]);
  text += form.body;
  for (std::size_t k = 0; k < form.outputs.size(); ++k)
    text += storing(outputName(form, k), form.outputs[k], k * stride);
  return text + "\nret;\n}\n";
}

}  // namespace

unsigned threadCount(const Form& form) {
  if (form.matrices) return form.matrices->blocks * blockSizeOf(form);
  if (!form.tolerance) return 2048;
  return form.inputs.size() == 1 ? 256 : 1280;
}

std::string inputName(const Form& form, std::size_t index) {
  return form.matrices ? fmt::format("i{}", index) : std::string(1, "abcd"[index]);
}

std::string outputName(const Form& form, std::size_t index) {
  return form.matrices ? fmt::format("o{}", index) : std::string(1, "xy"[index]);
}

std::string kernelName(std::size_t index) { return fmt::format("form{}", index); }

std::vector<std::vector<std::byte>> asArguments(std::span<const std::uint64_t> addresses) {
  std::vector<std::vector<std::byte>> arguments;
  for (const std::uint64_t& address : addresses) {
    const auto bytes = std::as_bytes(std::span(&address, 1));
    arguments.emplace_back(bytes.begin(), bytes.end());
  }
  return arguments;
}

std::string moduleText(std::span<const Form> forms, int architecture) {
  std::string text = fmt::format(".version 8.3\n.target sm_{}\n.address_size 64\n", architecture);
  if (forms.front().matrices) text = ".version 8.7\n.target sm_90a\n.address_size 64\n";
  for (std::size_t i = 0; i < forms.size(); ++i) text += kernelText(forms[i], kernelName(i));
  return text;
}

}  // namespace gridstride::differential
