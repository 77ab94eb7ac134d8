#pragma once

namespace transect::bench {

/// Adds Transect's own rows for every work: the CPU with one thread and with all, and the GPU with
/// data on the device and with transfers.
void add_backend_rows();

}  // namespace transect::bench
