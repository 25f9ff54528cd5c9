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
#include "pipelines/wikitext/escapes.hpp"
#include "pipelines/wikitext/html.hpp"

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
  return {Input::Kind::kFile, location,           std::move(path), in_folder,
          status.st_size,     std::move(version), status.st_mtime};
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

/// The address of a folder as its server spells it, or nothing for a file.
std::optional<std::string> as_folder(const std::string& url, http::Client& client) try {
  if (url.ends_with('/')) return url;
  if (file_name(url).find_first_of(".?#") != kNowhere) return std::nullopt;
  const bool answered = client.send({.url = url, .headers_only = true}) == http::kOk;
  return answered && client.url().ends_with('/') ? std::optional(client.url()) : std::nullopt;
} catch (const http::ConnectionError&) {
  return std::nullopt;  // The download tries again, and names the cause.
}

/// The links of a server's listing that lead into the folder, by their names there. Nothing if it is no web page.
std::optional<std::map<std::string, std::string>> read_listing(const std::string& url, http::Connection& connection) {
  constexpr std::size_t kMaxListingBytes = 16 << 20;
  Lookahead page(std::make_unique<http::Download>(url, 0, connection));
  if (!starts_with_any_case(connection.client.header("Content-Type").value_or(""), "text/html")) return std::nullopt;
  const std::string base = http::resolve(connection.client.url(), "./");
  const std::string folder = decode_percents(base);
  std::map<std::string, std::string> entries;
  const std::string_view html = page.peek(kMaxListingBytes);
  if (html.size() >= kMaxListingBytes) page.fail("the listing is past the limit of 16 MiB");
  for (std::size_t at = 0, end = 0; (at = html.find('<', end)) != kNowhere;) {
    end = html.find('>', at);
    if (!starts_with_any_case(html.substr(at), "<a ")) continue;
    std::string link = http::resolve(base, decode_entities(attribute_of(html.substr(at, end - at), "href")));
    const std::string path = decode_percents(link);
    if (path.size() > folder.size() && path.starts_with(folder) && link.find_first_of("?#") == kNowhere) {
      entries.try_emplace(path.substr(folder.size()), std::move(link));
    }
  }
  return entries;
}

/// Returns false if the address is a file after all.
bool list_url(const std::string& url, const std::string& prefix, http::Connection& connection,
              std::vector<Input>& inputs) {
  constexpr std::ptrdiff_t kMaxDepth = 16;
  if (std::ranges::count(prefix, '/') > kMaxDepth) {
    throw InputError(fmt::format("{}: the folders are nested deeper than the limit of {}",
                                 http::without_credentials(url), kMaxDepth));
  }
  const auto entries = read_listing(url, connection);
  if (!entries) return false;
  for (const auto& [name, link] : *entries) {
    if (is_companion(name) || name.starts_with('.')) continue;
    if (name.ends_with('/')) {
      list_url(link, prefix + name, connection, inputs);
    } else {
      inputs.push_back({Input::Kind::kUrl, link, prefix + name, true});
    }
  }
  return true;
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

std::vector<Input> list_inputs(std::span<const std::string> arguments, const fs::path& store,
                               http::Connection& connection) try {
  std::vector<Input> inputs;
  for (const std::string& argument : arguments) {
    if (argument == "-") {
      inputs.push_back({Input::Kind::kPipe, argument, argument});
    } else if (http::is_url(argument)) {
      const std::size_t before = inputs.size();
      if (const auto folder = as_folder(argument, connection.client);
          folder && list_url(*folder, "", connection, inputs)) {
        if (inputs.size() == before)
          throw InputError(http::without_credentials(argument) + ": the page lists no files");
        continue;
      }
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
  constexpr std::string_view kNames[] = {"_success", "dumpstatus.json", "dumpruninfo.json", "dumpspecialfiles.json"};
  constexpr std::string_view kExtensions[] = {".md5", ".sha1", ".sha256", ".sha512", ".crc", ".asc", ".sig"};
  constexpr std::string_view kParts[] = {"md5sums", "sha1sums", "sha256sums", "sha512sums", "multistream-index"};
  const std::string name = to_lower(file_name(path));
  return name.starts_with('.') || name.ends_with("-rss.xml") || is_one_of(name, kNames) ||
         is_one_of(fs::path(name).extension().string(), kExtensions) ||
         std::ranges::any_of(kParts, [&](std::string_view part) { return name.find(part) != kNowhere; });
}

bool is_named_as_corpus(std::string_view path) {
  constexpr std::string_view kExtensions[] = {".json", ".jsonl", ".ndjson", ".xml", ".parquet", ".tar", ".tgz",
                                              ".gz",   ".bz2",   ".zst",    ".xz",  ".7z",      ".zip"};
  return file_name(path).starts_with("wiki_") || is_one_of(to_lower(fs::path(path).extension().string()), kExtensions);
}

}  // namespace freshet::input
