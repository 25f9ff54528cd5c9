// Reads a dump into a store, retrofits its words to WordNet, and exports them for gensim.
//
//   ingest_dump STORE DUMP WORDS.bin        The dump is a file, a folder or a URL, in any format and compression.

#include <freshet/export.hpp>
#include <freshet/ingest.hpp>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 4) throw freshet::UsageError("usage: ingest_dump STORE DUMP WORDS.bin");

  freshet::IngestOptions options;
  options.on_warning = [](std::string_view warning) { std::cerr << warning << '\n'; };
  options.on_progress = [](const freshet::IngestProgress& progress) { std::cerr << progress.records << " records\r"; };

  freshet::Writer writer(argv[1]);
  const freshet::IngestReport report = freshet::ingest(writer, {argv[2]}, options);
  if (!report.failure.empty()) throw freshet::InputError(report.failure);
  writer.add_lexicon("wordnet");

  const freshet::Snapshot snapshot = writer.finish();
  snapshot.check();
  const freshet::ExportReport exported = freshet::export_file(snapshot, freshet::ExportKind::kWords, argv[3]);
  std::cout << report.info.articles << " articles, " << exported.rows << " words with vectors\n";
} catch (const freshet::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
