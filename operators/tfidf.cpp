#include "operators/tfidf.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

namespace freshet {

TermCounts count_terms(std::span<const TextToIndex> texts, std::span<const IndexedForm> forms) {
  struct Form {
    std::uint32_t count;
    std::uint32_t word;  // Its place among the words. Place 0 takes the forms that do not count, to spare a branch.
  };
  struct Word {
    std::uint32_t texts = 0;
    std::uint32_t last_text = ~0U;
  };
  TermCounts counts{.words = {{}}};
  std::vector<Form> tallies(forms.size());
  boost::unordered_flat_map<std::uint32_t, std::uint32_t> places(forms.size());
  for (std::size_t i = 0; i < forms.size(); ++i) {
    if (forms[i].removed || forms[i].word == kNo<WordId>) continue;
    const auto [place, is_new] = places.try_emplace(raw(forms[i].word), counts.words.size());
    if (is_new) counts.words.push_back({forms[i].word});
    tallies[i].word = place->second;
  }

  std::vector<Word> words(counts.words.size());
  for (std::uint32_t text = 0; text < texts.size(); ++text) {
    std::uint32_t length = 0;
    for (const FormToken token : texts[text].tokens) {
      Form& form = tallies[token / 2];
      Word& word = words[form.word];
      ++form.count;
      word.texts += word.last_text != text ? 1 : 0;
      word.last_text = text;
      length += form.word != 0 ? 1 : 0;
    }
    counts.lengths.push_back(length);
  }

  for (const Form& form : tallies) {
    counts.forms.push_back(form.count);
    counts.words[form.word].count += form.count;
    counts.words[form.word].texts = words[form.word].texts;
  }
  counts.words.erase(counts.words.begin());
  return counts;
}

}  // namespace freshet
