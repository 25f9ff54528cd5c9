#include <algorithm>

#include "operators/forms.hpp"
#include "operators/primitives/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "operators/form_decoder.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each target.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace freshet::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Each lane takes its byte for the last of a varint, and those where that is true are kept. So it reads the bytes
// before the first, and up to a register past the last, and writes up to a register past its result.
std::size_t decode_varints(const std::uint8_t* bytes, std::size_t size, std::uint32_t* ids) {
  const hn::ScalableTag<std::uint32_t> d;
  const hn::Rebind<std::uint8_t, decltype(d)> narrow;
  const auto top_bit = hn::Set(d, 0x80);
  std::size_t count = 0;
  for (const std::uint8_t* at = bytes; at < bytes + size; at += hn::Lanes(d)) {
    auto value = hn::PromoteTo(d, hn::LoadU(narrow, at));
    const auto is_last = hn::Not(hn::TestBit(value, top_bit));
    auto reaches_back = is_last;
    for (std::size_t back = 1; back < kMaxVarintBytes; ++back) {
      const auto earlier = hn::PromoteTo(d, hn::LoadU(narrow, at - back));
      reaches_back = hn::And(reaches_back, hn::TestBit(earlier, top_bit));
      value = hn::IfThenElse(reaches_back, hn::Or(hn::ShiftLeft<7>(value), hn::Xor(earlier, top_bit)), value);
    }
    hn::StoreU(hn::Compress(hn::Sub(value, hn::Set(d, 1)), is_last), d, ids + count);
    count += hn::CountTrue(d, is_last);
  }
  return count;
}

}  // namespace freshet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freshet {

HWY_EXPORT(decode_varints);

std::span<const FormId> FormDecoder::operator()(Bytes encoded) {
  // Zeros come before the bytes, and after them a varint that never ends.
  if (const std::size_t room = kLanes + encoded.size() + kLanes; room_ < room) {
    const std::size_t ample = room + room / 4;
    forms_ = std::make_unique_for_overwrite<FormId[]>(ample);
    bytes_ = std::make_unique_for_overwrite<std::byte[]>(ample);
    std::fill_n(bytes_.get(), kLanes, std::byte{});
    room_ = ample;
  }
  std::fill_n(copy_items(encoded, &bytes_[kLanes]), kLanes, std::byte{0x80});
  const std::size_t count =
      HWY_DYNAMIC_DISPATCH(decode_varints)(reinterpret_cast<const std::uint8_t*>(&bytes_[kLanes]), encoded.size(),
                                           reinterpret_cast<std::uint32_t*>(forms_.get()));
  return {forms_.get(), count};
}

}  // namespace freshet
#endif
