#pragma once

#include <string>

namespace freshet::follow {

/// A login from Special:BotPasswords.
struct Credentials {
  std::string name;
  std::string password;
};

/// Reads a name and a password from two lines, or from one with a colon between them. No error shows the file's text.
Credentials read_credentials(const std::string& file);

}  // namespace freshet::follow
