#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace freshet::input {

/// Wikitext needs one after each entity. A browser does without for numbers and the names of Latin-1.
enum class Semicolon { kRequired, kOptional };

/// Appends what the HTML entity at the front of `text` stands for, or a bare "&". Returns how many bytes that was.
std::size_t append_entity(std::string& out, std::string_view text, Semicolon semicolon = Semicolon::kRequired);

std::string decode_entities(std::string_view text, Semicolon semicolon = Semicolon::kRequired);

}  // namespace freshet::input
