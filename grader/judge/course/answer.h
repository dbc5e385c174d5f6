#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Which of a student's files make up one answer. Only these ever reach the compiler.
namespace gridstride::course {

struct AnswerFile {
  enum class Role : std::uint8_t {
    Main,          // the exercise itself
    Source,        // compiled by itself, and linked
    Included,      // only read
    Alias,         // a second name of the file whose name is in `origin`
    CourseHeader,  // a name that means the course's header; `origin` is the student's copy, if any
  };

  Role role = Role::Main;
  std::string name;    // from the main file's folder, as an #include reaches it
  std::string origin;  // where the Shelf has it; empty for a lesson's file that was not handed in
  bool spare = false;  // used only if the linker misses a name without it
  std::string shown;   // in findings, from the main file's folder; `name` if this is empty
};

// The main file is first.
using Answer = std::vector<AnswerFile>;

// What a lesson says of its answers' files.
struct AnswerRules {
  struct File {
    std::string name, stub;
  };
  std::vector<File> files;                 // Lesson::files
  std::vector<std::string> courseHeaders;  // their file names
  bool links = false;                      // it is linked, so there may be several sources
};

// One student's files, on a disk or in a download. An origin is the shelf's own name for one, and
// an empty origin means that there is no such file.
class Shelf {
 public:
  virtual ~Shelf() = default;

  // The file that `#include "written"` means in `includer`, where the compiler will look for it at
  // `name`. With no includer, it is one of the lesson's files.
  virtual std::string find(const std::string& includer, const std::string& written,
                           const std::string& name) = 0;
  // The sources that may be linked, which no exercise may: those in the folder of `origin`, or
  // with no origin the spares. They are sorted.
  virtual std::vector<std::string> sourcesBeside(const std::string& origin) = 0;
  // Its file name, without what a download has added.
  virtual std::string nameOf(const std::string& origin) = 0;
  virtual std::string read(const std::string& origin) = 0;
};

// The main file, the lesson's other files, all that these include, and the source that is named
// like each included header. The other sources beside the main file are spares.
Answer gatherAnswer(Shelf& shelf, const std::string& main, const AnswerRules& rules);

// By the name's extension, in any letter case.
bool isHeaderName(std::string_view name);
bool isCompiledName(std::string_view name);
inline bool isCodeName(std::string_view name) { return isHeaderName(name) || isCompiledName(name); }

}  // namespace gridstride::course
