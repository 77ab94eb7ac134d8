#include "transect/bake.hpp"

#include <algorithm>
#include <deque>
#include <optional>

#include "cli/commands/bake_output.hpp"
#include "cli/commands/commands.hpp"
#include "cli/file_error.hpp"
#include "cli/input/image_reader.hpp"
#include "cli/number_text.hpp"
#include "cli/output/png.hpp"
#include "cli/run/messages.hpp"

namespace transect::cli {
namespace {

struct BakeCommandOptions {
  std::vector<std::string> images{};
  bool opaque = false;
  BakeOptions bake{};
};

/// Well under the usual limit of 1,024 open files.
constexpr std::size_t files_at_once = 128;

/// The polygons whose source is from `first` up to `last`, and the place of the first of them.
std::pair<PolygonView, std::int64_t> made_from(const Pieces& all, std::int64_t first,
                                               std::int64_t last) {
  const std::int64_t start = std::ranges::lower_bound(all.source, first) - all.source.begin();
  const std::int64_t end = std::ranges::lower_bound(all.source, last) - all.source.begin();
  const std::int64_t* offsets = all.polygon_offsets.data();
  return {{all.coords, all.ring_offsets, {offsets + start, offsets + end + 1}}, start};
}

/// Bakes files in batches whose pixels fit the memory budget.
class BakeRun {
 public:
  BakeRun(const BakeCommandOptions& options, bool for_picture, Job& job)
      : options_(options), for_picture_(for_picture), job_(job) {}

  void add(std::span<const std::string> paths) {
    std::vector<std::optional<ImageReader>> readers(paths.size());
    job_.read(
        [&] { job_.for_each(paths.size(), [&](std::size_t i) { open(paths[i], readers[i]); }); });
    for (std::size_t first = 0, last = 0; first < paths.size(); first = last) {
      for (std::size_t bytes = 0; last < paths.size() && bytes < job_.budget().streaming() / 2;) {
        bytes += readers[last++]->bytes();
      }
      add_batch(paths.subspan(first, last - first), std::span(readers).subspan(first));
    }
  }

  [[nodiscard]] std::span<const BakedSprite> sprites() const { return sprites_; }

 private:
  void open(const std::string& path, std::optional<ImageReader>& reader) const {
    reader.emplace(path);
    if (options_.bake.channel == Channel::alpha && !options_.opaque && !reader->has_alpha()) {
      throw FileError(path,
                      "has no alpha channel; add --channel dark or --channel light to go by "
                      "brightness, or --opaque to take it as a solid rectangle");
    }
  }

  void add_batch(std::span<const std::string> paths,
                 std::span<std::optional<ImageReader>> readers) {
    std::vector<Buffer<std::uint8_t>> pixels(paths.size());
    std::vector<Image> images(paths.size());
    std::vector<std::string> pngs(paths.size());
    job_.read([&] {
      job_.for_each(paths.size(), [&](std::size_t i) {
        images[i] = readers[i]->shape();
        pixels[i] = readers[i]->read();
        images[i].pixels = pixels[i].data();
        if (for_picture_) pngs[i] = base64_png(images[i]);
      });
    });
    const Baked& baked = results_.emplace_back(
        job_.compute([&](const Context& context) { return bake(context, images, options_.bake); }));

    for (std::int64_t i = 0; i < std::ssize(paths); ++i) {
      const auto [outlines, first_outline] = made_from(baked.outlines, i, i + 1);
      const auto [pieces, first_piece] =
          made_from(baked.pieces, first_outline, first_outline + std::ssize(outlines));
      std::vector<std::int64_t> outline_of_piece(pieces.size());
      for (std::size_t p = 0; p < pieces.size(); ++p) {
        outline_of_piece[p] = baked.pieces.source[first_piece + p] - first_outline;
      }
      images[i].pixels = nullptr;
      sprites_.push_back({paths[i], images[i], std::move(pngs[i]), baked.bodies[i], outlines,
                          pieces, std::move(outline_of_piece)});
    }
  }

