#include "bench/comparison.hpp"

#include <unistd.h>

#include <algorithm>
#include <exception>
#include <regex>
#include <set>
#include <span>
#include <vector>

#include "transect/error.hpp"

namespace transect::bench {
namespace {

struct Planned {
  Comparison of;
  Contender contender;
  Prepare prepare;
};

std::vector<Planned> plan;
std::vector<std::string> skipped;
std::string latest_work;
std::shared_ptr<void> latest_input;

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::regex pattern_of(const std::string& text) {
  try {
    return std::regex(text);
  } catch (const std::regex_error&) {
    throw InvalidInput('"' + text + "\" is not a regular expression");
  }
}

std::vector<Planned> chosen_rows(const Processors& processors, const std::string& only) {
  std::vector<Planned> rows = std::exchange(plan, {});
  const std::regex pattern = pattern_of(only);
  const auto is_copy = [](const Planned& row) { return row.of.work == copy_work; };
  std::erase_if(rows, [&](const Planned& row) {
    return (!processors.gpu && row.contender.name.starts_with("gpu")) ||
           !(is_copy(row) || std::regex_search(row.of.work + '/' + row.contender.name, pattern));
  });
  if (std::ranges::all_of(rows, is_copy) && !std::regex_search(copy_work, pattern)) {
    throw InvalidInput("no benchmark matches \"" + only + '"');
  }
  return rows;
}

/// The best of seven runs; of more if they are very short, and of down to two past `long_seconds`.
/// Nothing if the card has no room for the work.
std::optional<Row> measure(const Planned& planned, const Processors& processors,
                           double long_seconds) {
  Row row{planned.contender};
  try {
    const Prepared prepared = planned.prepare(processors);
    row.bytes = prepared.bytes;
    double total = 0;
    for (int runs = 0;
         (runs < 7 || total < 0.02) && runs < 2000 && (runs < 2 || total < long_seconds); ++runs) {
      const double seconds = prepared.run();
      total += seconds;
      row.seconds = std::min(row.seconds, seconds);
    }
  } catch (const OutOfDeviceMemory&) {
    return std::nullopt;
  } catch (const std::exception& error) {
    row.failure = error.what();
  }
  return row;
}

/// Shares the time that is left among the series that are left.
class Pace {
 public:
  Pace(std::span<const Planned> rows, double seconds) : end_(seconds_now() + seconds) {
    for (const Planned& row : rows) series_left_.insert(row.of.series());
    series_left_.erase("");
  }

  /// Asked for each work in turn. Each size of a series is ten times the last.
  bool allows(const Comparison& work) {
    if (work.series().empty()) return true;
    const double now = seconds_now();
    if (series_left_.erase(work.series()) != 0) {
      series_end_ = now + (end_ - now) / static_cast<double>(series_left_.size() + 1);
      last_seconds_ = std::numeric_limits<double>::infinity();
    } else {
      const double seconds = now - last_start_;
      const double expected = seconds + 10 * std::max(seconds - last_seconds_, 0.0);
      if (now + expected > series_end_) series_end_ = 0;
      if (series_end_ == 0) return false;
      last_seconds_ = seconds;
    }
    last_start_ = now;
    return true;
  }

 private:
  double end_;
  std::set<std::string> series_left_;
  double series_end_ = 0;
  double last_start_ = 0;
  double last_seconds_ = 0;
};

}  // namespace

void add_row(const std::string& work, std::size_t items, Contender contender, Prepare prepare) {
  const auto last = std::find_if(plan.rbegin(), plan.rend(),
                                 [&](const Planned& row) { return row.of.work == work; });
  plan.insert(last != plan.rend() ? last.base() : plan.end(),
              {{work, items}, std::move(contender), std::move(prepare)});
}

void note_skipped(const std::string& rows, const std::string& reason) {
  skipped.push_back(rows + ": " + reason);
}

void add_sizes(const std::string& series, double bytes_per_item,
               const std::function<void(const std::string&, std::size_t)>& add) {
  const double memory =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (std::size_t items = 1; items <= 100'000'000; items *= 10) {
    const std::string name = series + '@' + std::to_string(items);
    if (bytes_per_item * static_cast<double>(items) > memory / 2) {
      return note_skipped(name, "it would take over half of the memory");
    }
    add(name, items);
  }
}

const void* cached_input(const std::string& work,
                         const std::function<std::shared_ptr<void>()>& make) {
  if (latest_work != work) {
    latest_input.reset();
    latest_work.clear();
    latest_input = make();
    latest_work = work;
  }
  return latest_input.get();
}

Results run_rows(const Processors& processors, const Schedule& schedule) {
  Results results{
      hardware_of(processors.threads, processors.gpu.has_value()), {}, std::exchange(skipped, {})};
  const std::vector<Planned> rows = chosen_rows(processors, schedule.only);
  const double long_seconds = std::min(schedule.seconds / 600, 3.0);
  Pace pace(rows, schedule.seconds);
  for (auto row = rows.begin(); row != rows.end();) {
    Comparison comparison = row->of;
    const bool runs = pace.allows(comparison);
    for (; row != rows.end() && row->of.work == comparison.work; ++row) {
      if (const auto measured = runs ? measure(*row, processors, long_seconds) : std::nullopt) {
        comparison.rows.push_back(*measured);
      }
    }
    if (comparison.rows.empty()) continue;
    schedule.progress(results.comparisons.emplace_back(std::move(comparison)),
                      static_cast<double>(row - rows.begin()) / static_cast<double>(rows.size()));
  }
  return results;
}

}  // namespace transect::bench
