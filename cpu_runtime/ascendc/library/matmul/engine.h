// The Matmul API without its templates. It is compiled once, with the Cube unit's calls.
#pragma once

#include "ascendc/basic/cube_copies.h"
#include "ascendc/library/matmul/config.h"

namespace mco::cube {

struct MatrixKind {
  Type type;
  CubeFormat format;
  bool may_transpose;
};

struct MatmulKind {
  MatrixKind a, b, c;
  bool loads_many;        // base blocks in one copy
  bool allows_long_rows;  // of more than 65535 elements
};

enum class Input { kA, kB, kBias, kScales };

// Where results go.
struct Output {
  Tensor tensor;
  uint8_t atomic;      // 1 adds, 2 keeps the larger and 3 the smaller
  bool is_sequential;  // each tile is packed, and not at its place
  bool waits;          // the caller, until they are there
};

struct MatmulState;

// On a vector core it has the block's cube core do the work.
class MCO_EXPORT MatmulEngine {
 public:
  MatmulEngine() = default;
  ~MatmulEngine();
  MatmulEngine(const MatmulEngine&) = delete;
  MatmulEngine& operator=(const MatmulEngine&) = delete;

  void Init(Site site, const MatmulKind& kind, const TCubeTiling& tiling);
  // -1 keeps a size.
  void SetOrgShape(Site site, int64_t m, int64_t n, int64_t ka, int64_t kb, int64_t kc);
  void SetSingleShape(Site site, int64_t m, int64_t n, int64_t k);
  // `local_bytes` is the length of a LocalTensor, which is copied at once.
  void Set(Site site, Input input, const Tensor& tensor, size_t local_bytes = 0, bool transposed = false);
  void SetScale(Site site, uint64_t scale);
  void SetHf32(Site site, bool is_on, bool ties_away);
  bool Iterate(Site site, bool waits, bool adds);
  void GetTile(Site site, const Output& output);
  void IterateAll(Site site, const Output& output);
  void Wait(Site site);
  void End();

 private:
  MatmulState& Ready(Site site, const char* call);

  MatmulState* state_ = nullptr;
};

// On both kinds of core of a kernel whose vector cores call the API. It returns on the cube core when they have ended.
MCO_EXPORT void ConnectMatmul(Site site, uint32_t object_count);

}  // namespace mco::cube
