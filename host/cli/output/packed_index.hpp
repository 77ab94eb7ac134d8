#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "transect/box.hpp"

namespace transect::cli {

/// Fills a GeoPackage's spatial index in bulk, by Sort-Tile-Recursive packing (Leutenegger, Lopez
/// and Edgington, 1997). Before version 3.8, GDAL has SQLite insert the features one by one, which
/// takes most of the time to write a file.
class PackedIndex {
 public:
  /// Runs one statement, and gives the first cell of each row of its result.
  using Execute = std::function<std::vector<std::string>(const std::string&)>;

  /// Each run of so many features is packed apart, which bounds the memory at 32 bytes for each.
  static constexpr std::size_t default_run = std::size_t{1} << 20;

  /// The table is still empty, and has no index.
  PackedIndex(Execute execute, const std::string& table, const std::string& column,
              std::size_t run = default_run);

  void add(std::int64_t feature, const Box& box);
  /// After the last feature.
  void finish();

 private:
  /// A feature, or a node of the tree.
  struct Entry {
    std::int64_t id;
    float x0, x1, y0, y1;
  };

  /// Writes nodes that hold the entries, and adds those nodes to `parents`. `links` is the table
  /// that says which node holds an entry.
  void pack(std::span<Entry> entries, const char* links, std::vector<Entry>& parents);
  [[nodiscard]] std::string node_row(std::int64_t node, int depth,
                                     std::span<const Entry> entries) const;
  /// Writes `row(i)` for each i, unless that is empty, to one of the tree's tables.
  void insert(const char* suffix, std::size_t count,
              const std::function<std::string(std::size_t)>& row) const;

  Execute execute_;
  std::string tree_;
  std::size_t run_;
  std::vector<std::string> closing_statements_;
  std::size_t node_bytes_ = 0;
  std::size_t node_entries_ = 0;
  std::int64_t last_node_ = 1;  ///< The root is node 1.
  std::vector<Entry> features_;
  std::vector<Entry> leaves_;
};

}  // namespace transect::cli
