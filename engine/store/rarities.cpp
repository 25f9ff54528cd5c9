#include "engine/store/rarities.hpp"

#include "engine/store/counts.hpp"
#include "engine/store/state.hpp"
#include "operators/token_vectors.hpp"

namespace freshet {
namespace {

// No id becomes 0. A key far beyond the others would put them all in one bucket of the table.
Key key_of(WordId token) { return std::uint32_t{raw(token) + 1}; }

}  // namespace

Rarities Rarities::fixed(const State& state) {
  return {state, state.views.table(ViewTable::kRarities).size_bound() > 0};
}

float Rarities::of(WordId token, bool is_stop_word) const {
  if (are_stored_) {
    const TableStack table = state_->views.table(ViewTable::kRarities);
    const std::optional<float> own = table.get<float>(key_of(token));
    return own ? *own : table.get<float>(key_of(kNo<WordId>)).value();
  }
  const Catalogue& catalogue = state_->catalogue;
  return rarity((is_stop_word ? catalogue.stop_word(token) : catalogue.word(token)).count, state_->totals.tokens);
}

TableChanges Rarities::table() const {
  const float greatest = of(kNo<WordId>, false);
  TableChanges table;
  table.put(key_of(kNo<WordId>), object_bytes(greatest));
  for (const bool is_stop_word : {false, true}) {
    state_->catalogue.table(is_stop_word ? CatalogueTable::kStopWords : CatalogueTable::kWords)
        .scan([&](Key id, Bytes entry) {
          if (const float own = rarity(word_entry(entry).count, state_->totals.tokens); own < greatest)
            table.put(key_of(static_cast<WordId>(id)), object_bytes(own));
        });
  }
  return table;
}

}  // namespace freshet
