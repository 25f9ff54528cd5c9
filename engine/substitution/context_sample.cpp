#include "engine/substitution/context_sample.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cmath>

#include "operators/algebra/kernels.hpp"
#include "operators/algebra/top.hpp"
#include "operators/primitives/sort.hpp"

namespace freshet::substitution {
namespace {

/// Content words that count on each side of an occurrence.
constexpr std::size_t kTopicWords = 8;
/// How much of the mean of all lines is taken from the mean of some. All of it would leave only noise where a word has
/// one use.
constexpr float kCommonGround = 0.7F;
/// Occurrences in one casing that are too few to stand alone.
constexpr float kLeastInCasing = 10;
/// A casing with more than this share of a word's occurrences is as good as all of them.
constexpr float kPrevailingShare = 0.75F;
/// Occurrences read for each one kept, at most, in search of the rarer casing.
constexpr std::size_t kMostSurplus = 6;

float nearness(std::size_t distance) { return 1 / std::sqrt(static_cast<float>(distance)); }

/// A word at a distance from the centre of a line, as one number that sorts by word.
class Mention {
 public:
  static std::uint64_t key(std::uint32_t word, std::uint32_t line, std::size_t distance) {
    return std::uint64_t{word} << 32 | line << kDistanceBits | distance;
  }
  static std::uint32_t word(std::uint64_t key) { return static_cast<std::uint32_t>(key >> 32); }
  static std::uint32_t line(std::uint64_t key) { return static_cast<std::uint32_t>(key) >> kDistanceBits; }
  static std::size_t distance(std::uint64_t key) { return key % (1U << kDistanceBits); }

