#include "pipelines/ingest/inputs.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <map>

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/formats/plain_text.hpp"
#include "pipelines/http/client.hpp"

namespace freshet::input {
namespace {

namespace fs = std::filesystem;

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

Input local_input(const fs::path& location, std::string path, bool in_folder) {
  struct stat status {};
  if (::stat(location.c_str(), &status) != 0) {
    throw fs::filesystem_error("", location, {errno, std::generic_category()});
  }
  if (!S_ISREG(status.st_mode)) return {Input::Kind::kPipe, location, std::move(path), in_folder};
  // The time of the last change cannot be set back, as that of the last modification can.
  std::string version =
      fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  return {Input::Kind::kFile, location, std::move(path), in_folder, status.st_size, std::move(version)};
}

void list_folder(const fs::path& folder, const std::string& prefix, const fs::path& store, std::vector<Input>& inputs) {
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder), {});
  std::ranges::sort(entries);
  for (const fs::directory_entry& entry : entries) {
    const std::string path = prefix + entry.path().filename().string();
    if (is_companion(path)) continue;
    if (!entry.is_directory()) {
      Input input = local_input(entry.path(), path, true);
      if (input.kind == Input::Kind::kFile) inputs.push_back(std::move(input));
    } else if (std::error_code no_store; !fs::equivalent(entry.path(), store, no_store)) {
      list_folder(entry.path(), path + '/', store, inputs);
    }
  }
}

/// A text file's path is its id, so of two with one path the first would be lost.
void require_distinct_texts(std::span<const Input> inputs) {
  std::map<std::string_view, const Input*> texts;
  for (const Input& input : inputs) {
    if (input.kind != Input::Kind::kFile || !is_text_file_name(input.path)) continue;
    const Input* first = texts.try_emplace(input.path, &input).first->second;
    if (first->version != input.version) {
      throw UsageError(fmt::format("{} and {} would both get the id \"{}\"; name a folder that holds both instead",
                                   first->location, input.location, input.path));
    }
  }
}

}  // namespace

std::vector<Input> list_inputs(std::span<const std::string> arguments, const fs::path& store) try {
  std::vector<Input> inputs;
  for (const std::string& argument : arguments) {
    if (argument == "-") {
      inputs.push_back({Input::Kind::kPipe, argument, argument});
    } else if (http::is_url(argument)) {
      const std::string address = argument.substr(0, argument.find_first_of("?#"));
      inputs.push_back({Input::Kind::kUrl, argument, std::string(file_name(address))});
    } else if (fs::is_directory(argument)) {
      list_folder(argument, "", store, inputs);
    } else {
      inputs.push_back(local_input(argument, std::string(file_name(argument)), false));
    }
  }
  require_distinct_texts(inputs);
  return inputs;
} catch (const fs::filesystem_error& error) {
  throw InputError(fmt::format("{}: {}", error.path1().string(), error.code().message()));
}

bool is_companion(std::string_view path) {
  const std::string_view name = file_name(path);
  return name.starts_with('.') || name == "_SUCCESS" || name == "dumpstatus.json" || name.ends_with("md5sums.txt") ||
         name.ends_with("sha1sums.txt") || name.find("multistream-index") != std::string_view::npos;
}

bool is_named_as_corpus(std::string_view path) {
  constexpr std::string_view kExtensions[] = {".json", ".jsonl", ".ndjson", ".xml", ".parquet", ".tar", ".tgz",
                                              ".gz",   ".bz2",   ".zst",    ".xz",  ".7z",      ".zip"};
  return file_name(path).starts_with("wiki_") || is_one_of(to_lower(fs::path(path).extension().string()), kExtensions);
}

}  // namespace freshet::input
