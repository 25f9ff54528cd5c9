#include "engine/indexing/indexing.hpp"

#include <utility>

namespace freshet {

void index_batch(Batch& batch) {
  batch.index = index_texts(batch.texts, batch.forms);
  auto row = batch.index.rows.begin();
  for (Change& change : batch.changes) {
    if (change.record && change.record->text != kNo<TextId>) change.record->tokens = (row++)->tokens;
  }
  batch.entries = std::vector<Entry>();
  batch.texts = std::vector<TextToIndex>();
  std::exchange(batch.tokenized, {});
}

}  // namespace freshet
