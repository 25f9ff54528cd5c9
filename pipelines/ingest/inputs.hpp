#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "freshet/ingest.hpp"
#include "pipelines/formats/article_files.hpp"
#include "pipelines/http/download.hpp"

namespace freshet::input {

/// One file, pipe, URL or feed of a corpus.
struct Input {
  enum class Kind { kFile, kPipe, kUrl, kFeed };

  /// Where it is, however it was named.
  std::string address() const { return folder + path; }
  /// For messages.
  std::string name() const { return kind == Kind::kUrl ? http::without_credentials(location) : location; }

  Kind kind = Kind::kFile;
  std::string location;  ///< What opens it.
  std::string path;      ///< Below the folder that it was found in, or else its name alone.
  bool in_folder = false;

  // A pipe has none of these, and a URL only once it has been opened.
  std::optional<std::uint64_t> size;
  std::string version;                   ///< Changes whenever the content does.
  std::optional<std::int64_t> modified;  ///< In seconds since 1970.

  /// What `path` starts from: a canonical path or a URL, with its last slash. Empty for a pipe or a feed.
  std::string folder;
  FeedChannel* feed = nullptr;
  FilePlace place;  ///< Completed by PageFolders.
};

struct Listing {
  std::vector<Input> inputs;
  /// The files among them, or beside them, that tell whether a dump is whole.
  std::vector<Input> markers;
};

inline constexpr std::string_view kChecksumsFile = "SHA256SUMS";
inline constexpr std::string_view kSuccessFile = "_SUCCESS";

/// The inputs that the arguments name, with the files of each folder, here or on a server, in the order of their paths.
/// What only accompanies a folder's corpus is no input, nor is `store`. Throws InputError for what does not exist.
Listing list_inputs(std::span<const IngestInput> arguments, const std::filesystem::path& store,
                    http::Connection& connection);

}  // namespace freshet::input
