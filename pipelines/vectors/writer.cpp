#include "pipelines/vectors/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>

#include "freshet/errors.hpp"
#include "operators/bytes.hpp"

namespace freshet::vectors {
namespace {

/// Large enough to make the cost of a system call small.
constexpr std::size_t kBufferBytes = 256 << 10;

/// Version 1.0 of the format, padded so that the numbers are aligned.
std::string npy_header(std::size_t rows, std::size_t dimensions) {
  constexpr std::string_view kMagic("\x93NUMPY\x01\x00", 8);
  constexpr std::uint16_t kDescriptionBytes = 128 - kMagic.size() - sizeof(std::uint16_t);
  const std::string description =
      fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", rows, dimensions);
  return fmt::format("{}{}{:<{}}\n", kMagic, text_of(object_bytes(kDescriptionBytes)), description,
                     kDescriptionBytes - 1);
}

/// As " %.6f" does. The components of unit vectors take a path that is several times as fast.
void append_numbers(std::string& text, std::span<const float> vector) {
  if (!std::ranges::all_of(vector, [](float value) { return std::abs(value) < 9; })) {
    text += fmt::format(" {:.6f}", fmt::join(vector, " "));
    return;
  }
  const std::size_t start = text.size();
  text.resize(start + vector.size() * std::string_view(" -0.123456").size());
  char* out = text.data() + start;
  for (const float value : vector) {
    *out++ = ' ';
    *out = '-';
    out += value < 0;
    auto millionths = static_cast<std::uint32_t>(std::lrint(std::abs(value) * 1e6));
    out[0] = static_cast<char>('0' + millionths / 1'000'000);
    out[1] = '.';
    for (const int place : {6, 4, 2}) {
      out[place] = static_cast<char>('0' + millionths % 100 / 10);
      out[place + 1] = static_cast<char>('0' + millionths % 10);
      millionths /= 100;
    }
    out += std::string_view("0.123456").size();
  }
  text.resize(static_cast<std::size_t>(out - text.data()));
}

/// With `substitute` for whatever would end the label early.
void append_label(std::string& text, std::string_view label, char substitute) {
  const auto is_break = [](unsigned char c) { return c <= ' '; };
  std::ranges::replace_copy_if(label, std::back_inserter(text), is_break, substitute);
}

}  // namespace

std::vector<std::string> format_names() { return {"text", "binary", "glove", "npy"}; }

Format choose_format(const std::optional<std::string>& name, std::string_view path, Format usual) {
  if (name) {
    const std::vector<std::string> names = format_names();
    const auto found = std::ranges::find(names, *name);
    if (found == names.end()) throw UsageError(fmt::format("the formats of vectors are {}", fmt::join(names, ", ")));
    return static_cast<Format>(found - names.begin());
  }
  if (path.ends_with(".bin")) return Format::kBinary;
  if (path.ends_with(".npy")) return Format::kNpy;
  if (path.ends_with(".vec") || (path.ends_with(".txt") && usual == Format::kBinary)) return Format::kText;
  return usual;
}

VectorWriter::VectorWriter(const std::string& path, Format format, std::size_t rows, std::size_t dimensions)
    : format_(format), file_(path) {
  if (format == Format::kNpy) {
    if (path == "-") throw UsageError("npy comes with a second file of labels, so it needs -o FILE");
    labels_.emplace(std::filesystem::path(path).replace_extension(".labels.txt").string());
    buffer_ = npy_header(rows, dimensions);
  } else if (format != Format::kGlove) {
    buffer_ = fmt::format("{} {}\n", rows, dimensions);
  }
}

void VectorWriter::add(std::string_view label, std::span<const float> vector) {
  const std::string_view floats = text_of(std::as_bytes(vector));
  if (format_ == Format::kNpy) {
    std::string line;
    append_label(line, label, ' ');
    labels_->write(line + '\n');
    buffer_ += floats;
  } else {
    append_label(buffer_, label, '_');
    if (format_ == Format::kBinary) {
      buffer_.append(" ").append(floats);
    } else {
      append_numbers(buffer_, vector);
    }
    buffer_ += '\n';
  }
  if (buffer_.size() >= kBufferBytes) {
    file_.write(buffer_);
    buffer_.clear();
  }
}

void VectorWriter::commit() {
  file_.write(buffer_);
  file_.commit();
  if (labels_) labels_->commit();
}

}  // namespace freshet::vectors
