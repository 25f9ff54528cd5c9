#include "operators/forms.hpp"

#include <gmock/gmock.h>

#include <random>

#include "operators/each_target.hpp"

namespace freshet {
namespace {

class Forms : public EachTarget {};
INSTANTIATE_TEST_SUITE_P(Targets, Forms, Forms::targets(), Forms::name);

TEST_P(Forms, OfAnyWidthAndNumberAreDecodedAsTheyWereWritten) {
  std::mt19937 random(1);
  FormDecoder decode;
  for (int round = 0; round < 500; ++round) {
    std::vector<FormId> forms(random() % 70);
    Blob encoded(forms.size() * kMaxVarintBytes);
    std::byte* end = encoded.data();
    for (FormId& form : forms) {
      const auto bits = static_cast<std::uint32_t>(random());
      const std::uint32_t value = bits >> random() % 32;
      form = FormId{value - 1};
      put_varint(end, value);
    }
    ASSERT_THAT(decode({encoded.data(), end}), testing::ElementsAreArray(forms));
  }
}

}  // namespace
}  // namespace freshet