  const BakeCommandOptions& options_;
  bool for_picture_;
  Job& job_;
  std::deque<Baked> results_;
  std::vector<BakedSprite> sprites_;
};

/// One notice for all the sprites that `holds` for, which names the first.
template <class Holds>
void note(std::span<const BakedSprite> sprites, const Holds& holds, const std::string& text) {
  const auto count = std::ranges::count_if(sprites, holds);
  if (count == 0) return;
  add_notice(std::ranges::find_if(sprites, holds)->path +
             (count > 1 ? " and " + std::to_string(count - 1) + " more: " : ": ") + text);
}

void note_surprises(std::span<const BakedSprite> sprites, const BakeCommandOptions& options) {
  const auto note_change = [&](double Body::* change, const std::string& what) {
    double total = 0;
    double all = 0;
    for (const BakedSprite& sprite : sprites) {
      total += sprite.body.*change;
      all += sprite.body.area + sprite.body.island_area + sprite.body.sliver_area -
             sprite.body.added_area;
    }
    note(
        sprites, [&](const BakedSprite& sprite) { return sprite.body.*change > 0; },
        what + ": " + rounded_text(total / options.bake.scale / options.bake.scale, 2) +
            " square pixels, " + rounded_text(100 * total / all, 3) + "% of the area");
  };
  note_change(&Body::island_area, "dropped islands under --min-island");
  note_change(&Body::sliver_area, "dropped slivers too thin for a physics engine");
  note_change(&Body::added_area, "thickened parts too thin for a physics engine");
  const auto is_blank = [](const BakedSprite& sprite) {
    return sprite.outlines.size() == 0 && sprite.body.island_area == 0;
  };
  note(sprites, is_blank, "no pixel reaches the threshold, so the body is empty");
  if (options.opaque || options.bake.channel != Channel::alpha) return;
  const auto is_full = [](const BakedSprite& sprite) {
    const Box& frame = sprite.body.frame;
    return sprite.body.area > 0.999 * (frame.x1 - frame.x0) * (frame.y1 - frame.y0);
  };
  note(sprites, is_full, "the image is opaque; for a silhouette, add --channel dark or light");
}

void run_bake(const BakeCommandOptions& options, Destination& destination, Job& job) {
  // An empty batch has the options checked before any file is read.
  static_cast<void>(bake(job.context(), std::span<const Image>(), options.bake));
  const std::vector<std::string> paths = image_files(options.images);
  BakeRun run(options, destination.format() == "SVG", job);
  {
    Progress progress("baking", paths.size());
    for (std::size_t done = 0; done < paths.size(); done += files_at_once) {
      progress.advance_to(done);
      run.add(std::span(paths).subspan(done, std::min(files_at_once, paths.size() - done)));
    }
  }
  job.write([&] { write_sprites(run.sprites(), options.bake, destination); });
  note_surprises(run.sprites(), options);
}

}  // namespace

void add_bake(Program& program) {
  auto [command, options] =
      program.add("bake", "Convex collision pieces from sprites", run_bake, Writes::bodies);
  BakeOptions& bake = options.bake;
  command.add_option("IMAGE", options.images, "Images that GDAL reads, or folders of them")
      ->required();
  add_choice(command, "--channel", bake.channel, "alpha|dark|light", "What makes a pixel solid");
  command.add_flag("--opaque", options.opaque, "Take an image without alpha as a solid rectangle");
  command
      .add_option("--threshold", bake.threshold,
                  "Solid from this value up: 1 to 255, or a fraction below 1; 128 by default")
      ->transform(exact_number());
  command
      .add_option("--tolerance", bake.tolerance,
                  "How far an outline may move, in pixels; 0.5 by default")
      ->transform(non_negative_number());
  command.add_option("--max-vertices", bake.max_vertices, "In each piece; 0 for no limit")
      ->check(at_least(0))
      ->capture_default_str();
  command.add_option("--min-island", bake.min_island, "Drop islands of fewer square pixels")
      ->transform(non_negative_number());
  command
      .add_option("--min-thickness", bake.min_thickness,
                  "Drop thinner pieces, in output units; by default they are reshaped to load")
      ->transform(non_negative_number());
  command.add_option("--scale", bake.scale, "Output units per pixel")->transform(exact_number());
  add_numbers(command, "--origin", "X,Y", {&bake.origin.x, &bake.origin.y},
              "The point that becomes (0, 0), in pixels from the anchor");
  add_numbers(command, "--anchor", "U,V", {&bake.anchor.x, &bake.anchor.y},
              "The same as a fraction of each image; 0.5,0.5 is its centre");
  command.add_flag("--y-up", bake.y_up, "Measure y upwards from the bottom edge");
}

}  // namespace transect::cli
