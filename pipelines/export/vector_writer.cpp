#include "pipelines/export/vector_writer.hpp"

#include <fmt/format.h>
#include <tbb/parallel_pipeline.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <span>

#include "freshet/errors.hpp"
#include "operators/primitives/bytes.hpp"
#include "pipelines/export/output_file.hpp"

namespace freshet::vectors {
namespace {

/// Enough to make the cost of a system call small, while their text stays in a core's cache.
constexpr std::size_t kBlockNumbers = 32 << 10;
/// More threads than this would only wait for the one that writes.
constexpr std::size_t kBlocksInFlight = 8;

using Block = std::vector<LabelledVector>;

struct Encoded {
  std::string rows;
  std::string labels;  ///< Of kNpy.
};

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

Encoded encode(const Block& block, Format format) {
  Encoded encoded;
  for (const auto& [label, vector] : block) {
    const std::string_view floats = text_of(std::as_bytes(std::span(vector)));
    if (format == Format::kNpy) {
      append_label(encoded.labels, label, ' ');
      encoded.labels += '\n';
      encoded.rows += floats;
      continue;
    }
    append_label(encoded.rows, label, '_');
    if (format == Format::kBinary) {
      encoded.rows.append(" ").append(floats);
    } else {
      append_numbers(encoded.rows, vector);
    }
    encoded.rows += '\n';
  }
  return encoded;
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

void write_vectors(const std::string& path, Format format, std::size_t rows, std::size_t dimensions,
                   const std::function<LabelledVector(std::size_t row)>& row_at) {
  if (format == Format::kNpy && path == "-") throw UsageError("npy comes with a file of labels, so it needs -o FILE");
  OutputFile file(path);
  std::optional<OutputFile> labels;
  if (format == Format::kNpy) {
    labels.emplace(std::filesystem::path(path).replace_extension(".labels.txt").string());
    file.write(npy_header(rows, dimensions));
  } else if (format != Format::kGlove) {
    file.write(fmt::format("{} {}\n", rows, dimensions));
  }

  std::size_t next = 0;
  const auto take = [&](tbb::flow_control& control) {
    Block block;
    while (next < rows && block.size() * dimensions < kBlockNumbers) block.push_back(row_at(next++));
    if (block.empty()) control.stop();
    return block;
  };
  const auto write = [&](const Encoded& block) {
    file.write(block.rows);
    if (labels) labels->write(block.labels);
  };
  using Mode = tbb::filter_mode;
  tbb::parallel_pipeline(
      kBlocksInFlight,
      tbb::make_filter<void, Block>(Mode::serial_in_order, take) &
          tbb::make_filter<Block, Encoded>(Mode::parallel, [&](const Block& block) { return encode(block, format); }) &
          tbb::make_filter<Encoded, void>(Mode::serial_in_order, write));
  file.commit();
  if (labels) labels->commit();
}

}  // namespace freshet::vectors
