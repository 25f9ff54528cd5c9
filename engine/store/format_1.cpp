#include "engine/store/format_1.hpp"

#include <map>
#include <mutex>

#include "operators/postings.hpp"

namespace freshet::format_1 {
namespace {

struct RecodedLists {
  std::mutex mutex;
  std::map<const std::byte*, Blob> lists;
};

// In varints a list is its last row, then for each text the gap in rows, the count, and as many gaps in position.
Blob recode(Bytes list) {
  const std::byte* at = list.data();
  get_varint(at);
  PostingWriter writer;
  for (std::uint32_t row = 0; at != list.data() + list.size();) {
    row += get_varint(at);
    const std::uint32_t count = get_varint(at);
    writer.add(row, count);
    for (std::uint32_t i = 0, position = 0; i < count; ++i) writer.add_position(position += get_varint(at));
  }
  Blob recoded;
  writer.take(recoded);
  return recoded;
}

}  // namespace

Bytes postings(Bytes list, const Memo& memo) {
  RecodedLists& recoded = *memo.get<std::unique_ptr<RecodedLists>>([] { return std::make_unique<RecodedLists>(); });
  const std::lock_guard lock(recoded.mutex);
  Blob& blob = recoded.lists[list.data()];
  if (blob.empty()) blob = recode(list);
  return blob;
}

std::vector<FormClass> form_classes(const Catalogue& catalogue, std::uint32_t slots) {
  const Dictionary<WordId> lemmas = catalogue.words();
  std::vector<FormClass> classes(catalogue.forms().size(), FormClass::of_minor(kAnyMinor));
  catalogue.for_each_form([&](FormId form, const FormEntry& entry) {
    if (entry.word == kNo<WordId>) return;
    classes[raw(form)] = FormClass::of_content(entry.word, IndexVector::of(lemmas.text(entry.word), slots));
  });
  return classes;
}

}  // namespace freshet::format_1
