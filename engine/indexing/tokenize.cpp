#include "engine/indexing/tokenize.hpp"

#include <array>
#include <utility>

#include "engine/store/fingerprint.hpp"
#include "operators/primitives/sort.hpp"
#include "operators/text/titles.hpp"
#include "operators/text/unicode.hpp"
#include "operators/tokenize.hpp"

namespace freshet {
namespace {

// Typical of English prose, and only to spare most of the growing.
constexpr std::size_t kBytesPerToken = 6;
constexpr std::size_t kBytesPerForm = 64;

bool is_stored(const Entry& entry, const Catalogue& catalogue) {
  const auto id = catalogue.keys().find(entry.key);
  const auto record = id ? catalogue.record(*id) : std::nullopt;
  return record && record->source == entry.source && entry.precedence != Precedence::kReindex;
}

// Probes are made a group ahead of their lookups, so that the table's cache misses overlap.
void number_tokens(std::string_view text, std::span<const Token> tokens, StringIndex& forms, FormToken* numbered) {
  constexpr std::size_t kGroup = 32;
  std::array<StringIndex::Probe, kGroup> probes;
  for (std::size_t first = 0; first < tokens.size(); first += kGroup) {
    const auto group = tokens.subspan(first, std::min(kGroup, tokens.size() - first));
    const bool padded = group.back().start + StringIndex::Probe::kPadding <= text.size();
    for (std::size_t i = 0; i < group.size(); ++i) {
      const std::string_view form = group[i].in(text);
      probes[i] = padded ? StringIndex::Probe::of_padded(form) : StringIndex::Probe::of(form);
      forms.prefetch(probes[i]);
    }
    for (std::size_t i = 0; i < group.size(); ++i) {
      *numbered++ = 2 * forms.intern(group[i].in(text), probes[i]) + (group[i].after_break ? 1 : 0);
    }
  }
}

void hash_new_forms(TokenizedBatch& into) {
  for (auto number = static_cast<std::uint32_t>(into.form_hashes.size()); number < into.forms.size(); ++number) {
    std::string_view form = into.forms[number];
    if (!is_ascii(form)) {
      if (std::string composed = to_nfc(form); composed != form) {
        form = into.composed_forms[number] = std::move(composed);
      }
    }
    into.form_hashes.push_back(hash64(form));
  }
}

std::span<const FormToken> add_text(const Entry& entry, TokenizedBatch& into) {
  thread_local Tokenizer tokenizer;
  const std::string& text = entry.article.text;
  const std::span<const Token> tokens = entry.replayed ? tokenizer.split_joined(text) : tokenizer.split(text);
  into.tokens.resize(into.tokens.size() + tokens.size());
  const auto numbered = std::span(into.tokens).last(tokens.size());
  number_tokens(text, tokens, into.forms, numbered.data());
  hash_new_forms(into);
  return numbered;
}

std::vector<std::uint64_t> token_hashes(std::span<const FormToken> tokens, std::span<const std::uint64_t> form_hashes,
                                        const Settings& settings) {
  std::vector<std::uint64_t> hashes(tokens.size());
  std::ranges::transform(tokens, hashes.begin(), [&](FormToken token) {
    return RecordDigest::token(form_hashes[token / 2], token % 2 != 0, settings);
  });
  return hashes;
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

TokenizedBatch tokenize_batch(ParsedBatch parsed, const State& recent) {
  TokenizedBatch batch{std::move(parsed)};
  std::vector<std::size_t> needed;
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < batch.entries.size(); ++i) {
    if (is_stored(batch.entries[i], recent.catalogue)) continue;
    needed.push_back(i);
    bytes += batch.entries[i].article.text.size();
  }
  batch.tokenized.resize(batch.entries.size());
  batch.tokens.reserve(bytes / kBytesPerToken * 5 / 4);
  batch.forms = StringIndex(std::min(bytes, kBatchBytes) / kBytesPerForm * 7 / 8);
  for (const std::size_t i : needed) {
    batch.tokenized[i] = tokenize_entry(batch.entries[i], recent.settings, batch);
    Article& article = batch.entries[i].article;
    article = {.revision = article.revision, .case_sensitive_titles = article.case_sensitive_titles};
  }
  return batch;
}

TokenizedEntry tokenize_entry(const Entry& entry, const Settings& settings, TokenizedBatch& into) {
  TokenizedEntry tokenized;
  if (entry.kind != RecordKind::kArticle && entry.kind != RecordKind::kRedirect) return tokenized;
  TitleNumbers titles(entry, into.titles);
  tokenized.title = titles.of_title(entry.article.title);
  if (entry.kind == RecordKind::kRedirect) tokenized.redirect = titles.of_link(entry.article.redirect_to);
  RecordDigest digest(entry.key, titles.text(tokenized.title), titles.text(tokenized.redirect));
  if (entry.kind == RecordKind::kArticle) {
    tokenized.first_token = into.tokens.size();
    const std::span<const FormToken> tokens = add_text(entry, into);
    tokenized.token_count = tokens.size();
    digest.set_tokens(token_hashes(tokens, into.form_hashes, settings));
    tokenized.links = titles.of_each(entry.article.links_out, &TitleNumbers::of_link);
    tokenized.aliases = titles.of_each(entry.article.redirects, &TitleNumbers::of_title);
    std::erase(tokenized.aliases, tokenized.title);
    for (const std::uint32_t link : tokenized.links) digest.add_link(titles.text(link));
    for (const std::uint32_t alias : tokenized.aliases) digest.add_alias(titles.text(alias));
  }
  tokenized.content = digest.digest();
  return tokenized;
}

}  // namespace freshet
