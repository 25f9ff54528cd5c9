#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "freshet/snapshot.hpp"

namespace freshet::follow {

struct StoredPage {
  std::string id;  ///< Empty if the record has none.
  std::string title;
  std::vector<std::string> redirects;  ///< Those that it lists.
};

/// Every record that has the title, or lists it as a redirect.
std::vector<StoredPage> stored_under(const Snapshot& snapshot, std::string_view title, bool case_sensitive);

}  // namespace freshet::follow
