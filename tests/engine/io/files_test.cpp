#include <bzlib.h>
#include <gtest/gtest.h>
#include <zlib.h>
#include <zstd.h>

#include <random>
#include <vector>

#include "engine/io/decoding.hpp"
#include "engine/io/line_reader.hpp"
#include "engine/io/memory_source.hpp"
#include "freshet/errors.hpp"

namespace freshet {
namespace {

using namespace std::string_literals;
using Lines = std::vector<std::string>;

std::string random_text(std::size_t size) {
  std::mt19937 random(7);
  std::string text(size, ' ');
  for (char& c : text) c = "etaoin shrdlu\n"[random() % 14];
  return text;
}

std::string gzip(std::string text) {
  std::string packed(text.size() + 1000, '\0');
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(text.data()),
                  .avail_in = static_cast<uInt>(text.size()),
                  .next_out = reinterpret_cast<Bytef*>(packed.data()),
                  .avail_out = static_cast<uInt>(packed.size())};
  Bytef label[] = "label";
  gz_header header{.extra = label, .extra_len = 5, .name = label, .comment = label};
  deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
  deflateSetHeader(&stream, &header);
  deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  return packed.substr(0, stream.total_out);
}

std::string zstd(std::string text) {
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  ZSTD_CCtx* context = ZSTD_createCCtx();
  ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
  packed.resize(ZSTD_compress2(context, packed.data(), packed.size(), text.data(), text.size()));
  ZSTD_freeCCtx(context);
  return packed;
}

/// In blocks of `kLevel` times 100 KB.
template <int kLevel = 1>
std::string bzip2(std::string text) {
  std::string packed(2 * text.size() + 1000, '\0');
  auto size = static_cast<unsigned>(packed.size());
  BZ2_bzBuffToBuffCompress(packed.data(), &size, text.data(), static_cast<unsigned>(text.size()), kLevel, 0, 0);
  return packed.substr(0, size);
}

struct Outcome {
  std::string text;
  std::string error;
};

Outcome unpack(const std::string& bytes, std::size_t step = std::string::npos) {
  Outcome outcome;
  try {
    const auto source = decompressed(std::make_unique<MemorySource>(bytes, step));
    char buffer[5000];
    while (const std::size_t size = source->read(buffer)) outcome.text.append(buffer, size);
  } catch (const InputError& error) {
    outcome.error = error.what();
  }
  return outcome;
}

class Compression : public testing::TestWithParam<std::string (*)(std::string)> {
 protected:
  static std::string pack(const std::string& text) { return GetParam()(text); }
};

std::string codec_name(const testing::TestParamInfo<Compression::ParamType>& test) {
  return Lines{"gzip", "zstd", "bzip2"}[test.index];
}

/// A frame that holds "text" as one raw block, and declares a window of 2^`window_log` bytes (RFC 8878).
std::string zstd_frame(int window_log) {
  const auto window = static_cast<char>((window_log - 10) << 3);
  return std::string{'\x28', '\xb5', '\x2f', '\xfd', 0, window, 4 << 3 | 1, 0, 0} + "text";
}

TEST(Zstd, TheLongestWindowIsReadAndALongerOneIsRefusedByName) {
  const Outcome outcome = unpack(zstd_frame(31) + zstd_frame(32));
  EXPECT_EQ(outcome.text, "text");
  EXPECT_TRUE(outcome.error.ends_with("window is over the limit of 2 GiB")) << outcome.error;
}

INSTANTIATE_TEST_SUITE_P(Each, Compression, testing::Values(gzip, zstd, bzip2<>), codec_name);

TEST_P(Compression, JoinedStreamsAreAllReadHoweverTheyArrive) {
  const std::string text = random_text(350'000);
  for (const std::size_t step : {1, 7, 1 << 20}) {
    const Outcome outcome = unpack(pack("first") + pack("") + pack(text) + pack("last"), step);
    EXPECT_EQ(outcome.error, "");
    EXPECT_TRUE(outcome.text == "first" + text + "last") << step;
  }
}

TEST_P(Compression, EveryTruncationFailsAndKeepsTheEarlierStream) {
  const std::string second = pack(random_text(200));
  for (std::size_t size = 1; size < second.size(); ++size) {
    const Outcome outcome = unpack(pack("first") + second.substr(0, size));
    EXPECT_TRUE(outcome.error.starts_with("memory: ")) << size;
    EXPECT_TRUE(outcome.text.starts_with("first")) << size;
  }
}

TEST_P(Compression, NoChangedByteIsMisreadSilently) {
  const std::string text = random_text(200);
  const std::string first = pack("first");
  const std::string packed = first + pack(text) + pack("last");
  for (std::size_t at = first.size(); at < packed.size(); ++at) {
    std::string damaged = packed;
    damaged[at] ^= 0x14;
    const Outcome outcome = unpack(damaged);
    EXPECT_TRUE(!outcome.error.empty() || outcome.text == "first" + text + "last") << at;
    EXPECT_TRUE(outcome.text.starts_with("first")) << at;
  }
}

TEST(Bzip2, TextOfAnyAlphabetRunsAndPeriodComesBack) {
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    // Rare bytes get long codes, and a text that repeats is sorted into several cycles of rows.
    std::geometric_distribution<int> byte(0.9 / static_cast<double>(1 + random() % 64));
    const std::size_t longest_run = std::size_t{1} << random() % 11;
    const std::size_t period_bytes = std::size_t{1} << random() % 17;
    std::string period;
    while (period.size() < period_bytes) period.append(1 + random() % longest_run, static_cast<char>(byte(random)));
    std::string text = period;
    while (round % 2 == 1 && text.size() < 20'000) text += period;
    EXPECT_TRUE(unpack(bzip2(text)).text == text) << round;
  }
}

TEST(Bzip2, TheLargestBlocksComeBack) {
  for (const std::string& text : {random_text(1'000'000), std::string(1'000'000, 'a')}) {
    EXPECT_TRUE(unpack(bzip2<9>(text)).text == text);
  }
}

TEST(Bzip2, AMagicNumberInsideABlockDoesNotEndIt) {
  // A block lists the bytes that it uses, 16 bits for each range of 16. These three ranges spell the magic number.
  std::string text;
  for (int bit = 0; bit < 48; ++bit) {
    if ((0x314159265359 >> (47 - bit) & 1) != 0) text += static_cast<char>('@' + bit);
  }
  EXPECT_EQ(unpack(bzip2(text)).text, text);
}

Lines lines_of(const std::string& bytes, std::size_t step = 1) {
  LineReader reader(decompressed(std::make_unique<MemorySource>(bytes, step)));
  Lines lines;
  while (const auto line = reader.next()) lines.emplace_back(*line);
  return lines;
}

TEST(LineReader, EveryWayOfSavingGivesTheSameLines) {
  for (const std::string& bytes : {"a\n\né\n"s, "a\r\n\r\né"s, "a\r\ré\r"s, "\xEF\xBB\xBF\x61\n\né"s, gzip("a\n\né"),
                                   "\xFF\xFE\x61\0\r\0\n\0\n\0\xE9\0"s, "\0a\0\n\0\n\0\xE9"s}) {
    EXPECT_EQ(lines_of(bytes), (Lines{"a", "", "é"}));
    EXPECT_EQ(lines_of(bytes, 100), (Lines{"a", "", "é"}));
  }
  EXPECT_EQ(lines_of(""), Lines{});
}

TEST(LineReader, ALineInAnotherEncodingIsNamed) {
  try {
    lines_of("a\ncaf\xE9\n");
    FAIL();
  } catch (const InputError& error) {
    EXPECT_TRUE(std::string(error.what()).starts_with("memory:2: "));
  }
}

TEST(LineReader, ALinePastTheLimitIsRefused) {
  EXPECT_THROW(lines_of(std::string(LineReader::kMaxLineBytes + 1, 'a'), 1 << 20), InputError);
}

}  // namespace
}  // namespace freshet