 private:
  static constexpr unsigned kDistanceBits = 8;
};

float share_in(const Reader& reader, WordId word, Casing casing) {
  if (casing == Casing::kAny) return 1;
  return casing == Casing::kCapital ? reader.vocabulary.capital_share(word) : 1 - reader.vocabulary.capital_share(word);
}

Concordance concordance_in(const Reader& reader, WordId word, Casing casing, std::size_t sample,
                           const TagFilter& tags) {
  const float surplus = std::min<float>(kMostSurplus, 1 / share_in(reader, word, casing));
  const auto is_in_casing = [&](const Occurrence& found) {
    return casing == Casing::kAny ||
           has_capital(reader.vocabulary.text(found.forms[found.start])) == (casing == Casing::kCapital);
  };
  return {reader, {{word}}, static_cast<std::size_t>(surplus * static_cast<float>(sample)), tags, is_in_casing};
}

}  // namespace

Casing casing_of(const Reader& reader, WordId word, bool is_name) {
  const Casing casing = is_name ? Casing::kCapital : Casing::kLower;
  const float share = share_in(reader, word, casing);
  const auto count = static_cast<float>(reader.vocabulary.count(word));
  return share < kPrevailingShare && share * count >= kLeastInCasing ? casing : Casing::kAny;
}

std::shared_ptr<const ContextSample> ContextSample::of(const Reader& reader, WordId word, Casing casing,
                                                       std::size_t sample) {
  const std::uint64_t key = std::uint64_t{raw(word)} << 32 | sample << 2 | static_cast<std::uint64_t>(casing);
  return reader.cached(&EpochCaches::context_samples, key, [&] { return ContextSample(reader, word, casing, sample); });
}

ContextSample::ContextSample(const Reader& reader, WordId word, Casing casing, std::size_t sample,
                             const TagFilter& tags)
    : vocabulary_(reader.vocabulary),
      word_(word),
      dense_(reader.vectors.words(WordSpace::kDense)),
      concordance_(concordance_in(reader, word, casing, sample, tags)) {
  index_neighbors();
}

std::size_t ContextSample::bytes() const {
  return concordance_.bytes() + shares_.capacity() * sizeof(Share) + neighbors_.capacity() * sizeof(Neighbor);
}

float ContextSample::weight_of(WordId word) const {
  return word == word_ || vocabulary_.count(word) == 0 ? 0 : vocabulary_.idf(word);
}

void ContextSample::index_neighbors() {
  // Words are numbered as they are met, so that every store sums them in the same order.
  boost::unordered_flat_map<WordId, std::uint32_t> numbers;
  std::vector<std::uint32_t> words;
  std::vector<std::uint64_t> mentions;
  for (std::uint32_t line = 0; line < concordance_.size(); ++line) {
    const auto [around, centre] = concordance_.line(line);
    for (std::size_t at = 0; at < around.size(); ++at) {
      const std::size_t distance = std::max(at, centre) - std::min(at, centre);
      if (distance == 0 || distance > kTopicWords) continue;
      const auto [number, is_new] = numbers.try_emplace(around[at], words.size());
      if (is_new) words.push_back(raw(around[at]));
      mentions.push_back(Mention::key(number->second, line, distance));
    }
  }
  sort_keys(mentions);

  std::vector<float> squares(concordance_.size());
  const auto next_share = [&] { return static_cast<std::uint32_t>(shares_.size()); };
  shares_.reserve(mentions.size());
  auto mention = mentions.begin();
  dense_.for_each_of(words, [&](std::uint32_t id, const StoredVector& vector) {
    const float weight = weight_of(WordId{id});
    if (weight == 0) return;
    const std::uint32_t word = numbers[WordId{id}];
    while (Mention::word(*mention) != word) ++mention;
    const std::uint32_t first = next_share();
    for (; mention != mentions.end() && Mention::word(*mention) == word; ++mention) {
      const Share share{Mention::line(*mention), weight * nearness(Mention::distance(*mention))};
      squares[share.line] += share.weight * share.weight;
      shares_.push_back(share);
    }
    neighbors_.push_back({vector.unit, first, next_share()});
  });
  // As if the words of a line were orthogonal, which gives its topic about unit length.
  for (Share& share : shares_) share.weight /= std::sqrt(squares[share.line]);
}

OwnedMatrix<float> ContextSample::topics() const {
  OwnedMatrix<float> topics(concordance_.size(), dense_.centre().size());
  std::vector<float> centred(topics.columns());
  for (const Neighbor& neighbor : neighbors_) {
    scale(dense_.centre(), -1, centred);
    add_scaled(neighbor.vector, 1, centred);
    for (const auto [line, weight] : shares_of(neighbor)) add_scaled(centred, weight, topics.row(line));
  }
  for (std::size_t line = 0; line < topics.rows(); ++line) normalize(topics.row(line));
  return topics;
}

std::vector<float> ContextSample::topic_of(std::span<const ContextWord> words) const {
  std::vector<float> topic(dense_.centre().size());
  for (const auto [word, distance, is_before] : words) {
    const auto vector = dense_.find(raw(word));
    if (!vector || distance > kTopicWords) continue;
    const float weight = weight_of(word) * nearness(distance);
    add_scaled(vector->unit, weight, topic);
    add_scaled(dense_.centre(), -weight, topic);
  }
  normalize(topic);
  return topic;
}

std::vector<std::uint32_t> ContextSample::lines_like(std::span<const float> topic, float share) const {
  if (!has_direction(topic)) return {};
  std::vector<float> scores(concordance_.size());
  const float of_centre = dot(topic, dense_.centre());
  for (const Neighbor& neighbor : neighbors_) {
    const float likeness = dot(topic, neighbor.vector) - of_centre;
    for (const auto [line, weight] : shares_of(neighbor)) scores[line] += weight * likeness;
  }
  Top top(static_cast<std::size_t>(std::ceil(share * static_cast<float>(scores.size()))));
  for (std::uint32_t line = 0; line < scores.size(); ++line) top.offer({line, scores[line]});
  std::vector<std::uint32_t> lines;
  for (const Match match : std::move(top).take()) lines.push_back(match.id);
  return lines;
}

std::vector<float> ContextSample::shift(std::span<const std::uint32_t> lines) const {
  std::vector<float> sum(dense_.centre().size());
  if (lines.empty()) return sum;
  std::vector<float> line_weights(concordance_.size(), -kCommonGround / static_cast<float>(concordance_.size()));
  for (const std::uint32_t line : lines) line_weights[line] += 1 / static_cast<float>(lines.size());
  float total = 0;
  for (const Neighbor& neighbor : neighbors_) {
    float weight = 0;
    for (const Share share : shares_of(neighbor)) weight += share.weight * line_weights[share.line];
    add_scaled(neighbor.vector, weight, sum);
    total += weight;
  }
  add_scaled(dense_.centre(), -total, sum);
  normalize(sum);
  return sum;
}

}  // namespace freshet::substitution
