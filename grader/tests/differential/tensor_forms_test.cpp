#include "tests/differential/tensor_forms.h"

#include <gmock/gmock.h>

#include "base/files.h"
#include "cuda/gpu/driver.h"
#include "tests/differential/comparison.h"
#include "tests/differential/machines.h"
#include "tests/helpers/source_tree.h"

namespace gridstride::differential {
namespace {

TEST(TensorForms, GiveTheRecordedAnswers) {
  const std::vector<Form> forms = tensorForms();
  const Answers answers = parseAnswers(
      readFile(test::sourcePath("grader/tests/differential/testdata/tensor_answers.txt")));
  for (const Form& form : forms) EXPECT_TRUE(answers.byForm.contains(form.name)) << form.name;
  EXPECT_EQ(answers.byForm.size(), forms.size());
  EXPECT_THAT(findMismatches(forms, answers), testing::IsEmpty());
}

TEST(TensorForms, AgreeWithThisGpu) {
  if (!gpu::findCard() || gpu::findCard()->architecture != 90) GTEST_SKIP() << "there is no Hopper";
  const std::vector<Form> forms = tensorForms();
  const Answers answers = runOnGpu(forms, 2);
  EXPECT_EQ(answers.byForm.size(), forms.size());
  EXPECT_THAT(findMismatches(forms, answers), testing::IsEmpty());
}

}  // namespace
}  // namespace gridstride::differential
