#include "engine/views/listing.hpp"

#include <algorithm>

#include "engine/store/listed.hpp"
#include "engine/store/phrases.hpp"
#include "engine/views/census.hpp"
#include "operators/algebra/kernels.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

struct Chosen {
  Listed listed;
  std::pmr::vector<Tally::Hit> sample;
};

Chosen chosen_from(const State& state, Phrase phrase, Listed::Facts facts, Tally& tally) {
  const auto count_of = [&](PhraseToken token) {
    return token.is_content ? state.catalogue.word(token.word).count : kAllOccurrences;
  };
  const auto gauge = std::ranges::min_element(phrase, {}, count_of);
  facts.turnover = state.catalogue.word(gauge->word).turnover;
  facts.count = static_cast<std::uint32_t>(std::min<std::uint64_t>(tally.count, ~0U));
  facts.tokens = static_cast<std::uint8_t>(phrase.size());
  facts.gauge = static_cast<std::uint8_t>(gauge - phrase.begin());
  return {{.facts = facts, .phrase = std::move(phrase)}, std::move(tally.sample)};
}

void choose_phrase(const State& state, PhraseCandidate& candidate, Tally& tally, std::pmr::vector<Chosen>& chosen) {
  if (tally.count < state.settings.min_count) return;
  const float sticks = stickiness(state, candidate.phrase, tally.count);
  if (!candidate.is_known && sticks < kStrongCollocation) return;
  const Listed::Facts facts{.own_weight = own_weight(tally.count, candidate.title == kNo<TitleId> ? sticks : 1),
                            .title = candidate.title};
  chosen.push_back(chosen_from(state, std::move(candidate.phrase), facts, tally));
}

// A use that is nearly all of the word keeps the word's vector, which has every occurrence behind it.
void choose_name(const State& state, const NameCandidate& candidate, Tally& name, Tally& common,
                 std::pmr::vector<Chosen>& chosen) {
  constexpr std::uint64_t kTimesCommonerIfAll = 8;
  if (!is_also_name(state, candidate, name.alone)) return;
  const Listed::Facts of_name{.kind = ListedKind::kName,
                              .has_vector = name.count < kTimesCommonerIfAll * candidate.small};
  const Listed::Facts of_common{.kind = ListedKind::kCommonWord,
                                .has_vector = !of_name.has_vector || rivals(name.alone, candidate)};
  common.count = candidate.small;
  chosen.push_back(chosen_from(state, {{candidate.word}}, of_name, name));
  chosen.push_back(chosen_from(state, {{candidate.word}}, of_common, common));
}

// Two words of one topic often meet by chance, and then in either order.
bool may_be_chance(const PhraseCandidate& candidate) {
  const Phrase& phrase = candidate.phrase;
  return candidate.title == kNo<TitleId> && phrase.size() == 2 && content_words(phrase) == 2 &&
         phrase[0].word != phrase[1].word;
}

std::pmr::vector<Chosen> choose(const State& state, TextScan& scan, Workspace& workspace,
                                std::pmr::memory_resource* samples, const Parallel& parallel) {
  constexpr std::uint64_t kLeastTimesReversed = 3;
  std::pmr::vector<PhraseCandidate> phrases(workspace.memory());
  std::vector<NameCandidate> names;
  in_parallel(
      parallel, [&] { phrases = phrase_candidates(state, scan, workspace, parallel); },
      [&] { names = name_candidates(state, scan, workspace); });
  std::pmr::vector<Chosen> chosen(workspace.memory());
  if (phrases.empty() && names.empty()) return chosen;
  const std::size_t proposed = phrases.size();
  for (std::size_t i = 0; i < proposed; ++i) {
    if (may_be_chance(phrases[i])) phrases.push_back({{{phrases[i].phrase[1].word}, {phrases[i].phrase[0].word}}});
  }
  std::pmr::vector<Tally> tallies = take_census(state, scan, phrases, names, workspace, samples);
  for (std::size_t i = 0, reversal = proposed; i < proposed; ++i) {
    const std::uint64_t reversed = may_be_chance(phrases[i]) ? tallies[reversal++].count : 0;
    if (tallies[i].count >= kLeastTimesReversed * reversed) choose_phrase(state, phrases[i], tallies[i], chosen);
  }
  for (std::size_t i = 0, at = phrases.size(); i < names.size(); ++i, at += 2) {
    choose_name(state, names[i], tallies[at], tallies[at + 1], chosen);
  }
  return chosen;
}

// Of equally common spellings, the one that drew the lowest lot.
Tally::Hit commonest_spelling(std::span<Tally::Hit> sample) {
  constexpr std::size_t kVoters = 31;
  const auto voters = sample.first(std::min(kVoters, sample.size()));
  std::ranges::nth_element(sample, sample.begin() + std::ssize(voters), {}, &Tally::Hit::lot);
  return std::ranges::max(voters, {}, [&](const Tally::Hit& hit) {
    return std::pair(std::ranges::count(voters, hit.spelling, &Tally::Hit::spelling), ~hit.lot);
  });
}

