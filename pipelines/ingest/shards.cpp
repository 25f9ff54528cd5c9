#include "pipelines/ingest/shards.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "operators/primitives/hash.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/titles.hpp"
#include "pipelines/formats/detection.hpp"
#include "pipelines/ingest/document.hpp"
#include "pipelines/ingest/tar.hpp"

namespace freshet::input {
namespace {

/// Where part `index` of `count` starts in `total`.
std::uint64_t start_of_part(std::uint64_t total, std::uint32_t index, std::uint32_t count) {
  return total / count * index + total % count * index / count;
}

bool can_split(Input& input, const ReadOptions& options, const Access& access) try {
  if (input.kind == Input::Kind::kPipe) return false;
  std::unique_ptr<InputText> text = InputText::open(input, access);
  InputText* const origin = text.get();
  auto bytes = std::make_unique<Lookahead>(std::move(text));
  return !is_tar(*bytes) && Document(std::move(bytes), origin, input.path, options).can_split();
} catch (const UnknownFormat&) {
  return false;
}

/// Every input keeps a share, if only an empty one, so that all shards take their language from the same.
void divide_bytes(std::vector<Share>& shares, Shard shard) {
  std::uint64_t total = 0;
  for (const Share& share : shares) total += *share.input.size;
  std::uint64_t begin = start_of_part(total, shard.index, shard.count);
  std::uint64_t end = start_of_part(total, shard.index + 1, shard.count);
  for (Share& share : shares) {
    const std::uint64_t size = *share.input.size;
    share.begin = std::min(begin, size);
    if (end < size || share.begin == size) share.end = std::min(end, size);
    begin -= share.begin;
    end -= std::min(end, size);
  }
}

}  // namespace

Shard Shard::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto index = to_number<std::uint32_t>(text.substr(0, slash));
  const auto count = to_number<std::uint32_t>(text.substr(slash + 1));
  if (slash == std::string_view::npos || !index || !count || *index >= *count) {
    throw UsageError(fmt::format("--shard takes I/N with I from 0 to N - 1, such as 0/4, not \"{}\"", text));
  }
  return {.index = *index, .count = *count};
}

bool Shard::owns(const Article& article) const {
  if (count == 1) return true;
  const std::string key =
      article.id.empty() ? normalize_title(article.title, article.case_sensitive_titles) : article.id;
  return hash64(key) % count == index;
}

Plan plan_shard(std::vector<Input> inputs, Shard shard, const ReadOptions& options, const Access& access) {
  const bool by_file = shard.count == 1 || inputs.size() >= shard.count;
  const std::size_t first = by_file ? start_of_part(inputs.size(), shard.index, shard.count) : 0;
  const std::size_t last = by_file ? start_of_part(inputs.size(), shard.index + 1, shard.count) : inputs.size();
  Plan plan;
  for (std::size_t at = first; at < last; ++at) plan.shares.push_back({std::move(inputs[at])});
  if (by_file) return plan;
  if (std::ranges::all_of(plan.shares, [&](Share& share) { return can_split(share.input, options, access); })) {
    divide_bytes(plan.shares, shard);
  } else {
    plan.keys = shard;
  }
  return plan;
}

}  // namespace freshet::input
