#include "cli/gdal/checked_files.hpp"

#include <cpl_conv.h>
#include <cpl_vsi.h>
#include <fcntl.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <mutex>

namespace transect::cli {
namespace {

// Under a name that starts with /vsi, FlatGeobuf would not go back to complete its header.
constexpr const char* prefix = "/transect-checked/";

std::atomic<int>& write_failure() {
  static std::atomic<int> code = 0;
  return code;
}

void note_failure() {
  int none = 0;
  write_failure().compare_exchange_strong(none, errno != 0 ? errno : EIO);
}

int checked(int status) {
  if (status != 0) note_failure();
  return status;
}

VSILFILE* as_file(void* file) { return static_cast<VSILFILE*>(file); }

/// Sets the disk to work now and then, so that the flush at the end has little left to wait for.
void flush_ahead(VSILFILE* file, std::size_t written) {
  constexpr std::size_t step = std::size_t{1} << 21;
  thread_local std::size_t waiting = 0;
  waiting += written;
  if (waiting < step) return;
  waiting = 0;
  const auto descriptor = reinterpret_cast<std::intptr_t>(VSIFGetNativeFileDescriptorL(file));
  // Failures show in that last flush.
  sync_file_range(static_cast<int>(descriptor), 0, 0, SYNC_FILE_RANGE_WRITE);
}

void forward_file_calls(VSIFilesystemPluginCallbacksStruct& calls) {
  calls.write = [](void* file, const void* data, std::size_t size, std::size_t count) {
    const std::size_t written = VSIFWriteL(data, size, count, as_file(file));
    if (size != 0 && written != count) note_failure();
    flush_ahead(as_file(file), size * written);
    return written;
  };
  // Writes are buffered, so a failure may show only in one of these.
  calls.seek = [](void* file, vsi_l_offset offset, int whence) {
    return checked(VSIFSeekL(as_file(file), offset, whence));
  };
  calls.flush = [](void* file) { return checked(VSIFFlushL(as_file(file))); };
  calls.truncate = [](void* file, vsi_l_offset size) {
    return checked(VSIFTruncateL(as_file(file), size));
  };
  // The PMTiles driver closes its file twice, and the second time there is none.
  calls.close = [](void* file) { return file != nullptr ? checked(VSIFCloseL(as_file(file))) : 0; };

  calls.read = [](void* file, void* data, std::size_t size, std::size_t count) {
    return VSIFReadL(data, size, count, as_file(file));
  };
  calls.tell = [](void* file) { return VSIFTellL(as_file(file)); };
  calls.eof = [](void* file) { return VSIFEofL(as_file(file)); };
}

void forward_path_calls(VSIFilesystemPluginCallbacksStruct& calls) {
  calls.open = [](void*, const char* path, const char* access) -> void* {
    return VSIFOpenL(path, access);
  };
  calls.stat = [](void*, const char* path, VSIStatBufL* status, int flags) {
    return VSIStatExL(path, status, flags);
  };
  calls.unlink = [](void*, const char* path) { return VSIUnlink(path); };
  calls.rename = [](void*, const char* from, const char* to) { return VSIRename(from, to); };
  calls.mkdir = [](void*, const char* path, long mode) { return VSIMkdir(path, mode); };
  calls.rmdir = [](void*, const char* path) { return VSIRmdir(path); };
  calls.read_dir = [](void*, const char* path, int most) { return VSIReadDirEx(path, most); };
}

}  // namespace

std::string checked_path(const std::string& path) {
  static std::once_flag installed;
  std::call_once(installed, [] {
    VSIFilesystemPluginCallbacksStruct* calls = VSIAllocFilesystemPluginCallbacksStruct();
    forward_file_calls(*calls);
    forward_path_calls(*calls);
    VSIInstallPluginHandler(prefix, calls);
    VSIFreeFilesystemPluginCallbacksStruct(calls);
    CPLSetConfigOption("SQLITE_USE_OGR_VFS", "YES");  // Or SQLite would open the name itself.
  });
  return prefix + path;
}

int take_write_failure() { return write_failure().exchange(0); }

}  // namespace transect::cli
