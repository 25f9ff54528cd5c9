#include "engine/indexing/tokenize.hpp"

#include <utility>

#include "engine/store/fingerprint.hpp"
#include "operators/primitives/sort.hpp"
#include "operators/text/titles.hpp"
#include "operators/title_terms.hpp"
#include "operators/tokenize.hpp"

namespace freshet {
namespace {

// Typical of English prose, and only to spare most of the growing.
constexpr std::size_t kBytesPerForm = 5;
constexpr std::size_t kBytesPerDistinctForm = 64;

bool is_stored(const Entry& entry, const Catalogue& catalogue) {
  const auto id = catalogue.keys().find(entry.key);
  const auto record = id ? catalogue.record(*id) : std::nullopt;
  return record && record->source == entry.source && entry.precedence != Precedence::kReindex;
}

// Brings an entry's titles to their normal form, and numbers them.
class TitleNumbers {
 public:
  TitleNumbers(const Entry& entry, StringIndex& titles) : entry_(entry), titles_(titles) {}

  std::uint32_t of_title(const std::string& title) { return number(title, normalize_title); }
  std::uint32_t of_link(const std::string& link) { return number(link, normalize_link); }

  std::vector<std::uint32_t> of_each(std::span<const std::string> titles, decltype(&TitleNumbers::of_link) number_of) {
    std::vector<std::uint32_t> numbers;
    numbers.reserve(titles.size());
    for (const std::string& title : titles) numbers.push_back((this->*number_of)(title));
    sort_distinct(numbers);
    std::erase(numbers, TokenizedEntry::kNoTitle);
    return numbers;
  }

  std::string_view text(std::uint32_t number) const {
    return number == TokenizedEntry::kNoTitle ? "" : titles_[number];
  }

 private:
  std::uint32_t number(const std::string& written, std::string (*normalize)(std::string_view, bool)) {
    const std::string title = entry_.replayed ? written : normalize(written, entry_.article.case_sensitive_titles);
    return title.empty() ? TokenizedEntry::kNoTitle : titles_.intern(title);
  }

  const Entry& entry_;
  StringIndex& titles_;
};

}  // namespace

TokenizedBatch tokenize_batch(ParsedBatch parsed, const State& recent, std::pmr::memory_resource* memory) {
  std::vector<std::size_t> needed;
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < parsed.entries.size(); ++i) {
    if (is_stored(parsed.entries[i], recent.catalogue)) continue;
    needed.push_back(i);
    bytes += parsed.entries[i].article.text.size();
  }
  const std::size_t distinct = std::min(bytes, kBatchBytes) / kBytesPerDistinctForm * 7 / 8;
  TokenizedBatch batch{std::move(parsed), {}, {}, 0, StringIndex(distinct, memory), StringIndex(0, memory)};
  batch.tokenized.resize(batch.entries.size());
  batch.texts.reserve(bytes / kBytesPerForm * 9 / 8);
  const Lemmatizer lemmatizer = recent.lemmatizer();
  for (const std::size_t i : needed) {
    batch.tokenized[i] = tokenize_entry(batch.entries[i], lemmatizer, batch);
    Article& article = batch.entries[i].article;
    // Assigning alone would leave the text its memory.
    const Article spent =
        std::exchange(article, {.revision = article.revision, .case_sensitive_titles = article.case_sensitive_titles});
  }
  return batch;
}

TokenizedEntry tokenize_entry(const Entry& entry, const Lemmatizer& lemmatizer, TokenizedBatch& into) {
  TokenizedEntry tokenized;
  if (entry.kind != RecordKind::kArticle && entry.kind != RecordKind::kRedirect) return tokenized;
  TitleNumbers titles(entry, into.titles);
  tokenized.title = titles.of_title(entry.article.title);
  if (entry.kind == RecordKind::kRedirect) tokenized.redirect = titles.of_link(entry.article.redirect_to);
  RecordDigest digest(entry.key, titles.text(tokenized.title), titles.text(tokenized.redirect));
  if (entry.kind == RecordKind::kArticle) {
    tokenized.first_form = into.texts.size();
    into.tokens += tokenize(entry.article.text, into.forms, into.texts);
    tokenized.form_count = into.texts.size() - tokenized.first_form;
    digest.set_text(entry.article.text, entry.words_only);
    tokenized.title_terms = title_terms(lemmatizer, titles.text(tokenized.title));
    tokenized.tags = entry.article.tags;
    tokenized.links = titles.of_each(entry.article.links_out, &TitleNumbers::of_link);
    tokenized.aliases = titles.of_each(entry.article.redirects, &TitleNumbers::of_title);
    std::erase(tokenized.aliases, tokenized.title);
    for (const std::uint32_t link : tokenized.links) digest.add_link(titles.text(link));
    for (const std::uint32_t alias : tokenized.aliases) digest.add_alias(titles.text(alias));
    for (const std::string& tag : tokenized.tags) digest.add_tag(tag);
  }
  const auto add_name = [&](std::uint32_t title) {
    tokenized.name_keys.push_back(dictionary_hash(name_key(titles.text(title))));
  };
  add_name(tokenized.title);
  std::ranges::for_each(tokenized.aliases, add_name);
  tokenized.content = digest.digest();
  return tokenized;
}

}  // namespace freshet
