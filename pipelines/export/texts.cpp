#include "pipelines/export/texts.hpp"

#include <optional>
#include <string>
#include <vector>

#include "engine/query/words.hpp"
#include "pipelines/export/labels.hpp"

namespace freshet::exports {
namespace {

/// Empty for a stop word or a removed one.
std::string token_of(const State& state, FormId form) {
  const WordId word = state.catalogue.form(form).word;
  return word == kNo<WordId> || state.catalogue.word(word).count == 0 ? "" : display_word(state, word);
}

/// Calls `make` once for each id.
template <Identifier Id>
auto remembered(const State& state, std::size_t ids, std::string (*make)(const State&, Id)) {
  return [&state, make, known = std::vector<std::optional<std::string>>(ids)](Id id) mutable -> const std::string& {
    std::optional<std::string>& text = known[raw(id)];
    if (!text) text = make(state, id);
    return *text;
  };
}

}  // namespace

std::size_t write_tokens(const State& state, vectors::OutputFile& file, const ExportOptions& options) {
  std::size_t lines = 0;
  auto token = remembered(state, state.catalogue.forms().size(), token_of);
  state.catalogue.for_each_record([&](ArticleId, const Record& record) {
    if (!record.is_article()) return;
    std::string line;
    for (const FormId form : state.texts.forms(record.text)) {
      if (state.texts.form_table().kind(form) != FormKind::kContent || token(form).empty()) continue;
      line.append(line.empty() ? "" : " ").append(token(form));
    }
    file.write(line + '\n');
    ++lines;
    if (options.on_progress) options.on_progress(lines, state.totals.articles);
  });
  return lines;
}

std::size_t write_graph(const State& state, vectors::OutputFile& file) {
  auto name = remembered(state, state.catalogue.keys().size(), graph_label);
  std::size_t lines = 0;
  state.catalogue.for_each_record([&](ArticleId article, const Record& record) {
    const std::vector<ArticleId> targets =
        record.is_article() ? state.links().targets(article) : std::vector<ArticleId>();
    if (targets.empty()) return;
    std::string line = name(article);
    for (const ArticleId target : targets) line.append("\t").append(name(target));
    file.write(line + '\n');
    ++lines;
  });
  return lines;
}

}  // namespace freshet::exports
