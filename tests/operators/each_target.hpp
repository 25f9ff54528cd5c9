#pragma once

#include <gtest/gtest.h>

#include "operators/primitives/simd.hpp"
// After simd.hpp, which leaves out some targets.
#include <hwy/highway.h>

namespace freshet {

/// Runs a test once for each instruction set that the kernels are built for and this processor has.
class EachTarget : public testing::TestWithParam<std::int64_t> {
 public:
  static auto targets() { return testing::ValuesIn(hwy::SupportedAndGeneratedTargets()); }
  static std::string name(const testing::TestParamInfo<std::int64_t>& info) { return hwy::TargetName(info.param); }

 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

}  // namespace freshet
