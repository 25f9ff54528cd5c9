#include "engine/similarity/word_model.hpp"

#include "operators/algebra/kernels.hpp"

namespace freshet {
namespace {

class StoredModel final : public WordModel {
 public:
  StoredModel(const Vectors& vectors, WordSpace space) : vectors_(vectors), space_(space) {}

  std::vector<float> vector(std::span<const Term> terms) const override { return vectors_.of_terms(space_, terms); }

  std::vector<Match> nearest(std::span<const float> query, std::span<const Term> /*terms*/,
                             const Search& search) const override {
    return vectors_.nearest(space_, query, search);
  }

 private:
  const Vectors& vectors_;
  WordSpace space_;
};

// Its rows are as of the last settle, so some may be of words that have gone since.
class LlrModel final : public WordModel {
 public:
  explicit LlrModel(const Reader& reader) : reader_(reader) {
    if (reader.settings.preset != "pucci")
      throw UsageError("the space llr is only in a store made with `preset` pucci");
    if (reader.vocabulary.tokens() > 0 && reader.vectors.llr_words() == 0) {
      throw NotFound("the space llr has no words; it is built when the store settles, so run `freshet settle`");
    }
  }

  std::vector<float> vector(std::span<const Term> terms) const override {
    std::vector<float> sum(llr::columns_for(reader_.vectors.llr_words()));
    for (const Term term : terms) {
      const auto row = reader_.vectors.llr_row(term.word);
      if (row && reader_.vocabulary.has_vector(term.word)) llr::add_scaled(*row, static_cast<float>(term.count), sum);
    }
    normalize(sum);
    return sum;
  }

  std::vector<Match> nearest(std::span<const float> query, std::span<const Term> /*terms*/,
                             const Search& search) const override {
    Top top(search.count, reader_.vocabulary.order());
    reader_.vectors.for_each_llr_row([&](WordId word, std::span<const llr::Cell> row) {
      const Match match{raw(word), llr::dot(query, row)};
      if (match.score >= top.bar() && reader_.vocabulary.has_vector(word) && search.accepts(match.id)) top.offer(match);
    });
    return std::move(top).take();
  }

 private:
  const Reader& reader_;
};

}  // namespace

std::unique_ptr<WordModel> word_model(const Reader& reader, WordSpace space, bool exact) {
  switch (space) {
    case WordSpace::kRetrofit:
    case WordSpace::kDense:
      return std::make_unique<StoredModel>(reader.vectors, space);
    case WordSpace::kRi:
      return random_index_model(reader, exact);
    case WordSpace::kLlr:
      return std::make_unique<LlrModel>(reader);
    case WordSpace::kEsa:
    case WordSpace::kEsaGraph:
    case WordSpace::kNesa:
      return concept_model(reader, space, exact);
  }
  throw UsageError("there is no such space of words");
}

}  // namespace freshet
