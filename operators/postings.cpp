#include "operators/postings.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace freshet {

void PostingWriter::add_list(Bytes list, std::uint32_t first_row) {
  PostingReader reader(list);
  reader.next();
  add(first_row + reader.row(), reader.count());
  entries_.append({reader.entry_, reader.entries_end_});
  positions_.append({reader.entries_end_, reader.end_});
  size_ += reader.size() - 1;
  last_row_ = first_row + reader.last_row_;
}

void PostingWriter::take(Blob& out) {
  std::array<std::byte, 3 * kMaxVarintBytes> head;
  std::byte* end = head.data();
  put_varint(end, std::exchange(size_, 0));
  put_varint(end, std::exchange(last_row_, 0));
  put_varint(end, static_cast<std::uint32_t>(entries_.written().size()));
  for (const Bytes part : {Bytes(head.data(), end), entries_.written(), positions_.written()}) append(out, part);
  entries_.clear();
  positions_.clear();
}

void PostingWriter::Buffer::append(Bytes bytes) { end_ = copy_items(bytes, room_for(bytes.size())); }

void PostingWriter::Buffer::grow(std::size_t bytes) {
  const std::size_t size = written().size();
  bytes_.resize(2 * (size + bytes));
  end_ = bytes_.data() + size;
}

}  // namespace freshet
