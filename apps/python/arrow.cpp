#include "apps/python/arrow.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <iterator>
#include <optional>
#include <ranges>
#include <span>
#include <string_view>
#include <utility>

#include "freshet/errors.hpp"

namespace freshet::python {
namespace {

constexpr std::string_view kUnusable = "{}";

void append_string(std::string_view text, std::string& json) {
  const auto needs_escape = [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; };
  json += '"';
  for (auto at = text.begin();; ++at) {
    const auto plain = std::exchange(at, std::find_if(at, text.end(), needs_escape));
    json.append(plain, at);
    if (at == text.end()) break;
    if (*at == '\n') {
      json += "\\n";
    } else {
      fmt::format_to(std::back_inserter(json), "\\u{:04x}", static_cast<int>(*at));
    }
  }
  json += '"';
}

/// A buffer need not be aligned.
template <class Value>
Value load(const char* values, std::int64_t index = 0) {
  Value value;
  std::memcpy(&value, values + index * sizeof value, sizeof value);
  return value;
}

std::string_view column_name(const ArrowSchema& type) { return type.name != nullptr ? type.name : ""; }

/// The numbers that follow the colon of a format.
std::vector<int> parameters_of(std::string_view format) {
  std::vector<int> numbers;
  for (std::size_t at = format.find(':'); at != std::string_view::npos; at = format.find(',', at + 1)) {
    numbers.push_back(std::atoi(format.substr(at + 1).data()));
  }
  return numbers;
}

/// Metadata is a number of pairs, and then each key and each value after its size.
bool is_uuid(const ArrowSchema& type) {
  const char* at = type.metadata;
  if (at == nullptr) return false;
  const auto next_size = [&] { return load<std::int32_t>(std::exchange(at, at + sizeof(std::int32_t))); };
  const auto next_text = [&] {
    const std::size_t size = next_size();
    return std::string_view(std::exchange(at, at + size), size);
  };
  for (std::int32_t pairs = next_size(); pairs > 0; --pairs) {
    const std::string_view key = next_text();
    if (next_text() == "arrow.uuid" && key == "ARROW:extension:name") return true;
  }
  return false;
}

std::string uuid_text(std::string_view bytes) {
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += fmt::format("{:02x}", static_cast<unsigned char>(bytes[i]));
  }
  return text;
}

/// Of a number in two's complement, low byte first, whose last `scale` digits follow the point.
std::string decimal_text(std::string_view bytes, int scale) {
  const bool is_negative = static_cast<signed char>(bytes.back()) < 0;
  std::vector<unsigned char> rest(bytes.rbegin(), bytes.rend());
  for (unsigned char& byte : rest) byte ^= is_negative ? 0xFF : 0;
  std::string text;  // Backwards.
  // A negative number's magnitude is its complement plus one.
  for (int carry = is_negative ? 1 : 0; carry > 0 || std::ranges::max(rest) > 0; carry /= 10) {
    int remainder = 0;
    for (unsigned char& byte : rest) {
      const int dividend = remainder << 8 | byte;
      byte = dividend / 10;
      remainder = dividend % 10;
    }
    carry += remainder;
    text += static_cast<char>('0' + carry % 10);
  }
  if (scale < 0 && !text.empty()) text.insert(0, -scale, '0');
  text.resize(std::max<std::ptrdiff_t>({std::ssize(text), scale + 1, 1}), '0');
  if (scale > 0) text.insert(scale, 1, '.');
  if (is_negative) text += '-';
  return {text.rbegin(), text.rend()};
}

/// As Python prints a date. None outside its years.
std::optional<std::string> date_text(std::chrono::days since_1970) {
  using namespace std::chrono;
  if (sys_days(since_1970) < year(1) / 1 / 1 || sys_days(since_1970) > year(9999) / 12 / 31) return std::nullopt;
  const year_month_day date{sys_days(since_1970)};
  return fmt::format("{:04}-{:02}-{:02}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
}

/// As Python prints a datetime.
template <class Unit>
std::optional<std::string> time_text(Unit since_1970, bool has_zone) {
  using namespace std::chrono;
  const auto day = floor<days>(since_1970);
  const std::optional<std::string> date = date_text(day);
  if (!date) return std::nullopt;
  const hh_mm_ss<nanoseconds> time((since_1970 % days(1) + days(1)) % days(1));
  std::string fraction = time.subseconds() == 0ns ? "" : fmt::format(".{:09}", time.subseconds().count());
  if (fraction.ends_with("000")) fraction.resize(fraction.size() - 3);
  return fmt::format("{} {:02}:{:02}:{:02}{}{}", *date, time.hours().count(), time.minutes().count(),
                     time.seconds().count(), fraction, has_zone ? "+00:00" : "");
}

/// One value of an array. The letters of the formats are those of the C data interface.
class Cell {
 public:
  Cell(const ArrowSchema& type, const ArrowArray& array, std::int64_t index)
      : type_(type), array_(array), format_(type.format), at_(array.offset + index) {}

  void append_to(std::string& json) const {
    if (is_null()) {
      json += "null";
    } else if (const auto meant = referent()) {
      meant->append_to(json);
    } else if (const auto text = bytes(); text && (!is_binary() || simdjson::validate_utf8(*text))) {
      append_string(*text, json);
    } else if (format_ == "+s") {
      append_fields(json);
    } else if (format_ == "+m") {
      append_entries(offsets<std::int32_t>(), json);
    } else if (const auto range = items(); range && !is_embedding(*range)) {
      append_items(*range, json);
    } else if (const auto written = printed()) {
      append_string(*written, json);
    } else {
      json += literal();
    }
  }

  Cell field(std::int64_t number) const { return child(number, at_); }

  bool is_null() const {
    const bool has_bitmap = array_.n_buffers > 0 && !format_.starts_with("+u") && buffer(0) != nullptr;
    return format_ == "n" || (array_.null_count != 0 && has_bitmap && !bit(0));
  }

 private:
  using Range = std::pair<std::int64_t, std::int64_t>;

  /// Where a string of the format "vu" or "vz" is. A short one stands in place of the last three fields.
  struct View {
    static constexpr std::int32_t kMaxInline = 12;

    std::int32_t size;
    char prefix[4];
    std::int32_t buffer;
    std::int32_t offset;
  };

  bool is_binary() const { return !format_.ends_with('u') && format_ != "U"; }

  const char* buffer(std::int64_t number) const { return static_cast<const char*>(array_.buffers[number]); }
  bool bit(std::int64_t number) const { return (buffer(number)[at_ / 8] >> (at_ % 8) & 1) != 0; }
  std::string_view fixed_bytes(std::size_t size) const { return {buffer(1) + at_ * size, size}; }

  template <class Value>
  Value value() const {
    return load<Value>(buffer(1), at_);
  }

  Cell child(std::int64_t number, std::int64_t index) const {
    return {*type_.children[number], *array_.children[number], index};
  }

  /// The value that this one stands for: that of a dictionary, of a run or of a union.
  std::optional<Cell> referent() const {
    if (type_.dictionary != nullptr) return Cell(*type_.dictionary, *array_.dictionary, integer().value());
    if (format_ == "+r") {
      const auto runs = std::views::iota(std::int64_t{0}, array_.children[0]->length);
      const auto has_ended = [&](std::int64_t run) { return child(0, run).integer().value() <= at_; };
      return child(1, *std::ranges::partition_point(runs, has_ended));
    }
    if (!format_.starts_with("+u")) return std::nullopt;
    const std::vector<int> codes = parameters_of(format_);
    const auto number = std::ranges::find(codes, load<std::int8_t>(buffer(0), at_)) - codes.begin();
    return child(number, format_.starts_with("+ud") ? value<std::int32_t>() : at_);
  }

  std::optional<std::int64_t> integer() const {
    if (format_ == "c") return value<std::int8_t>();
    if (format_ == "C") return value<std::uint8_t>();
    if (format_ == "s") return value<std::int16_t>();
    if (format_ == "S") return value<std::uint16_t>();
    if (format_ == "i") return value<std::int32_t>();
    if (format_ == "I") return value<std::uint32_t>();
    if (format_ == "l" || format_ == "L") return value<std::int64_t>();
    return std::nullopt;
  }

  std::optional<double> real() const {
    if (format_ == "f") return value<float>();
    if (format_ == "g") return value<double>();
    return std::nullopt;
  }

  std::string literal() const {
    if (format_ == "b") return bit(1) ? "true" : "false";
    if (format_ == "L") return std::to_string(value<std::uint64_t>());
    if (const auto whole = integer()) return std::to_string(*whole);
    if (const auto number = real()) return std::isfinite(*number) ? fmt::format("{}", *number) : "null";
    return std::string(kUnusable);
  }

  /// A UUID, a decimal, a date or a time, as the same value in a dict is written.
  std::optional<std::string> printed() const {
    using namespace std::chrono;
    if (format_ == "w:16" && is_uuid(type_)) return uuid_text(fixed_bytes(16));
    if (format_.starts_with("d:")) {
      const std::vector<int> numbers = parameters_of(format_);  // Precision, scale, and bits unless they are 128.
      return decimal_text(fixed_bytes((numbers.size() > 2 ? numbers[2] : 128) / 8), numbers[1]);
    }
    if (format_ == "tdD") return date_text(days(value<std::int32_t>()));
    if (format_ == "tdm") return date_text(floor<days>(milliseconds(value<std::int64_t>())));
    const bool has_zone = !format_.ends_with(':');
    if (format_.starts_with("tss")) return time_text(seconds(value<std::int64_t>()), has_zone);
    if (format_.starts_with("tsm")) return time_text(milliseconds(value<std::int64_t>()), has_zone);
    if (format_.starts_with("tsu")) return time_text(microseconds(value<std::int64_t>()), has_zone);
    if (format_.starts_with("tsn")) return time_text(nanoseconds(value<std::int64_t>()), has_zone);
    return std::nullopt;
  }

  template <class Offset>
  Range offsets() const {
    return {value<Offset>(), load<Offset>(buffer(1), at_ + 1)};
  }

  template <class Offset>
  Range offset_and_size() const {
    return {value<Offset>(), value<Offset>() + load<Offset>(buffer(2), at_)};
  }

  std::optional<std::string_view> bytes() const {
    if (format_ == "vu" || format_ == "vz") {
      const auto view = value<View>();
      const char* const in_place = buffer(1) + at_ * sizeof(View) + sizeof view.size;
      return std::string_view(view.size <= View::kMaxInline ? in_place : buffer(2 + view.buffer) + view.offset,
                              view.size);
    }
    if (format_.starts_with("w:") && !is_uuid(type_)) return fixed_bytes(parameters_of(format_)[0]);
    const bool is_large = format_ == "U" || format_ == "Z";
    if (!is_large && format_ != "u" && format_ != "z") return std::nullopt;
    const auto [begin, end] = is_large ? offsets<std::int64_t>() : offsets<std::int32_t>();
    return std::string_view(buffer(2) + begin, end - begin);
  }

  std::optional<Range> items() const {
    if (format_ == "+l") return offsets<std::int32_t>();
    if (format_ == "+L") return offsets<std::int64_t>();
    if (format_ == "+vl") return offset_and_size<std::int32_t>();
    if (format_ == "+vL") return offset_and_size<std::int64_t>();
    if (!format_.starts_with("+w:")) return std::nullopt;
    const std::int64_t size = parameters_of(format_)[0];
    return Range{at_ * size, (at_ + 1) * size};
  }

  /// A list of whole numbers may be one of ids, which pandas makes real if it has a gap.
  bool is_embedding(Range range) const {
    if (std::strchr("efg", type_.children[0]->format[0]) == nullptr) return false;
    return std::ranges::any_of(std::views::iota(range.first, range.second), [&](std::int64_t item) {
      const std::optional<double> number = child(0, item).real();
      return !number || (!child(0, item).is_null() && std::abs(*number - std::trunc(*number)) > 0);
    });
  }

  void append_items(Range range, std::string& json) const {
    json += '[';
    for (std::int64_t item = range.first; item < range.second; ++item) {
      if (item > range.first) json += ',';
      child(0, item).append_to(json);
    }
    json += ']';
  }

  void append_fields(std::string& json) const {
    json += '{';
    for (std::int64_t number = 0; number < type_.n_children; ++number) {
      if (number > 0) json += ',';
      append_string(column_name(*type_.children[number]), json);
      json += ':';
      field(number).append_to(json);
    }
    json += '}';
  }

  /// Of a map, as the fields of an object.
  void append_entries(Range range, std::string& json) const {
    json += '{';
    for (std::int64_t item = range.first; item < range.second; ++item) {
      if (item > range.first) json += ',';
      const Cell entry = child(0, item);
      std::string key;
      entry.field(0).append_to(key);
      if (key.starts_with('"')) {
        json += key;
      } else {
        append_string(key, json);
      }
      json += ':';
      entry.field(1).append_to(json);
    }
    json += '}';
  }

  const ArrowSchema& type_;
  const ArrowArray& array_;
  std::string_view format_;
  std::int64_t at_;  ///< In the array's buffers.
};

}  // namespace

ArrowLines::ArrowLines(ArrowArrayStream& stream) : stream_(std::exchange(stream, {})) {
  if (stream_.release == nullptr) throw InputError("the table's stream has been read already");
  require_success(stream_.get_schema(&stream_, &schema_));
  if (std::string_view(schema_.format) != "+s") {
    throw InputError("this is one column; give a table, with the columns id or title, and text");
  }
  for (std::int64_t column = 0; column < schema_.n_children; ++column) {
    const std::string_view name = column_name(*schema_.children[column]);
    auto found = std::ranges::find(fields_, name, &Field::name);
    if (found == fields_.end()) found = fields_.insert(found, {name});
    found->columns.push_back(column);
  }
}

std::string ArrowLines::read() {
  constexpr std::size_t kEnoughBytes = 1 << 20;
  while (row_ == batch_.length) {
    batch_.reset();
    row_ = 0;
    require_success(stream_.get_next(&stream_, &batch_));
    if (batch_.release == nullptr) return {};
  }
  std::string lines;
  for (; row_ < batch_.length && lines.size() < kEnoughBytes; ++row_) append_row(lines);
  return lines;
}

void ArrowLines::append_row(std::string& lines) const {
  const Cell row(schema_, batch_, row_);
  lines += '{';
  for (const auto& [name, columns] : row.is_null() ? std::span<const Field>() : fields_) {
    if (columns[0] > 0) lines += ',';
    append_string(name, lines);
    lines += columns.size() > 1 ? ":[" : ":";
    for (const std::int64_t column : columns) {
      if (column != columns[0]) lines += ',';
      row.field(column).append_to(lines);
    }
    if (columns.size() > 1) lines += ']';
  }
  lines += "}\n";
}

void ArrowLines::require_success(int code) {
  if (code == 0) return;
  const char* const cause = stream_.get_last_error(&stream_);
  throw InputError(fmt::format("the table cannot be read: {}", cause != nullptr ? cause : std::strerror(code)));
}

}  // namespace freshet::python
