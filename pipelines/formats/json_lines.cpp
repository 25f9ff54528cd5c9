#include "pipelines/formats/json_lines.hpp"

#include <string>
#include <vector>

#include "pipelines/formats/json_format.hpp"

namespace freshet::input {

Batch parse_json_lines(std::string_view body) {
  std::string padded;
  padded.reserve(body.size() + kRecordPadding);
  padded.append(body).append(kRecordPadding, ' ');
  std::vector<Record> records;
  std::string_view rest(padded.data(), body.size());
  for (std::uint64_t line = 1; !rest.empty(); ++line) {
    const std::string_view text = rest.substr(0, rest.find('\n'));
    if (const std::string_view record = trim_record(text); !record.empty()) records.push_back({record, line});
    rest.remove_prefix(std::min(text.size() + 1, rest.size()));
  }
  return parse_records(*json_lines_format({.format = "jsonl"}), records, OnBadRecord::kStop);
}

}  // namespace freshet::input
