#include "engine/store/naming.hpp"

#include <algorithm>
#include <tuple>

namespace freshet {

const Claim* strongest_claim(TitleId title, std::span<const Claim> claims) {
  const auto strength = [&](const Claim& claim) {
    const std::string_view id = id_in_key(claim.key);
    const bool is_number = id.find_first_not_of("0123456789") == std::string_view::npos;
    return std::tuple(claim.record.title == title, claim.record.is_article(), !is_number, is_number ? id.size() : 0,
                      claim.key);
  };
  return claims.empty() ? nullptr : &*std::ranges::max_element(claims, {}, strength);
}

}  // namespace freshet
