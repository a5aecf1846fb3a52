// LoadData's 3D form. It unfolds an image in the layout C1HWC0, which for a filter of one tap is a matrix in NZ.
#include <utility>

#include "ascendc/cube/load.h"
#include "ascendc/cube/step.h"

namespace mco::cube {
namespace {

// Says where each block of the unfolded matrix lies in the image.
class Unfolding {
 public:
  static constexpr ptrdiff_t kPadding = -1, kOutside = -2;

  Unfolding(const FeatureMap& map, const Window& window, size_t per_block)
      : map_(map),
        window_(window),
        filter_w_(window.filterW + 256 * window.filterSizeW),
        filter_h_(window.filterH + 256 * window.filterSizeH),
        across_(Places(map.width + map.left + map.right, filter_w_, window.dilationFilterW, window.strideW)),
        rows_(across_ * Places(map.height + map.top + map.bottom, filter_h_, window.dilationFilterH, window.strideH)),
        blocks_(window.channelSize / per_block * filter_h_ * filter_w_) {}

  bool is_empty() const { return rows_ == 0 || blocks_ == 0; }

  ptrdiff_t OffsetOf(ptrdiff_t row, ptrdiff_t block) const {
    if (row >= rows_ || block >= blocks_) return kOutside;
    const ptrdiff_t x = row % across_ * window_.strideW + block % filter_w_ * window_.dilationFilterW - map_.left;
    const ptrdiff_t y =
        row / across_ * window_.strideH + block / filter_w_ % filter_h_ * window_.dilationFilterH - map_.top;
    if (x < 0 || x >= map_.width || y < 0 || y >= map_.height) return kPadding;
    return ((block / (filter_w_ * filter_h_) * map_.height + y) * map_.width + x) * kBlockBytes;
  }

 private:
  static ptrdiff_t Places(ptrdiff_t length, ptrdiff_t taps, ptrdiff_t dilation, ptrdiff_t stride) {
    const ptrdiff_t spare = length - (dilation * (taps - 1) + 1);
    return spare < 0 ? 0 : spare / max<ptrdiff_t>(stride, 1) + 1;
  }

  const FeatureMap map_;
  const Window window_;
  const ptrdiff_t filter_w_, filter_h_, across_, rows_, blocks_;
};

// A block of the source's row `row` becomes a column. The pitches are between a line's blocks, and between fractals of
// lines.
template <typename Bits>
void ScatterBlock(uint8_t* target, const uint8_t* source, size_t row, size_t first_line, size_t block_pitch,
                  size_t fractal_pitch) {
  constexpr size_t kPerBlock = kBlockBytes / sizeof(Bits);
  uint8_t* const column = target + row / kPerBlock * block_pitch + row % kPerBlock * sizeof(Bits);
  uint8_t* const first = column + first_line / kFractalRows * fractal_pitch + first_line % kFractalRows * kBlockBytes;
  for (size_t at = 0; at < kPerBlock; ++at)
    std::memcpy(first + at * kBlockBytes, source + at * sizeof(Bits), sizeof(Bits));
}

}  // namespace

void LoadWindow(Site site, const Tensor& dst, const Tensor& src, const Window& window) {
  const Use use{"LoadData", site};
  const bool is_right = dst.IsIn(Space::kL0B), transposes = is_right || window.enTranspose;
  if (!src.IsIn(Space::kL1) || (!is_right && !dst.IsIn(Space::kL0A))) {
    RefuseRoute(use, dst, src, "It goes from A1 to A2, or from B1 to B2");
  }
  Step step(use, Pipe::kMte1, src.type.name);
  const size_t per_block = PerBlock(src.type);
  if (transposes && src.type.bits != 16 && src.type.bits != 32) {
    Report(site, Kind::kUnsupported, "Use LoadDataWithTranspose",
           "LoadData's 3D form cannot transpose %s, as it does with enTranspose and on the way to L0B", src.type.name);
  }
  if (window.channelSize % per_block != 0 || window.kStartPt % per_block != 0) {
    Report(site, Kind::kUnaligned, "Round it up, as the fractals in L1 are",
           "LoadData got %u as channelSize and %u as kStartPt, and here takes multiples of %zu", window.channelSize,
           window.kStartPt, per_block);
  }
  const CubeRegisters& registers = CurrentBlock().cube;
  if (!registers.feature_map.is_set) {
    Report(site, Kind::kUninitialised, "Call SetFmatrix first",
           "LoadData depends on sizes of the source that are not set");
  }
  const Unfolding unfolding(BitCast<FeatureMap>(registers.feature_map.bits), window, per_block);
  if (unfolding.is_empty() || window.mExtension == 0 || window.kExtension == 0) return;
  step.ExpectAligned(dst);
  step.ExpectAligned(src);

  // In L0A, a line's blocks are a fractal apart. In L0B, the same block of all lines lies together.
  const size_t rows = window.mExtension, blocks = CountPieces(window.kExtension, per_block);
  const size_t lines = RoundUp(transposes ? blocks * per_block : rows, kFractalRows);
  const size_t line_blocks =
      !transposes ? blocks : CountPieces(is_right ? rows : RoundUp(rows, kFractalRows), per_block);
  const size_t block_pitch = is_right ? lines * kBlockBytes : kFractalBytes;
  const size_t fractal_pitch = is_right ? kFractalBytes : line_blocks * kFractalBytes;
  const size_t bytes = lines * line_blocks * kBlockBytes;
  step.Write(dst, {0, bytes});
  step.Process(bytes, SlownessOf(dst.space));

  auto* const offsets = reinterpret_cast<ptrdiff_t*>(Scratch<0>(rows * sizeof(ptrdiff_t)));
  MCO_CHECK(MarkGarbage(dst.data, bytes, true));
  for (size_t block = 0; block < blocks; ++block) {
    Pieces run = {0, 0};
    for (size_t row = 0; row < rows; ++row) {
      const ptrdiff_t offset = offsets[row] =
          unfolding.OffsetOf(window.mStartPt + row, window.kStartPt / per_block + block);
      if (offset < 0) continue;
      if (run.offset + run.bytes != static_cast<size_t>(offset))
        step.Read(src, std::exchange(run, {size_t(offset), 0}));
      run.bytes += kBlockBytes;
    }
    step.Read(src, run);
    OnEachPlane([&](Plane plane) {
      uint8_t padding[kBlockBytes];
      const uint64_t bits = !plane.is_shadow() ? registers.padding.bits : registers.padding.is_set ? 0 : ~uint64_t{0};
      const size_t element = BytesIn(src.type, 1);
      for (size_t at = 0; at < kBlockBytes; at += element) std::memcpy(padding + at, &bits, element);
      for (size_t row = 0; row < rows; ++row) {
        if (offsets[row] == Unfolding::kOutside) continue;
        const uint8_t* const source = offsets[row] == Unfolding::kPadding ? padding : plane.Of(src) + offsets[row];
        if (!transposes) {
          std::memcpy(plane.Of(dst) + row / kFractalRows * fractal_pitch + block * block_pitch +
                          row % kFractalRows * kBlockBytes,
                      source, kBlockBytes);
        } else if (src.type.bits == 16) {
          ScatterBlock<uint16_t>(plane.Of(dst), source, row, block * per_block, block_pitch, fractal_pitch);
        } else {
          ScatterBlock<uint32_t>(plane.Of(dst), source, row, block * per_block, block_pitch, fractal_pitch);
        }
      }
    });
  }
}

}  // namespace mco::cube
