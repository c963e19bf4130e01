// These need no PyTorch.
#include "translator/frontend/DeviceWords.h"

#include <gmock/gmock.h>

namespace cu2asc::test {
namespace {

using testing::ElementsAre;

std::vector<std::string> replacementsIn(const std::string &text) {
  std::vector<std::string> replacements;
  for (const DeviceWord &word : findDeviceWords(Tokens(text), TorchDevice::Cuda, TorchDevice::Npu))
    replacements.push_back(word.replacement);
  return replacements;
}

TEST(DeviceWords, ARegistrationsKeyChangesAndAUsersOwnNameDoesNot) {
  EXPECT_THAT(replacementsIn("TORCH_LIBRARY_IMPL(ops, CUDA, m) {} REGISTER_DEVICE_IMPL(op, CUDA, run);"),
              ElementsAre("PrivateUse1", "PrivateUse1"));
  EXPECT_THAT(replacementsIn("enum Where { CPU, CUDA }; int at = RUN_ON(CUDA) + PICK(1, CUDA, 2);"), ElementsAre());
}

TEST(DeviceWords, ADevicesNameChangesOnlyWhereADeviceIsMade) {
  EXPECT_THAT(replacementsIn(R"(torch::Device one("cuda"); auto other = torch::Device("cuda:" + n); puts("cuda");)"),
              ElementsAre(R"("npu")", R"("npu:")"));
}

} // namespace
} // namespace cu2asc::test
