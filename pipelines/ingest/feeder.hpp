#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "pipelines/ingest/destination.hpp"
#include "pipelines/ingest/document.hpp"
#include "pipelines/ingest/job.hpp"
#include "pipelines/ingest/packer.hpp"
#include "pipelines/ingest/position.hpp"

namespace freshet::input {

/// Ends the reading of a job that was told to stop, or has met a bad record while strict.
struct Stopped {};

/// Passes the records of documents to the engine, with the position after them. A parcel goes when it is full or has
/// waited a moment, so a slow source is published as it comes.
class Feeder {
 public:
  Feeder(const Job& job, Destination& destination) : job_(job), destination_(destination), packer_(job, tally_) {}

  void keep_only(Shard keys) noexcept { packer_.keep_only(keys); }

  /// Reads the document's text, which starts at `start`. If that `reaches_end`, a truncation there is an InputError.
  /// Whatever ends it, the whole records before that are kept for the next parcel.
  void feed(Document& document, std::string name, Position start, bool reaches_end);
  /// For the wait handler of every source. Throws Stopped, as feed() does.
  void on_wait();

  /// Submits what is waiting.
  void flush();
  /// As flush(), once every input has been read.
  void close();

  const Tally& tally() const noexcept { return *tally_; }

 private:
  using Clock = std::chrono::steady_clock;

  struct Current {
    Document& document;
    std::shared_ptr<const Origin> origin;
    Cutter cutter;
  };

  void read(Current& current);
  void collect(Current& current);
  bool is_due() const;
  void throw_if_stopped() const;

  const Job& job_;
  Destination& destination_;
  std::shared_ptr<Tally> tally_ = std::make_shared<Tally>();
  Packer packer_;
  Current* current_ = nullptr;  ///< While its text is being read.
  Position position_;           ///< After the last record that the packer has been given.
  Clock::time_point last_flush_ = Clock::now();
  bool has_submitted_ = false;
};

}  // namespace freshet::input
