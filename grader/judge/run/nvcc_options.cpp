#include "judge/run/nvcc_options.h"

#include <fnmatch.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "toolchain/scan.h"

namespace gridstride::run {
namespace {

using toolchain::after;
using toolchain::before;
using Words = std::vector<std::string>;

enum class Effect {
  None,  // on what the program means; the grader chooses optimisation and outputs
  ForNvcc,
  ForHost,
  Options,  // its value holds more of them
  Architecture,
  IncludeDir,
  PreInclude,
  Library,
  LibraryDir,
  Relocatable,
  AllCuda,
  Arguments,
  Silence,
};

// Names and values are lists of shell patterns. Only the short name is passed on, and it is first.
struct Option {
  Effect effect;
  std::string_view names;
  std::string_view values;  // empty if it takes none
};

using enum Effect;

constexpr Option kOptions[] = {
    {ForNvcc, "-D --define-macro", "*"},
    {ForNvcc, "-U --undefine-macro", "*"},
    {ForNvcc, "-std --std", "c++[0-9][0-9]"},
    {ForNvcc, "-rdc --relocatable-device-code", "true false"},
    {ForNvcc, "-fmad --fmad", "true false"},
    {ForNvcc, "-ftz --ftz", "true false"},
    {ForNvcc, "-prec-div --prec-div", "true false"},
    {ForNvcc, "-prec-sqrt --prec-sqrt", "true false"},
    {ForNvcc, "-maxrregcount --maxrregcount", "[0-9] [0-9][0-9] [0-9][0-9][0-9]"},
    {ForNvcc, "-ftemplate-depth --ftemplate-depth", "[0-9]*"},
    {ForNvcc, "-use_fast_math --use_fast_math"},
    {ForNvcc, "-expt-relaxed-constexpr --expt-relaxed-constexpr"},
    {ForNvcc, "-restrict --restrict"},
    {ForNvcc, "-default-stream --default-stream", "legacy null per-thread"},
    {ForHost, "-fopenmp -pthread -ffast-math -ffp-contract=* -fwrapv -fpermissive -f*signed-char"},
    {ForHost, "-fno-exceptions -fno-rtti -f*strict-aliasing -march=* -mavx* -msse* -mfma"},
    {Options, "-Xcompiler --compiler-options -Xlinker --linker-options -Xptxas --ptxas-options",
     "*"},
    {Architecture, "-arch --gpu-architecture", "sm_[1-9]* compute_[1-9]* native all all-major"},
    {Architecture, "-gencode --generate-code", "*arch=compute_[1-9]*"},
    {IncludeDir, "-I --include-path -isystem --system-include", "*"},
    {PreInclude, "-include --pre-include", "*"},
    {Library, "-l --library", "*"},
    {LibraryDir, "-L --library-path", "*"},
    {Relocatable, "-dc --device-c"},
    {AllCuda, "-x --x", "cu"},
    {Arguments, "-run-args --run-args", "*"},
    {Silence, "-*diag-suppress", "*"},
    {Silence, "-w --disable-warnings -*Wno-[a-z]*"},
    {None, "-code --gpu-code", "*_[1-9][0-9] *_[1-9][0-9][!0-9]*"},
    {None, "-ccbin --compiler-bindir", "g++ gcc c++ /usr/bin/g++ /usr/bin/gcc"},
    {None, "-m --machine", "64"},
    {None, "-O --optimize --opt-level -t --threads", "[0-9] [0-9][0-9]"},
    {None, "-o --output-file -odir --output-directory -*cudart -*cudadevrt -*keep-dir -*dopt", "*"},
    {None, "-*Werror -*diag-warn -*diag-error -dlcm --def-load-cache", "*"},
    {None, "-g -g[0-3] --debug -G --device-debug -lineinfo --generate-line-info -Os -Og -*m64"},
    {None, "-*W[a-z][a-z]* -pedantic -v --verbose -*warn-*"},
    {None, "-res-usage --resource-usage -*keep -*save-temps -src-in-ptx --source-in-ptx"},
    {None, "-*run -*link -dlink --device-link -*dlto -*extended-lambda -*expt-extended-lambda"},
    {None, "-*allow-unsupported-compiler -*forward-unknown-*"},
    {None, "-fPIC -fpic -fexceptions -funroll-loops -fno-omit-frame-pointer -mtune=* -rdynamic"},
};

// Options of nvcc's own, which it does not read as -l and a name.
constexpr std::string_view kNotLibraries = "-lib -lto -ltoir -ldir -ldir=*";

Words split(std::string_view text, std::string_view separators) {
  Words parts;
  for (std::size_t end = 0; !text.empty(); text.remove_prefix(std::min(text.size(), end + 1))) {
    end = std::min(text.size(), text.find_first_of(separators));
    if (end > 0) parts.emplace_back(text.substr(0, end));
  }
  return parts;
}

// A pattern that starts with -* stands for one dash or two.
bool matches(std::string_view patterns, const std::string& word) {
  return std::ranges::any_of(split(patterns, " "), [&](const std::string& pattern) {
    const auto fits = [&](const std::string& it) {
      return fnmatch(it.c_str(), word.c_str(), 0) == 0;
    };
    if (!pattern.starts_with("-*")) return fits(pattern);
    return fits("-" + pattern.substr(2)) || fits("--" + pattern.substr(2));
  });
}

const Option* optionNamed(const std::string& name, bool withValue) {
  const auto* found = std::ranges::find_if(kOptions, [&](const Option& option) {
    return option.values.empty() != withValue && matches(option.names, name);
  });
  return found != std::end(kOptions) ? found : nullptr;
}

[[noreturn]] void refuse(const std::string& option) {
  throw Error(msg("run.option.refused", {{"option", option}}).text());
}

class Parser {
 public:
  NvccOptions parse(Words& words) {
    const auto dashes = std::ranges::find(words, "--");
    Words left;
    for (queue_.assign(words.begin(), dashes); !queue_.empty();) {
      const std::string word = next();
      if (take(word)) continue;
      if (word != "-h" && matches("-[!-]* *.o *.a *.so", word) && !word.starts_with("--"))
        refuse(word);
      left.push_back(word);
    }
    words.insert(words.erase(words.begin(), dashes), left.begin(), left.end());
    for (const std::string& name : libraries_) link(name);
    return std::move(options_);
  }

