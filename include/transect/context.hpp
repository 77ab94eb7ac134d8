#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct CUstream_st;  // cudaStream_t points to this, so no CUDA header is needed.

namespace transect {

namespace detail {
class ContextState;
}

enum class Backend : std::uint8_t { automatic, cpu, cuda };

/// The vector instructions of the CPU path. Results do not depend on the choice.
enum class InstructionSet : std::uint8_t { baseline, avx2, avx512 };

struct ContextOptions {
  Backend backend = Backend::automatic;
  int threads = 0;                                  ///< At most this many; 0 for all cores.
  std::optional<InstructionSet> instruction_set{};  ///< By default, the widest that runs here.
  int device = 0;
  CUstream_st* stream = nullptr;  ///< Must outlive the context and its device buffers.
  std::size_t device_memory = 0;  ///< The most bytes of arrays on the card at once; 0 for no limit.
  bool time_transfers = false;    ///< Fill `transfer_times()`. Copies then do not overlap kernels.
};

/// Seconds that calls on host data have spent copying to and from the card.
struct TransferTimes {
  double upload = 0;
  double download = 0;
};

/// What calls have asked of the GPU. These are counts, and so the same on every card.
struct GpuCounts {
  std::size_t launches = 0;    ///< Of Transect's own kernels.
  std::size_t algorithms = 0;  ///< Scans, selections, sorts and reductions: a few kernels each.
  std::size_t waits = 0;       ///< Of the host for a stream.
  std::size_t allocations = 0;
  std::size_t scratch_bytes = 0;  ///< Of the allocations that were freed again, added up.
};

/// Says where work runs. Copies share their state, and several threads may use one at once.
///
/// A call on host memory returns when its result is there. A call on device memory queues work on
/// the context's stream, and its result is ready in stream order. Only `classify`, `intersect`
/// and `clip` never wait on the stream; the others do, to learn sizes or to refuse bad input.
class Context {
 public:
  /// Device data goes to the GPU. Host data goes where it should finish sooner, and to the CPU if
  /// there is no usable GPU.
  Context();
  /// Throws `Unavailable` for a back end or instruction set that is not there.
  explicit Context(const ContextOptions& options);
  explicit Context(std::shared_ptr<detail::ContextState> state);

  static Context cpu(int threads = 0);
  static Context cuda(int device = 0, CUstream_st* stream = nullptr);

  /// The back end that ran the latest call; `automatic` before the first.
  [[nodiscard]] Backend last_backend() const;
  [[nodiscard]] int threads() const;
  [[nodiscard]] InstructionSet instruction_set() const;
  [[nodiscard]] TransferTimes transfer_times() const;
  /// The counts since they were last taken. Take them before a call and after it.
  GpuCounts take_gpu_counts() const;

  /// Waits for the work on the context's stream, and throws if any of it failed.
  void synchronize() const;

  /// Gives back the memory that is kept for later calls: host pages, pinned buffers and the GPU's
  /// pool. Arrays that are in use stay as they are.
  void release_memory() const;

  [[nodiscard]] detail::ContextState& state() const { return *state_; }

 private:
  std::shared_ptr<detail::ContextState> state_;
};

struct CudaDevice {
  std::string name;
  int compute_capability;  ///< 90 for 9.0.
  std::size_t memory;      ///< In bytes.
};

struct CudaSupport {
  std::vector<CudaDevice> devices;
  std::string reason;  ///< Why there are no devices; empty if there are some.
};

[[nodiscard]] CudaSupport cuda_support();

/// Those that this processor runs, the widest last.
[[nodiscard]] std::vector<InstructionSet> instruction_sets();

[[nodiscard]] std::string_view version();
[[nodiscard]] std::string_view name(Backend backend);
[[nodiscard]] std::string_view name(InstructionSet instruction_set);

}  // namespace transect
