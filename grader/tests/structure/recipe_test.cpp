#include <gmock/gmock.h>
#include <yaml-cpp/yaml.h>

#include <regex>
#include <string>
#include <vector>

#include "base/layout.h"
#include "base/text.h"
#include "sandbox/process.h"
#include "tests/helpers/source_tree.h"

namespace gridstride::test {
namespace {

YAML::Node condaRecipe() { return YAML::LoadFile(sourcePath("packaging/recipe.yaml")); }

// What the recipe builds with, spelt as on conda's command line.
std::vector<std::string> recipePackages(const std::string& processor, const std::string& platform) {
  std::vector<std::string> packages;
  const YAML::Node requirements = condaRecipe()["requirements"];
  for (const char* list : {"build", "host"}) {
    for (const YAML::Node& entry : requirements[list]) {
      if (entry.IsMap() && entry["if"].Scalar() != processor) continue;
      std::string spec = entry.IsMap() ? entry["then"].Scalar() : entry.Scalar();
      spec = std::regex_replace(spec, std::regex(R"(\$\{\{ target_platform \}\})"), platform);
      spec = std::regex_replace(spec, std::regex(R"( ([0-9.]+)\.\*)"), "=$1");
      std::erase(spec, ' ');
      packages.push_back(spec);
    }
  }
  return packages;
}

// What bin/grader would install on such a machine, with no driver, for the grader and its page. A
// package must take the oldest C library that is allowed.
std::vector<std::string> checkoutPackages(const std::string& processor) {
  constexpr const char* kScript = R"sh(
    uname() { echo "$0"; }
    nvidia-smi() { :; }
    state=/nowhere && source "$1" || exit
    has_node() { false; }
    apt_offers() { false; }
    find_conda() { :; }
    conda_create() { printf '%s\n' "${@:2}"; }
    conda_create - "$(cuda_for_driver)" "${conda_packages[@]}" | sed '/^sysroot/s/>=/=/'
    install_node)sh";
  const sandbox::Outcome listed =
      sandbox::run({.argv = {"bash", "-c", kScript, processor, sourcePath("bin/lib/install.sh")},
                    .environment = sandbox::currentEnvironment()});
  EXPECT_EQ(listed.err, "");
  const auto lines = splitLines(listed.out);
  return {lines.begin(), lines.end()};
}

TEST(CondaRecipe, BuildsWithThePackagesThatACheckoutInstalls) {
  using ::testing::UnorderedElementsAreArray;
  EXPECT_THAT(recipePackages("x86_64", "linux-64"),
              UnorderedElementsAreArray(checkoutPackages("x86_64")));
  EXPECT_THAT(recipePackages("aarch64", "linux-aarch64"),
              UnorderedElementsAreArray(checkoutPackages("aarch64")));
}

TEST(CondaRecipe, HasTheGradersVersion) {
  EXPECT_EQ(condaRecipe()["context"]["version"].Scalar(), graderVersion());
}

}  // namespace
}  // namespace gridstride::test