 private:
  std::string next() {
    std::string word = std::move(queue_.front());
    queue_.pop_front();
    return word;
  }

  // "-G", "-arch sm_80", "-arch=sm_80" or, if the name is one letter, "-O2". nvcc's -Werror has a
  // value, and gcc's has none.
  bool take(const std::string& word) {
    const bool valueFollows = !queue_.empty() && !queue_[0].starts_with('-');
    const bool nvccsWerror = matches(valueFollows ? "-*Werror -*Werror=*" : "-*Werror=*", word);
    const Option* option = nvccsWerror ? nullptr : optionNamed(word, false);
    std::string value, given = word;
    if (option != nullptr) {
      if (matches("*[!a-zA-Z0-9=+._-]*", word)) refuse(word);
      value = word;
    } else if (option = optionNamed(word, true); option != nullptr) {
      if (queue_.empty()) throw Error(msg("run.option.no-value", {{"option", word}}).text());
      value = next();
      given += ' ' + value;
    } else if (option = optionNamed(std::string(before(word, "=")), true); option != nullptr) {
      value = after(word, "=");
    } else if (matches("-[DUILlOt]?*", word) && !matches(kNotLibraries, word)) {
      option = optionNamed(word.substr(0, 2), true);
      value = word.substr(2);
    }
    if (option == nullptr) return false;
    if (!option->values.empty() && !matches(option->values, value)) refuse(given);
    apply(*option, value);
    return true;
  }

  void apply(const Option& option, const std::string& value) {
    toolchain::CompileOptions& compile = options_.compile;
    const auto addEach = [&](auto& list) {
      std::ranges::copy(split(value, ","), std::back_inserter(list));
    };
    switch (option.effect) {
      case None: break;
      case ForNvcc:
        compile.flags.emplace_back(before(option.names, " "));
        if (!option.values.empty()) compile.flags.push_back(value);
        break;
      case ForHost: compile.flags.push_back("-Xcompiler=" + value); break;
      case Options: takeAll(split(value, ", \"")); break;
      case Architecture:
        options_.architectures.emplace_back(
            toolchain::contains(value, "arch=") ? before(after(value, "arch="), ",") : value);
        break;
      case IncludeDir: addEach(compile.includeDirs); break;
      case PreInclude: addEach(compile.preIncluded); break;
      case Library: addEach(libraries_); break;
      case LibraryDir: addEach(libraryDirs_); break;
      case Relocatable: compile.flags.emplace_back("-rdc=true"); break;
      case AllCuda: compile.allCuda = true; break;
      case Arguments: addEach(options_.arguments); break;
      case Silence:
        if (!option.values.empty()) {
          addEach(compile.silenced);
        } else if (const std::string_view name = after(value, "Wno-"); !name.empty()) {
          compile.silenced.push_back("-W" + std::string(name));
        } else {
          compile.silenced.emplace_back("*");
        }
        break;
    }
  }

  // What is meant for the host compiler, the linker or ptxas must stand in the table too.
  void takeAll(const Words& words) {
    std::deque<std::string> outer = std::exchange(queue_, {words.begin(), words.end()});
    while (!queue_.empty()) {
      if (const std::string word = next(); !take(word)) refuse(word);
    }
    queue_ = std::move(outer);
  }

  // NVIDIA's are linked on a GPU only. On the simulator, the linker names any call into them.
  void link(const std::string& name) {
    if (matches("cudart* cudadevrt", name)) return;
    if (matches("cuda cublas* cudnn* cufft* curand* cusolver* cusparse* nccl* npp* nv*", name)) {
      options_.compile.flags.push_back("-l" + name);
      return;
    }
    const auto holdsIt = [&](const fs::path& folder) {
      return fs::exists(folder / ("lib" + name + ".a")) ||
             fs::exists(folder / ("lib" + name + ".so"));
    };
    // The program can load only the system's, and a sanitizer's would displace the checks.
    std::erase_if(libraryDirs_,
                  [](const std::string& folder) { return matches("/lib* /usr/lib*", folder); });
    if (matches("*san *[!a-zA-Z0-9_+.-]*", name) || std::ranges::any_of(libraryDirs_, holdsIt)) {
      refuse("-l" + name);
    }
    options_.compile.libraries.push_back(name);
  }

  std::deque<std::string> queue_;
  Words libraries_, libraryDirs_;
  NvccOptions options_;
};

}  // namespace

NvccOptions takeNvccOptions(Words& words) { return Parser().parse(words); }

}  // namespace gridstride::run
