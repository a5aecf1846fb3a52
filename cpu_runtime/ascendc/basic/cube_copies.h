// How a copy reaches the Cube unit's library, ascendc/cube/*.cpp. That is compiled once, and so takes no templates.
#pragma once

#include "ascendc/basic/tensor.h"
#include "compute/rows.h"

namespace AscendC {
struct Nd2NzParams;
}

namespace mco::cube {

enum class Number : uint8_t { kHalf, kBfloat, kFloat, kInt4, kInt8, kUint8, kInt32, kOther };

struct Type {
  Number number;
  uint8_t bits;
  const char* name;
};

template <typename T>
constexpr Type kType = {std::is_same_v<T, Half>      ? Number::kHalf
                        : std::is_same_v<T, Bfloat>  ? Number::kBfloat
                        : std::is_same_v<T, float>   ? Number::kFloat
                        : std::is_same_v<T, Int4>    ? Number::kInt4
                        : std::is_same_v<T, int8_t>  ? Number::kInt8
                        : std::is_same_v<T, uint8_t> ? Number::kUint8
                        : std::is_same_v<T, int32_t> ? Number::kInt32
                                                     : Number::kOther,
                        static_cast<uint8_t>(kBitsOf<T>), kTypeName<T>};

struct Tensor {
  const char* name = nullptr;  // null for none
  uint8_t* data = nullptr;
  Type type = {};
  bool is_global = false;
  Space space = {};  // unless it is global
  Origin origin = {};

  bool IsIn(Space other) const { return !is_global && space == other; }
};

template <typename T>
Tensor Untyped(const char* name, const AscendC::LocalTensor<T>& tensor) {
  return {name, (uint8_t*)tensor.Data(), kType<std::remove_cv_t<T>>, false, tensor.McoSpace(), tensor.origin()};
}

template <typename T>
Tensor Untyped(const char* name, const AscendC::GlobalTensor<T>& tensor) {
  return {name, (uint8_t*)tensor.Data(), kType<std::remove_cv_t<T>>, true, {}, tensor.origin()};
}

// `is_in_blocks` says that the rows come from DataCopyParams, whose units depend on the target.
MCO_EXPORT void CopyRows(Use use, const Tensor& dst, const Tensor& src, compute::Rows rows, bool is_in_blocks);
MCO_EXPORT void CopyAsNz(Use use, const Tensor& dst, const Tensor& src, const AscendC::Nd2NzParams& params);

// For a call that only the other kind of core carries out.
inline void Skip(Use use) {
  MCO_CHECK(SkipOnThisCore(use.site, use.name));
  if (!kChecked) RequireCubeCores(use.site, "", use.name);
}

// Whether the copy is not from or to a vector core's own Unified Buffer. Then it is done or skipped here.
template <typename Target, typename Source>
MCO_INLINE bool TakesCopy(Use use, const Target& dst, const Source& src, const compute::Rows& rows,
                          bool is_in_blocks = false) {
  if constexpr (kIsCubeCore) {
    CopyRows(use, Untyped("dst", dst), Untyped("src", src), rows, is_in_blocks);
    return true;
  }
  if (likely(dst.McoIsInUb() == !dst.kIsGlobal && src.McoIsInUb() == !src.kIsGlobal)) return false;
  if (dst.McoIsInUb() || src.McoIsInUb()) {
    Report(use.site, Kind::kUnsupported, "Go through global memory",
           "%s joins the Unified Buffer with a cube core's memory", use.name);
  }
  Skip({"DataCopy with L1", use.site});
  return true;
}

}  // namespace mco::cube