void spell(const State& state, const TextScan& scan, std::span<Chosen> chosen) {
  const PhraseReader reader(state);
  const Lemmatizer lemmatizer = state.lemmatizer();
  FormDecoder decode;
  for (auto& [listed, sample] : chosen) {
    if (sample.empty() || (!listed.facts.has_vector && listed.facts.kind == ListedKind::kCommonWord)) continue;
    const auto [lot, text, position, spelling] = commonest_spelling(sample);
    const TextPlace place = scan.place(text);
    const Excerpt excerpt = state.texts.segments()[place.segment].segment->excerpt(
        place.row, position - std::min(position, 1U), position + listed.facts.tokens);
    const std::span<const FormId> forms = reader.match(listed.phrase, excerpt, decode(excerpt.forms), position);
    listed.text = to_nfc(written(state, forms));
    if (listed.facts.kind == ListedKind::kPhrase && scan[forms.front()].is_capital && scan[forms.back()].is_capital) {
      listed.facts.own_weight = own_weight(listed.facts.count, 1);  // A name, however common its words are.
    }
    // "New York's" is "New York".
    const std::string_view last = written(state, forms.back());
    const std::string_view bare = lemmatizer.bare(last);
    if (listed.text.ends_with(last) && (forms.size() == 1 || last.starts_with(bare))) {
      listed.text.replace(listed.text.size() - last.size(), last.size(), bare);
    }
    std::ranges::replace_if(
        listed.text, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
  }
}

class ListedEmbedder {
 public:
  ListedEmbedder(const State& state, const TextScan& scan, const Contexts& contexts, const BasisView& basis)
      : state_(state), scan_(scan), contexts_(contexts), basis_(basis) {}

  void embed(std::span<Chosen> chosen, Matrix<Half> vectors) const {
    RowAccumulator row(state_.settings.slots, state_.settings.window, Weighting::kDamped);
    OwnedSparseMatrix rows;
    for (Chosen& each : chosen) {
      accumulate(each, row);
      row.take_positive_pmi(basis_.slot_scales, rows);
    }
    const OwnedMatrix<float> own = project(rows.view(), basis_);
    for (std::size_t i = 0; i < chosen.size(); ++i) scale(own.row(i), 1, vectors.row(i));
  }

 private:
  void accumulate(Chosen& chosen, RowAccumulator& row) const {
    std::pmr::vector<Tally::Hit> sample = std::move(chosen.sample);
    std::ranges::sort(sample, {}, &Tally::Hit::text);
    std::vector<Contexts::Run> runs;
    for (std::size_t begin = 0, end = 0; begin < sample.size(); begin = end) {
      while (end < sample.size() && sample[end].text == sample[begin].text) ++end;
      const std::uint16_t weight = row.weight_for(static_cast<std::uint32_t>(end - begin));
      for (std::size_t i = begin; i < end; ++i)
        runs.push_back({scan_.place(sample[i].text), sample[i].position, weight});
    }
    contexts_.accumulate(runs, content_words(chosen.listed.phrase), row);
  }

  const State& state_;
  const TextScan& scan_;
  const Contexts& contexts_;
  const BasisView& basis_;
};

}  // namespace

Listing list_phrases(const State& state, const Contexts& contexts, const BasisView& basis, Workspace& workspace,
                     const Parallel& parallel) {
  TextScan scan(state, workspace, parallel);
  // The samples are many and small. In a pool they count against the bound on memory.
  constexpr std::size_t kLargestSampleBytes = 16 << 10;
  std::pmr::synchronized_pool_resource samples({.largest_required_pool_block = kLargestSampleBytes},
                                               workspace.memory());
  std::pmr::vector<Chosen> chosen = choose(state, scan, workspace, &samples, parallel);
  parallel(chosen.size(), kBlockRows, [&](std::size_t begin, std::size_t end) {
    spell(state, scan, std::span(chosen).subspan(begin, end - begin));
  });
  std::ranges::sort(chosen, {}, [](const Chosen& each) {
    return std::pair(!each.listed.facts.has_vector, std::string_view(each.listed.text));
  });

  Listing listing;
  std::vector<std::uint32_t> with_vectors;
  for (std::uint32_t id = 0; id < chosen.size(); ++id) {
    const Listed& listed = chosen[id].listed;
    listing.entries.put(id, listed.encode());
    listing.ids.put(listed_key(listed.phrase, id));
    if (listed.facts.has_vector) with_vectors.push_back(id);
  }
  listing.vectors = NodeVectors(std::move(with_vectors), basis.components.columns(), workspace);
  const ListedEmbedder embedder(state, scan, contexts, basis);
  parallel(listing.vectors.size(), kBlockRows, [&](std::size_t begin, std::size_t end) {
    embedder.embed(std::span(chosen).subspan(begin, end - begin), listing.vectors.matrix().slice(begin, end));
  });
  return listing;
}

}  // namespace freshet
