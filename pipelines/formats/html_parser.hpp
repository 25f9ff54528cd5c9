#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace freshet::input {

/// The start of an element. It is valid for the call that it is passed to.
class HtmlTag {
 public:
  HtmlTag(std::string_view name, const char* const* attributes) : name_(name), attributes_(attributes) {}

  /// In small letters, as are the names of attributes.
  std::string_view name() const noexcept { return name_; }
  bool has(std::string_view attribute) const { return find(attribute) != nullptr; }
  /// An attribute's value, without white space around it. Empty if there is none.
  std::string operator[](std::string_view attribute) const;

 private:
  const char* const* find(std::string_view attribute) const;

  std::string_view name_;
  const char* const* attributes_;  ///< Names and values in turn, up to a null name.
};

/// Is told of a document's parts in their order. Each open() has its close(), whatever the markup lacks.
class HtmlHandler {
 public:
  virtual ~HtmlHandler() = default;
  virtual void open(const HtmlTag& tag) = 0;
  virtual void close() {}
  /// With its entities decoded. Scripts and styles have none.
  virtual void text(std::string_view /*words*/) {}
};

/// Parses UTF-8 with libxml2, in linear time and with no tree. Throws InputError for a tag past the limit on
/// attributes.
void parse_html(std::string_view html, HtmlHandler& handler);

/// A page in a legacy encoding, as UTF-8. Nothing if it is UTF-8 already, or declares no other encoding that is known.
/// Throws InputError if it is not in the encoding that it declares.
std::optional<std::string> decode_html(std::string_view bytes);

}  // namespace freshet::input
