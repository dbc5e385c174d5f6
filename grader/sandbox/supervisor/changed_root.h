#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/descriptor.h"
#include "sandbox/orders.h"
#include "sandbox/supervisor/mirror.h"

namespace gridstride::sandbox {

// The barrier that root has without Landlock or mounts: a user id that no other running child has,
// and a root folder that holds the grants and nothing else. Each function throws on failure.
class ChangedRoot {
 public:
  explicit ChangedRoot(const Orders& orders);
  ChangedRoot(const ChangedRoot&) = delete;
  ChangedRoot& operator=(const ChangedRoot&) = delete;
  ~ChangedRoot();

  // For the child, between fork and exec.
  void enter() const;

  // The child's, with what makes up for the missing /proc.
  const std::vector<std::string>& environment() const { return environment_; }

  // Where the child's copy of its scratch folder is, if it has one.
  const std::filesystem::path& scratchCopy() const { return scratchCopy_; }

  // Gives a running worker the files that are new in the real scratch folder.
  void refreshScratch() const;

  // Puts what the child wrote into the real one, when it has ended.
  void deliverScratch() const;

 private:
  std::filesystem::path claimUser();
  void furnish(const std::filesystem::path& root);
  void standInForProc();

  const Orders& orders_;
  uid_t user_ = 0;
  Descriptor claim_;
  std::optional<Mirror> mirror_;
  std::filesystem::path scratchCopy_;
  std::vector<std::string> environment_;
};

}  // namespace gridstride::sandbox
