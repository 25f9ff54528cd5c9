#pragma once

#include <span>
#include <string_view>

#include "engine/store/catalogue.hpp"

namespace freshet {

/// A live record that bears a title, or lists it as a redirect.
struct Claim {
  ArticleId id;
  std::string_view key;
  Record record;

  Naming naming() const { return {id, record.redirect}; }
};

/// A title names an article before a redirect, a redirect before an article that lists it, and then the record with
/// the greatest id. Null if there is no claim.
const Claim* strongest_claim(TitleId title, std::span<const Claim> claims);

}  // namespace freshet
