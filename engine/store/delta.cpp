#include "engine/store/delta.hpp"

#include <algorithm>
#include <iterator>

namespace freshet {
namespace {

template <class Id>
void unite(std::vector<Id>& ids, const std::vector<Id>& more) {
  std::vector<Id> all;
  std::ranges::set_union(ids, more, std::back_inserter(all));
  ids = std::move(all);
}

}  // namespace

void Delta::append(const Delta& later) {
  unite(articles, later.articles);
  unite(words, later.words);
  unite(relinked, later.relinked);
  lexicons.insert(lexicons.end(), later.lexicons.begin(), later.lexicons.end());
  tokens += later.tokens;
  changed = changed || later.changed;
  bulk = bulk || later.bulk;
}

}  // namespace freshet
