#include "pipelines/ingest/inputs.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <set>

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"
#include "pipelines/formats/file_names.hpp"
#include "pipelines/formats/web_page.hpp"
#include "pipelines/wikitext/escapes.hpp"

namespace freshet::input {
namespace {

namespace fs = std::filesystem;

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
std::optional<std::string> as_folder(const std::string& url, http::Connection& connection) try {
  constexpr int kMaxTries = 8;
  http::Client& client = connection.client;
  if (url.ends_with('/')) return url;
  if (file_name(url).find_first_of(".?#") != kNowhere) return std::nullopt;
  int status = client.send({.url = url, .headers_only = true});
  for (int tries = 1; status == http::kTooManyRequests && tries < kMaxTries; ++tries) {
    connection.wait_out_throttle(url, std::chrono::seconds(1 << (tries - 1)));
    status = client.send({.url = url, .headers_only = true});
  }
  return status == http::kOk && client.url().ends_with('/') ? std::optional(client.url()) : std::nullopt;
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
  for (const std::string& address : read_web_page(html).addresses) {
    std::string link = http::resolve(base, address);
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

/// Leaves a folder of pages without their attachments, and any other without the pages that only describe it.
void drop_bystanders(std::vector<Input>& files, const std::string& folder, const http::Connection::Warn& warn) {
  const auto is_a_page = [](const Input& file) { return is_page(kind_of_file(file.path)); };
  const auto is_attached = [](const Input& file) { return is_attachment(file.path); };
  const bool is_of_pages =
      std::ranges::any_of(files, [&](const Input& file) { return is_a_page(file) && !is_front_page(file.path); }) ||
      (std::ranges::any_of(files, is_a_page) &&
       std::ranges::all_of(files, [&](const Input& file) { return is_a_page(file) || is_attached(file); }));
  if (const auto first = std::ranges::find_if(files, is_attached); is_of_pages && first != files.end()) {
    const std::string example = first->path;
    const std::size_t count = std::erase_if(files, is_attached);
    warn(fmt::format("{}: skipping {}{} beside the pages", folder, example,
                     count > 1 ? fmt::format(" and {} more", count - 1) : ""));
  }
  std::set<std::string, std::less<>> folders_of_dumps;
  for (const Input& file : files) {
    if (kind_of_file(file.path) == FileKind::kDump) folders_of_dumps.emplace(folder_of(file.path));
  }
  std::erase_if(files, [&](const Input& file) {
    return is_front_page(file.path) && (!is_of_pages || folders_of_dumps.contains(folder_of(file.path)));
  });
}

/// The file, pipe or URL that an argument names, or the files of its folder.
std::vector<Input> list_argument(const std::string& argument, const fs::path& store, http::Connection& connection) {
  std::vector<Input> files;
  if (argument == "-") return {{Input::Kind::kPipe, argument, argument}};
  if (http::is_url(argument)) {
    const std::optional<std::string> folder = as_folder(argument, connection);
    if (!folder || !list_url(*folder, "", connection, files)) {
      return {{Input::Kind::kUrl, argument, std::string(file_name(argument.substr(0, argument.find_first_of("?#"))))}};
    }
    if (files.empty()) throw InputError(http::without_credentials(argument) + ": the page lists no files");
    drop_bystanders(files, http::without_credentials(argument), connection.warn);
    return files;
  }
  if (!fs::is_directory(argument)) return {local_input(argument, std::string(file_name(argument)), false)};
  list_folder(argument, "", store, files);
  drop_bystanders(files, argument, connection.warn);
  return files;
}

/// The path of an article's file is its id, so of two with one path the first would be lost.
void require_distinct_texts(std::span<const Input> inputs) {
  const auto shown = [](const Input& input) {
    return input.kind == Input::Kind::kUrl ? http::without_credentials(input.location) : input.location;
  };
  std::map<std::string_view, const Input*> texts;
  for (const Input& input : inputs) {
    const FileKind kind = kind_of_file(input.path);
    if (input.kind == Input::Kind::kPipe || (kind != FileKind::kText && !is_page(kind))) continue;
    const Input* first = texts.try_emplace(input.path, &input).first->second;
    if (input.kind == Input::Kind::kUrl ? first->location != input.location : first->version != input.version) {
      throw UsageError(fmt::format("{} and {} would both get the id \"{}\"; name a folder that holds both instead",
                                   shown(*first), shown(input), input.path));
    }
  }
}

}  // namespace

std::vector<Input> list_inputs(std::span<const std::string> arguments, const fs::path& store,
                               http::Connection& connection) try {
  std::vector<Input> inputs;
  for (const std::string& argument : arguments) {
    std::ranges::move(list_argument(argument, store, connection), std::back_inserter(inputs));
  }
  require_distinct_texts(inputs);
  return inputs;
} catch (const fs::filesystem_error& error) {
  throw InputError(fmt::format("{}: {}", error.path1().string(), error.code().message()));
}

}  // namespace freshet::input
