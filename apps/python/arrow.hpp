#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace freshet::python {

// The three structures of Arrow's C data interface, whose specification asks its users to declare them.

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema*);
  int (*get_next)(ArrowArrayStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

/// Owns one of those structures.
template <class Structure>
struct Owned : Structure {
  explicit Owned(const Structure& taken = {}) : Structure(taken) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { reset(); }

  void reset() {
    if (this->release != nullptr) this->release(this);
    static_cast<Structure&>(*this) = {};
  }
};

/// The rows of a table as JSON Lines, so that they are read exactly as a file of them would be.
///
/// A value that no field of a record could take, such as a picture or an embedding, is written as `{}`. That costs
/// nothing in a column that is passed over, and makes a bad record in one that is read.
class ArrowLines {
 public:
  /// Takes the stream over. Throws InputError unless it is one of rows.
  explicit ArrowLines(ArrowArrayStream& stream);

  /// Whole lines, about a megabyte of them. Empty at the end. Throws InputError if the stream fails.
  std::string read();

 private:
  /// Columns that share a name make one list.
  struct Field {
    std::string_view name;
    std::vector<std::int64_t> columns;
  };

  void require_success(int code);
  void append_row(std::string& lines) const;

  Owned<ArrowArrayStream> stream_;
  Owned<ArrowSchema> schema_;
  std::vector<Field> fields_;
  Owned<ArrowArray> batch_;
  std::int64_t row_ = 0;  ///< The next of the batch.
};

}  // namespace freshet::python
