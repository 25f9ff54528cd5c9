#include "engine/substitution/sense_induction.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "operators/algebra/kernels.hpp"
#include "operators/substitution/clusters.hpp"

namespace freshet::substitution {
namespace {

/// A collocate stands within this many content words of an occurrence.
constexpr std::size_t kCollocateReach = 4;
constexpr std::size_t kMostCollocates = 300;
/// Fewer lines may have a collocate by chance, and fewer collocates may be one name.
constexpr std::size_t kLeastLines = 3;
constexpr std::size_t kLeastCollocates = 3;
/// The mean cosine that joins collocates, and the cosine of topics that makes two senses one.
constexpr float kLinkingCosine = 0.2F;
constexpr float kMergingCosine = 0.55F;
/// How much of the mean of all lines' topics is taken from that of some.
constexpr float kCommonTopic = 0.5F;
constexpr std::size_t kMostSenses = 6;
constexpr float kLeastShare = 0.01F;

struct Collocate {
  /// High for one that is both frequent and particular.
  float salience() const { return std::sqrt(static_cast<float>(lines.size())) * pmi; }

  WordId word;
  std::vector<std::uint32_t> lines;
  float pmi = 0;
  std::vector<float> vector;  // In `dense`, less the corpus's mean.
};

std::vector<Collocate> words_beside(const Concordance& concordance) {
  boost::unordered_flat_map<WordId, std::size_t> places;
  std::vector<Collocate> all;
  for (std::uint32_t line = 0; line < concordance.size(); ++line) {
    const auto [words, centre] = concordance.line(line);
    const std::size_t end = std::min(words.size(), centre + kCollocateReach + 1);
    for (std::size_t at = centre - std::min(centre, kCollocateReach); at < end; ++at) {
      if (at == centre) continue;
      const auto [place, is_new] = places.try_emplace(words[at], all.size());
      if (is_new) all.push_back({words[at]});
      std::vector<std::uint32_t>& lines = all[place->second].lines;
      if (lines.empty() || lines.back() != line) lines.push_back(line);
    }
  }
  return all;
}

/// The words that stand beside the word more often than by chance, the most salient first.
std::vector<Collocate> collocates_of(const Reader& reader, WordId word, const Concordance& concordance) {
  const VectorSpace dense = reader.vectors.words(WordSpace::kDense);
  std::vector<Collocate> all = words_beside(concordance);
  std::erase_if(all, [&](const Collocate& each) {
    return each.lines.size() < kLeastLines || each.word == word || !dense.find(raw(each.word));
  });
  const float places = static_cast<float>(2 * kCollocateReach * concordance.size());
  for (Collocate& each : all) {
    const float share =
        static_cast<float>(reader.vocabulary.count(each.word) + 1) / static_cast<float>(reader.vocabulary.tokens());
    each.pmi = std::log(static_cast<float>(each.lines.size()) / (places * share));
  }
  std::erase_if(all, [](const Collocate& each) { return each.pmi <= 0; });
  std::ranges::stable_sort(all, std::greater(), &Collocate::salience);
  all.resize(std::min(all.size(), kMostCollocates));
  for (Collocate& each : all) {
    each.vector = dense.find(raw(each.word))->floats(dense.centre().size());
    add_scaled(dense.centre(), -1, each.vector);
    normalize(each.vector);
  }
  return all;
}

class SenseInducer {
 public:
  SenseInducer(std::vector<Collocate> collocates, OwnedMatrix<float> topics)
      : collocates_(std::move(collocates)), topics_(std::move(topics)), mean_(topics_.columns()) {
    for (std::size_t line = 0; line < topics_.rows(); ++line) {
      add_scaled(topics_.row(line), 1 / static_cast<float>(topics_.rows()), mean_);
    }
  }

  std::vector<InducedSense> run() const {
    std::vector<Cluster> clusters = link_by_average(describe_collocates().view(), kLinkingCosine);
    std::erase_if(clusters, [](const Cluster& cluster) { return cluster.size() < kLeastCollocates; });
    std::vector<Group> groups = with_lines(clusters);
    while (merge_nearest(groups)) {
    }
    std::ranges::stable_sort(groups, std::greater(), [](const Group& group) { return group.lines.size(); });
    float lines = 0;
    for (const Group& group : groups) lines += static_cast<float>(group.lines.size());
    std::vector<InducedSense> senses;
    for (Group& group : groups) {
      if (senses.size() == kMostSenses || static_cast<float>(group.lines.size()) < kLeastShare * lines) break;
      senses.push_back({by_telling(group.collocates), by_typicality(std::move(group.lines))});
    }
    if (!senses.empty() || topics_.rows() == 0) return senses;
    Cluster all(topics_.rows());
    std::iota(all.begin(), all.end(), 0);
    return {{{}, by_typicality(std::move(all))}};
  }

