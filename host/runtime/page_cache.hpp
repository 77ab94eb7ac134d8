#pragma once

namespace transect::detail {

/// A share in the memory of freed `Buffer`s, which is kept for the next ones while any share lives.
/// All shares are in one cache, since a buffer may outlive the context that made it.
class PageCache {
 public:
  PageCache();
  ~PageCache();
  PageCache(const PageCache&) = delete;
  PageCache& operator=(const PageCache&) = delete;

  /// Gives what is kept back to the system, unless another thread is using the cache just then.
  static void release();
};

}  // namespace transect::detail
