#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pipelines/ingest/feeder.hpp"

namespace freshet::input {

/// Walks through a job's inputs and the members of their archives, and gives each document to the feeder.
class Reader {
 public:
  Reader(const Job& job, Destination& destination, Feeder& feeder, Progress& progress);

  /// Goes on from the store's position, if the inputs up to there are as they were. Throws Stopped or InputError.
  void read(std::vector<Input> inputs);

  /// The name of a file that gave no records, being empty or of no known format; empty if there was none.
  const std::string& barren_file() const noexcept { return barren_file_; }
  bool has_resumed() const noexcept { return has_resumed_; }

 private:
  Position starting_position(std::span<Share> shares);
  void read_share(const Share& share, std::unique_ptr<InputText> text, const Position& start);
  void read_archive(std::unique_ptr<Lookahead> bytes, const Position& start);
  void read_document(Document& document, const Share& share, const Position& start);
  std::optional<Document> open(std::unique_ptr<Lookahead> bytes, InputText* origin, const std::string& path,
                               bool among_others);
  void compare_language(const Format& format, const std::string& name);

  const Job& job_;
  Destination& destination_;
  Feeder& feeder_;
  Progress& progress_;
  Access access_;
  Trail trail_{job_};
  std::string barren_file_;
  bool has_resumed_ = false;
  bool has_compared_language_ = false;
};

}  // namespace freshet::input
