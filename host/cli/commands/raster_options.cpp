#include "cli/commands/raster_options.hpp"

namespace transect::cli {

void add_band_options(CLI::App& command, BandChoice& band) {
  command.add_option("-b,--band", band.number, "The band, counted from 1")
      ->check(at_least(1))
      ->capture_default_str();
  command
      .add_option("--variable", band.variable, "The variable of a NetCDF, HDF5, Zarr or GRIB file")
      ->type_name("NAME");
  command.add_option("--time", band.time, "The time step, such as 2024-01-31T06")
      ->type_name("TIME");
  command.add_option("--input-nodata", band.nodata, "The value of missing samples")
      ->transform(exact_number());
}

void add_raster_options(CLI::App& command, BandChoice& band) {
  add_band_options(command, band);
  command.add_flag("--all-bands", band.all, "Every band or time step, in one layer")
      ->excludes("--band");
  command
      .add_option(
          "--period", band.period,
          "Join the last column to the first, this far on; 360 for a global grid, 0 for never")
      ->transform(non_negative_number());
  command.add_flag("--extend", band.extend, "Reach the edges of the outer pixels and of voids");
}

}  // namespace transect::cli
