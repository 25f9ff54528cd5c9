#include "pipelines/ingest/packer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "operators/text/unicode.hpp"

namespace freshet::input {
namespace {

/// Further bad records are only counted, so that a wrong file does not bury the terminal.
constexpr std::uint64_t kMaxWarnings = 100;

}  // namespace

/// What one parcel holds before it is parsed, and what it has to report afterwards.
class Packer::Load {
 public:
  explicit Load(Packer& packer)
      : pieces_(std::exchange(packer.pieces_, {})),
        policy_(packer.policy_),
        warn_(packer.warn_),
        keys_(packer.keys_),
        total_(packer.tally_) {}

  std::vector<Article> parse() {
    std::vector<Article> articles;
    for (const Piece& piece : std::exchange(pieces_, {})) {
      if (halts()) break;
      Batch batch = parse_records(*piece.origin->format, piece.chunk.records, policy_);
      if (piece.chunk.oversized_line) batch.bad.push_back({*piece.chunk.oversized_line, oversized_cause()});
      std::erase_if(batch.articles, [&](const Article& article) { return !keys_.owns(article); });
      count(batch, piece.origin->name);
      std::ranges::move(batch.articles, std::back_inserter(articles));
    }
    return articles;
  }

  bool report() const {
    total_->pages += own_.pages;
    total_->skipped += own_.skipped;
    total_->deletions += own_.deletions;
    total_->latest_timestamp = std::max(total_->latest_timestamp, own_.latest_timestamp);
    total_->found_paths.insert(own_.found_paths.begin(), own_.found_paths.end());
    if (total_->bad == 0 && !faults_.empty()) total_->first_fault = faults_.front();
    if (halts()) {
      ++total_->bad;
      total_->halted = true;
      return false;
    }
    for (const std::string& fault : faults_) {
      if (++total_->bad <= kMaxWarnings) warn_(fault);
      if (total_->bad == kMaxWarnings + 1) warn_("further bad records are counted, but not shown");
    }
    return true;
  }

 private:
  bool halts() const { return policy_ == OnBadRecord::kStop && !faults_.empty(); }

  void count(const Batch& batch, const std::string& name) {
    own_.skipped += batch.unwanted;
    for (const Article& article : batch.articles) {
      const bool is_blank_page = article.redirect_to.empty() && is_blank(article.text);
      ++(article.deleted ? own_.deletions : is_blank_page ? own_.skipped : own_.pages);
    }
    own_.latest_timestamp = std::max(own_.latest_timestamp, batch.latest_timestamp);
    own_.found_paths.insert(batch.found_paths.begin(), batch.found_paths.end());
    for (const BadRecord& bad : batch.bad) faults_.push_back(fmt::format("{}:{}: {}", name, bad.line, bad.cause));
  }

  std::vector<Piece> pieces_;
  OnBadRecord policy_;
  std::function<void(std::string_view)> warn_;
  Shard keys_;
  std::shared_ptr<Tally> total_;
  Tally own_;
  std::vector<std::string> faults_;
};

Packer::Packer(const Job& job, std::shared_ptr<Tally> tally)
    : policy_(job.strict ? OnBadRecord::kStop : OnBadRecord::kSkip), warn_(job.warn), tally_(std::move(tally)) {}

void Packer::add(std::shared_ptr<const Origin> origin, Chunk chunk) {
  if (chunk.records.empty() && !chunk.oversized_line) return;
  bytes_ += chunk.bytes + sizeof(Piece);
  pieces_.push_back({std::move(origin), std::move(chunk)});
}

InputBatch Packer::pack() {
  const auto load = std::make_shared<Load>(*this);
  return {.bytes = std::exchange(bytes_, 0),
          .parse = [load] { return load->parse(); },
          .proceed = [load] { return load->report(); },
          .skip = [tally = tally_] { return tally->halted.load(); }};
}

}  // namespace freshet::input
