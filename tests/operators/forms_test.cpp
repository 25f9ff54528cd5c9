#include "operators/forms.hpp"

#include <gmock/gmock.h>

#include <random>

#include "operators/each_target.hpp"
#include "operators/postings.hpp"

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

TEST(ShortVarints, AreOrdinaryVarints) {
  for (const std::uint32_t value : {0U, 1U, 127U, 128U, 255U, 256U, 16'383U, 16'384U, 1U << 21, ~0U}) {
    Blob ordinary(kMaxVarintBytes);
    Blob written(kMaxVarintBytes);
    std::byte* ordinary_end = ordinary.data();
    std::byte* end = written.data();
    put_varint(ordinary_end, value);
    put_short_varint(end, value);
    const Blob exact(written.data(), end);
    EXPECT_EQ(exact, Blob(ordinary.data(), ordinary_end)) << value;
    const std::byte* at = exact.data();
    EXPECT_EQ(get_short_varint(at), value);
    EXPECT_EQ(at, exact.data() + exact.size());
  }
}

}  // namespace
}  // namespace freshet
