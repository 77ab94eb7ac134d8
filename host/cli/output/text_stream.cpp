#include "cli/output/text_stream.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "cli/file_error.hpp"

namespace transect::cli {
TextStream::TextStream(StagedOutput* output)
    : output_(output),
      name_(output != nullptr ? output->name() : "standard output"),
      descriptor_(output != nullptr ? creat(output->path().c_str(), 0666) : dup(STDOUT_FILENO)) {
  if (descriptor_ < 0) throw write_error(name_, errno);
}

TextStream::~TextStream() {
  if (descriptor_ >= 0) close(descriptor_);
}

void TextStream::flush() {
  for (std::string_view rest = buffer_; !rest.empty();) {
    const ssize_t written = write(descriptor_, rest.data(), rest.size());
    if (written < 0) throw write_error(name_, errno);
    rest.remove_prefix(static_cast<std::size_t>(written));
  }
  buffer_.clear();
}

void TextStream::finish() {
  flush();
  if (close(std::exchange(descriptor_, -1)) != 0) throw write_error(name_, errno);
  if (output_ != nullptr) output_->commit();
}

void print(std::string_view text) {
  TextStream stream(nullptr);
  stream.buffer() += text;
  stream.finish();
}

}  // namespace transect::cli
