#include "pipelines/export/texts.hpp"

#include <optional>
#include <string>
#include <vector>

#include "pipelines/export/labels.hpp"

namespace freshet::exports {
namespace {

/// What answers call each word, by its id. Empty for a stop word or a removed one.
std::vector<std::string> displayed_words(const Reader& reader) {
  constexpr std::size_t kWordsPerTask = 1024;
  std::vector<std::string> words(reader.vocabulary.id_bound());
  reader.for_each(words.size(), kWordsPerTask, [&](std::size_t id) {
    const auto word = static_cast<WordId>(id);
    if (reader.vocabulary.count(word) > 0) words[id] = reader.vocabulary.display(word);
  });
  return words;
}

std::string line_of_tokens(const Reader& reader, ArticleId article, std::span<const std::string> words) {
  FormDecoder decode;
  const std::span<const FormId> forms = decode(reader.corpus.encoded(reader.corpus.text_of(article)));
  std::string line;
  for (const WordId word : reader.corpus.form_table().content_words(forms)) {
    if (!words[raw(word)].empty()) line.append(words[raw(word)]).push_back(' ');
  }
  if (!line.empty()) line.pop_back();
  return std::move(line) + '\n';
}

}  // namespace

std::size_t write_tokens(const Reader& reader, vectors::OutputFile& file, const ExportOptions& options) {
  constexpr std::size_t kLinesAtOnce = 256;
  constexpr std::size_t kLinesPerTask = 8;
  const std::vector<std::string> words = displayed_words(reader);
  std::vector<ArticleId> articles;
  reader.articles.for_each([&](ArticleId article) { articles.push_back(article); });
  for (std::size_t done = 0; done < articles.size();) {
    std::vector<std::string> lines(std::min(kLinesAtOnce, articles.size() - done));
    reader.for_each(lines.size(), kLinesPerTask,
                    [&](std::size_t i) { lines[i] = line_of_tokens(reader, articles[done + i], words); });
    for (const std::string& line : lines) file.write(line);
    done += lines.size();
    if (options.on_progress) options.on_progress(done, articles.size());
  }
  return articles.size();
}

std::size_t write_graph(const Reader& reader, vectors::OutputFile& file, const ExportOptions& options) {
  std::vector<std::string> labels(reader.articles.id_bound());  // Empty until they are needed.
  const auto name = [&](ArticleId article) -> const std::string& {
    std::string& label = labels[raw(article)];
    if (label.empty()) label = graph_label(reader, article);
    return label;
  };
  std::size_t lines = 0;
  std::uint64_t done = 0;
  reader.articles.for_each([&](ArticleId article) {
    if (options.on_progress) options.on_progress(++done, reader.articles.count());
    const std::vector<ArticleId> targets = reader.articles.targets(article);
    if (targets.empty()) return;
    std::string line = name(article);
    for (const ArticleId target : targets) line.append("\t").append(name(target));
    file.write(line + '\n');
    ++lines;
  });
  return lines;
}

}  // namespace freshet::exports
