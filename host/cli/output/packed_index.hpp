#pragma once

#include <cpl_string.h>
#include <gdal.h>
#include <ogr_api.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "cli/gdal/dataset.hpp"
#include "transect/box.hpp"

// Once GDAL 3.8 is required, delete this file, its test, and the lines of layer_writer.cpp that
// use the variables `packed` and `index_`.
namespace transect::cli {

/// Gives the first cell of each row of the result. A failure waits for `check_gdal`.
inline std::vector<std::string> execute_sql(const Dataset& dataset, const std::string& statement) {
  std::vector<std::string> cells;
  if (OGRLayerH rows = GDALDatasetExecuteSQL(dataset.get(), statement.c_str(), nullptr, nullptr)) {
    while (const Handle<OGRFeatureH, OGR_F_Destroy> row{OGR_L_GetNextFeature(rows)}) {
      cells.emplace_back(OGR_F_GetFieldAsString(row.get(), 0));
    }
    GDALDatasetReleaseResultSet(dataset.get(), rows);
  }
  return cells;
}

/// Fills a GeoPackage's spatial index in bulk, by Sort-Tile-Recursive packing (Leutenegger, Lopez
/// and Edgington, 1997).
///
/// SQLite keeps an R-tree in three ordinary tables: NAME_node has the nodes as blobs, and
/// NAME_rowid and NAME_parent say which node holds each feature and each other node. A blob is the
/// tree's depth (in the root only), a count and that many entries, all big-endian.
class PackedIndex {
 public:
  /// Before version 3.8, GDAL has SQLite insert the features one by one, which takes most of the
  /// time to write a file.
  static bool is_needed() {
    return std::stoi(GDALVersionInfo("VERSION_NUM")) < GDAL_COMPUTE_VERSION(3, 8, 0);
  }

  /// The table is still empty, and has no index. `check` throws if a statement has failed. Each
  /// `run` of so many features is packed apart, which bounds the memory at 32 bytes for each.
  PackedIndex(const Dataset& dataset, std::function<void()> check, const std::string& table,
              const std::string& column, std::size_t run = std::size_t{1} << 20)
      : dataset_(dataset),
        check_(std::move(check)),
        tree_("rtree_" + table + '_' + column),
        run_(run) {
    // GDAL makes the index once, to show what the file's version of the format asks for.
    const std::string names = sql_quoted(table, '\'') + ',' + sql_quoted(column, '\'');
    execute("SELECT CreateSpatialIndex(" + names + ')');
    const std::vector<std::string> creation =
        execute("SELECT sql FROM sqlite_master WHERE name = " + sql_quoted(tree_, '\''));
    closing_statements_ =
        execute("SELECT sql FROM sqlite_master WHERE type = 'trigger' AND name LIKE 'rtree%'");
    closing_statements_.push_back(
        "INSERT INTO gpkg_extensions VALUES (" + names + ", 'gpkg_rtree_index', " +
        execute("SELECT quote(definition) || ',' || quote(scope) FROM gpkg_extensions "
                "WHERE extension_name = 'gpkg_rtree_index'")
            .at(0) +
        ')');
    execute("SELECT DisableSpatialIndex(" + names + ')');

    execute(creation.at(0));
    node_bytes_ =
        std::stoul(execute("SELECT length(data) FROM " + sql_quoted(tree_ + "_node", '"')).at(0));
    node_entries_ = (node_bytes_ - header_bytes) / entry_bytes;
    // Only SQLite's own way to fill the index needs a large cache. A small one stays in the
    // processor's, and lets the disk start early.
    execute("PRAGMA cache_size = 16");
  }

  /// Takes a feature that has just been written.
  void add(OGRFeatureH feature) {
    OGRGeometryH shape = OGR_F_GetGeometryRef(feature);
    if (OGR_G_IsEmpty(shape) != 0) return;
    OGREnvelope box;
    OGR_G_GetEnvelope(shape, &box);
    add(OGR_F_GetFID(feature), {box.MinX, box.MinY, box.MaxX, box.MaxY});
  }

  void add(std::int64_t feature, const Box& box) {
    if (features_.size() == run_) {
      pack(features_, "_rowid", leaves_);
      features_.clear();
    }
    features_.push_back({feature, rounded_down(box.x0), -rounded_down(-box.x1),
                         rounded_down(box.y0), -rounded_down(-box.y1)});
  }

  /// After the last feature.
  void finish() {
    std::vector<Entry> level = std::move(features_);
    int depth = 0;
    const auto links = [&] { return depth == 0 ? "_rowid" : "_parent"; };
    for (; level.size() > node_entries_ || !leaves_.empty(); ++depth) {
      std::vector<Entry> parents = std::exchange(leaves_, {});
      pack(level, links(), parents);
      level = std::move(parents);
    }
    insert("_node", 1, [&](std::size_t) { return node_row(root, depth, level); });
    insert(links(), level.size(), [&](std::size_t i) { return link_row(level[i].id, root); });
    for (const std::string& statement : closing_statements_) execute(statement);
  }