 private:
  struct Group {
    Cluster collocates;
    Cluster lines;
    std::vector<float> topic;
  };

  std::vector<float> topic_of(std::span<const std::uint32_t> lines) const {
    std::vector<float> topic(mean_.size());
    for (const std::uint32_t line : lines) add_scaled(topics_.row(line), 1, topic);
    add_scaled(mean_, -kCommonTopic * static_cast<float>(lines.size()), topic);
    normalize(topic);
    return topic;
  }

  // A row for each collocate: its own vector plus the topic of the lines that it is in.
  OwnedMatrix<float> describe_collocates() const {
    OwnedMatrix<float> rows(collocates_.size(), mean_.size());
    for (std::size_t i = 0; i < collocates_.size(); ++i) {
      add_scaled(collocates_[i].vector, 1, rows.row(i));
      add_scaled(topic_of(collocates_[i].lines), 1, rows.row(i));
      normalize(rows.row(i));
    }
    return rows;
  }

  // Gives each line to the cluster whose collocates weigh most in it, if it has any.
  std::vector<Group> with_lines(std::span<const Cluster> clusters) const {
    std::vector<Group> groups;
    std::vector<Match> best(topics_.rows(), {0, 0});
    for (const Cluster& cluster : clusters) {
      std::vector<float> weights(best.size());
      for (const std::uint32_t i : cluster) {
        for (const std::uint32_t line : collocates_[i].lines) weights[line] += collocates_[i].pmi;
      }
      for (std::size_t line = 0; line < best.size(); ++line) {
        if (weights[line] > best[line].score) best[line] = {static_cast<std::uint32_t>(groups.size()), weights[line]};
      }
      groups.push_back({cluster});
    }
    for (std::uint32_t line = 0; line < best.size(); ++line) {
      if (best[line].score > 0) groups[best[line].id].lines.push_back(line);
    }
    for (Group& group : groups) group.topic = topic_of(group.lines);
    return groups;
  }

  // Merges the two groups with the most alike topics. False if no two are alike enough.
  bool merge_nearest(std::vector<Group>& groups) const {
    float highest = kMergingCosine;
    std::size_t kept = 0;
    std::size_t gone = 0;
    for (std::size_t b = 1; b < groups.size(); ++b) {
      for (std::size_t a = 0; a < b; ++a) {
        const float cosine = dot(groups[a].topic, groups[b].topic);
        if (cosine > highest) std::tie(highest, kept, gone) = std::tuple(cosine, a, b);
      }
    }
    if (gone == 0) return false;
    std::ranges::copy(groups[gone].collocates, std::back_inserter(groups[kept].collocates));
    std::ranges::copy(groups[gone].lines, std::back_inserter(groups[kept].lines));
    groups[kept].topic = topic_of(groups[kept].lines);
    groups.erase(groups.begin() + static_cast<std::ptrdiff_t>(gone));
    return true;
  }

  // A telling collocate is salient, and like the others of its sense.
  std::vector<WordId> by_telling(Cluster cluster) const {
    std::vector<float> centre(mean_.size());
    for (const std::uint32_t i : cluster) add_scaled(collocates_[i].vector, collocates_[i].salience(), centre);
    std::ranges::stable_sort(cluster, std::greater(), [&](std::uint32_t i) {
      return collocates_[i].salience() * dot(centre, collocates_[i].vector);
    });
    std::vector<WordId> words;
    for (const std::uint32_t i : cluster) words.push_back(collocates_[i].word);
    return words;
  }

  Cluster by_typicality(Cluster lines) const {
    const std::vector<float> topic = topic_of(lines);
    std::vector<float> cosines(topics_.rows());
    for (const std::uint32_t line : lines) cosines[line] = dot(topic, topics_.row(line));
    std::ranges::stable_sort(lines, std::greater(), [&](std::uint32_t line) { return cosines[line]; });
    return lines;
  }

  std::vector<Collocate> collocates_;
  OwnedMatrix<float> topics_;
  std::vector<float> mean_;  // Of the topics.
};

}  // namespace

std::vector<InducedSense> induce_senses(const Reader& reader, WordId word, const ContextSample& sample) {
  return SenseInducer(collocates_of(reader, word, sample.concordance()), sample.topics()).run();
}

}  // namespace freshet::substitution