 private:
  static constexpr std::size_t header_bytes = 4;
  static constexpr std::size_t entry_bytes = 24;
  static constexpr std::int64_t root = 1;

  /// A feature, or a node of the tree.
  struct Entry {
    std::int64_t id;
    float x0, x1, y0, y1;
  };

  /// `mark` is ' for text and " for a name.
  static std::string sql_quoted(const std::string& text, char mark) {
    return mark + CPLString(text).replaceAll(mark, std::string(2, mark)) + mark;
  }

  static float rounded_down(double value) {
    const auto near = static_cast<float>(value);
    return near > value ? std::nextafter(near, -std::numeric_limits<float>::infinity()) : near;
  }

  static void append_hex(std::string& out, std::uint64_t value, int bytes) {
    for (int shift = 8 * bytes - 4; shift >= 0; shift -= 4) {
      out += "0123456789abcdef"[(value >> shift) & 15];
    }
  }

  static std::string link_row(std::int64_t entry, std::int64_t node) {
    return std::to_string(entry) + ',' + std::to_string(node);
  }

  std::vector<std::string> execute(const std::string& statement) const {
    std::vector<std::string> cells = execute_sql(dataset_, statement);
    check_();
    return cells;
  }

  /// Writes nodes that hold the entries, and adds those nodes to `parents`. `links` is the table
  /// that says which node holds an entry.
  void pack(std::span<Entry> entries, const char* links, std::vector<Entry>& parents) {
    const std::size_t nodes = (entries.size() + node_entries_ - 1) / node_entries_;
    const auto part = [&](std::size_t i, std::size_t size) {
      return entries.subspan(i * size, std::min(size, entries.size() - i * size));
    };
    const std::size_t slice = node_entries_ * static_cast<std::size_t>(std::ceil(std::sqrt(nodes)));
    std::ranges::sort(entries, {}, &Entry::x0);
    for (std::size_t i = 0; i * slice < entries.size(); ++i) {
      std::ranges::sort(part(i, slice), {}, &Entry::y0);
    }

    // Ids lie close together, so this puts the links in the order that SQLite inserts fastest.
    const std::int64_t first = std::ranges::min(entries, {}, &Entry::id).id;
    std::vector<std::int64_t> holders(std::ranges::max(entries, {}, &Entry::id).id - first + 1);
    insert("_node", nodes, [&](std::size_t i) {
      const std::span<const Entry> children = part(i, node_entries_);
      Entry& node = parents.emplace_back(children[0]);
      node.id = ++last_node_;
      for (const Entry& child : children) {
        node = {node.id, std::min(node.x0, child.x0), std::max(node.x1, child.x1),
                std::min(node.y0, child.y0), std::max(node.y1, child.y1)};
        holders[child.id - first] = node.id;
      }
      return node_row(node.id, 0, children);
    });
    insert(links, holders.size(), [&](std::size_t i) {
      return holders[i] != 0 ? link_row(first + static_cast<std::int64_t>(i), holders[i]) : "";
    });
  }

  [[nodiscard]] std::string node_row(std::int64_t node, int depth,
                                     std::span<const Entry> entries) const {
    std::string blob;
    append_hex(blob, depth, 2);
    append_hex(blob, entries.size(), 2);
    for (const Entry& entry : entries) {
      append_hex(blob, entry.id, 8);
      for (const float side : {entry.x0, entry.x1, entry.y0, entry.y1}) {
        append_hex(blob, std::bit_cast<std::uint32_t>(side), 4);
      }
    }
    blob.resize(2 * node_bytes_, '0');
    return std::to_string(node) + ",x'" + blob + '\'';
  }

  /// Writes `row(i)` for each i, unless that is empty, to one of the tree's tables.
  void insert(const char* suffix, std::size_t count,
              const std::function<std::string(std::size_t)>& row) const {
    // Longer statements are slower, since SQLite's tree of them outgrows the processor's cache.
    constexpr std::size_t statement_bytes = std::size_t{1} << 14;
    const std::string start = "REPLACE INTO " + sql_quoted(tree_ + suffix, '"') + " VALUES ";
    std::string rows;
    for (std::size_t i = 0; i < count; ++i) {
      const std::string values = row(i);
      if (!values.empty()) rows.append(rows.empty() ? "(" : ",(").append(values) += ')';
      if (rows.empty() || (rows.size() < statement_bytes && i + 1 < count)) continue;
      execute(start + rows);
      rows.clear();
    }
  }

  const Dataset& dataset_;
  std::function<void()> check_;
  std::string tree_;
  std::size_t run_;
  std::vector<std::string> closing_statements_;
  std::size_t node_bytes_ = 0;
  std::size_t node_entries_ = 0;
  std::int64_t last_node_ = root;
  std::vector<Entry> features_;
  std::vector<Entry> leaves_;
};

}  // namespace transect::cli
