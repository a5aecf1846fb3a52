// More cases like those of calls.cpp: rarer calls, old names, and the compiler's own instructions.
// clang-format off
#include "bench.h"
#include "lib/matmul_intf.h"

const uint32_t kSizes[] = {8, 32};
const SliceInfo kCorner[] = {{8, 23, 0, 2, 32}, {1, 3, 1, 1, 8}}, kDense[] = {{0, 15, 0, 2, 16}, {0, 1, 0, 1, 2}};

template <typename T>
__ubuf__ T* At(const LocalTensor<T>& tensor) { return reinterpret_cast<__ubuf__ T*>(tensor.GetPhyAddr()); }

// The addresses of its first 16 blocks.
template <typename T>
void Rows(uint64_t* addresses, const LocalTensor<T>& tensor) {
  for (int at = 0; at < 16; ++at) addresses[at] = tensor[at * 32 / sizeof(T)].GetPhyAddr();
}

void Put(const LocalTensor<float>& target, std::initializer_list<int64_t> numbers) {
  for (size_t at = 0; at < numbers.size(); ++at) target.SetValue(at, numbers.begin()[at]);
}

void Bench::Call(int line) {
  uint64_t targets[16], sources[16];
  float number;
  TBufPool<TPosition::VECCALC> pool;
  TBuf<> pooled;
  TQue<TPosition::A1, 1> in_l1;
  switch (line) {
    case __LINE__: SubRelu(r, a, b, n); break;
      // -> np.maximum(a - b, 0)
    case __LINE__: Adds(r, p, 0.0f, n), FusedMulAddRelu(r, a, b, n); break;
      // -> np.maximum(p * a + b, 0)
    case __LINE__: MulAddDst(r, h, h, n); break;
      // -> a * a - 1
    case __LINE__: ShiftRight(Of<int32_t>(r), i, 2, 64, 4, {}, true); break;
      // -> (i + 2) >> 2
    case __LINE__: r = a + b, t = r * b, r = t - a; break;
      // -> (a + b) * b - a
    case __LINE__: Of<uint8_t>(r) = a < b; break;
      // -> bits(a < b)
    case __LINE__: Duplicate(Of<half>(r), 2.5h, 16); break;
      // -> np.full(16, 2.5, "f2")
    case __LINE__: tik2::Adds(r, a, float(block_num + block_idx), n); break;
      // -> a + 1
    case __LINE__: CreateVecIndex(r, 5.0f, 64, 2, 1, 8); break;
      // -> np.arange(5, 133, dtype='f4')
    case __LINE__: SetDeqScale(half(0.5)), Cast(Of<half>(r), i, RoundMode::CAST_NONE, n); break;
      // -> (i / 2).astype("f2")
    case __LINE__: SetDeqScale(half(0.5)), AddDeqRelu(Of<half>(r), i, i, n); break;
      // -> np.maximum(i, 0).astype("f2")
    case __LINE__: AddReluCast(Of<half>(r), a, b, n); break;
      // -> np.maximum(a + b, 0).astype("f2")
    case __LINE__: SubReluCast(Of<half>(r), a, b, n); break;
      // -> np.maximum(a - b, 0).astype("f2")
    case __LINE__: Muls(h, h, half(4), n), MulCast(Of<int8_t>(r), h, h, n); break;
      // -> np.minimum((4 * a) ** 2, 127).astype("i1")
    case __LINE__: Cast(Of<int16_t>(t), i, RoundMode::CAST_NONE, 16), SetDeqScale(2.0f, 3, true), CastDeq<int8_t, int16_t, false, false>(Of<int8_t>(r), Of<int16_t>(t), 16); break;
      // -> (2 * i[:16] + 3).astype("i1")
    case __LINE__: Compare(a, b, CMPMODE::LT, 64, {}), Select<float, SELMODE::VSEL_CMPMASK_SPR>(r, a, b, 1, {}); break;
      // -> np.minimum(a, b)[:64]
    case __LINE__: Compare(a, b, CMPMODE::LT, 64, {}), GetCmpMask(Of<uint8_t>(t)), PipeBarrier<PIPE_ALL>(), r.SetValue(0, t.GetValue(0)); break;
      // -> bits(a < b)[:4]
    case __LINE__: CreateVecIndex(i, 0, n), Muls(i, i, 8, n), Gather(r, a, Of<uint32_t>(i), 0, 64, 2, 8); break;
      // -> a[::2]
    case __LINE__: CreateVecIndex(i, 0, 8), Muls(i, i, 64, 8), Gatherb(Of<uint32_t>(r), Of<uint32_t>(a), Of<uint32_t>(i), 1, {}); break;
      // -> a.reshape(-1, 8)[:16:2]
    case __LINE__: CreateVecIndex(i, 0, 16), Muls(i, i, 32, 16), BilinearInterpolation(Of<half>(r), h, Of<uint32_t>(i), h, 128, 2, false, 1, 128, 1, Of<uint8_t>(t)); break;
      // -> h[:128] * h[0] + h[128:] * h[1]
    case __LINE__: RepeatReduceSum(r, a, 4, 64, 0, 1, 1, 8); break;
      // -> a.reshape(4, 64).sum(1)
    case __LINE__: ReduceSum(t, a, t[8], n), PipeBarrier<PIPE_ALL>(), r.SetValue(0, GetAccVal<float>()); break;
      // -> a.sum(keepdims=True)
    case __LINE__: WholeReduceMax(t, a, 64, 4, 1, 1, 8), PipeBarrier<PIPE_ALL>(), GetReduceMaxMinCount(number), r.SetValue(0, number); break;
      // -> a.max(keepdims=True)
    case __LINE__: PopStackBuffer<float, TPosition::LCM>(t), Transpose(Of<half>(r), h, Of<uint8_t>(t), {1, 16, 4, 4, TransposeType::TRANSPOSE_NCHW2NHWC}); break;
      // -> h.reshape(16, 16).T
    case __LINE__: Rows(targets, Of<half>(r)), Rows(sources, h), TransDataTo5HD<half>(targets, sources, {}); break;
      // -> h.reshape(16, 16).T
    case __LINE__: Rows(targets, r), Rows(sources, a), TransDataTo5HD<float>(targets, sources, {}); break;
      // -> a[:128].reshape(16, 8).T
    case __LINE__: Rows(targets, r), Rows(sources, a), TransDataTo5HD<float>(targets, sources, {false, false, 2, 16, 16}); break;
      // -> a.reshape(2, 16, 8).transpose(0, 2, 1)
    case __LINE__: DataCopy(r, x, Nd2NzParams(1, 4, 12, 0, 16, 4, 1, 0)); break;
      // -> np.pad(a[:64].reshape(4, 16)[:, :12], [(0, 0), (0, 4)]).reshape(4, 2, 8).transpose(1, 0, 2)
    case __LINE__: DataCopy(y, a, Nz2NdParamsFull(1, 4, 32, 1, 4, 32, 1)), Fetch(); break;
      // -> a[:128].reshape(2, 4, 16).transpose(1, 0, 2)
    case __LINE__: DataCopy(r, x, kDense, kCorner, 2); break;
      // -> a.reshape(8, 32)[1:5:2, 8:24]
    case __LINE__: SetPadValue(7.0f), DataCopyPad(r, x, {1, 20, 0, 0, 0}, {false, 0, 3, 0}); break;
      // -> np.float32([*a[:5], 7, 7, 7])
    case __LINE__: DataCopyPad(r, x, {2, 12, 0, 0, 0}, {true, 0, 0, 7.0f}); break;
      // -> a[[0, 1, 2, 0, 0, 0, 0, 0, 3, 4, 5, 3, 3, 3, 3, 3]]
    case __LINE__: DataCopyPad(r, x, {1, 12, 0, 0, 0}, {false, 0, 0, 0}); break;
      // -> Finding("uninitialised") # 910B
    case __LINE__: InitOutput(y, 20, 3.0f), Fetch(); break;
      // -> np.full(20, 3, "f4")
    case __LINE__: WriteGmByPassDCache((int32_t*)y.GetPhyAddr(), ReadGmByPassDCache((int32_t*)x.GetPhyAddr())), Fetch(); break;
      // -> a[:1]
    case __LINE__: pipe.InitSpmBuffer(y, 64), pipe.WriteSpmBuffer(b, 16), pipe.ReadSpmBuffer(r, 16); break;
      // -> b[:16]
    case __LINE__: PopStackBuffer<float, TPosition::LCM>(t), Add(t, a, b, n), Abs(r, t, n); break;
      // -> np.abs(a + b)
    case __LINE__: pipe.InitBufPool(pool, 1024), pool.InitBuffer(pooled, 1024), Abs(pooled.Get<float>(), a, n), Sqrt(r, pooled.Get<float>(), n); break;
      // -> np.sqrt(np.abs(a))
    case __LINE__: pipe.InitBufPool(pool, 512), pool.InitBuffer(pooled, 1024); break;
      // -> Finding("only 512 of the pool")
    case __LINE__: Put(r, {ScalarGetCountOfValue<1>(0xf0), ScalarGetSFFValue<1>(0xf0), ScalarCountLeadingZero(0xf0), CountBitsCntSameAsSignBit(0xf0)}); break;
      // -> np.float32([4, 4, 56, 55])
    case __LINE__: Put(r, {ScalarCast<float, int32_t, RoundMode::CAST_ROUND>(2.5f), ScalarCast<float, int32_t, RoundMode::CAST_RINT>(2.5f), CeilDivision(7, 2)}); break;
      // -> np.float32([3, 2, 4])
    case __LINE__: t.SetShapeInfo(ShapeInfo(2, kSizes)), Put(r, {t.GetShapeInfo().shape[1], GetShapeSize(t.GetShapeInfo()), t.GetLength()}); break;
      // -> np.float32([32, 256, 1024])
    case __LINE__: Put(r, {Std::is_same<half, half>::value, Std::get<1>(Std::make_tuple(1, 5)), Std::max(2, 3)}); break;
      // -> np.float32([1, 5, 3])
    case __LINE__: set_vector_mask(0, ~0ull), vadd(At(r), At(a), At(b), 4, 1, 1, 1, 8, 8, 8); break;
      // -> a + b
    case __LINE__: set_vector_mask(0, 0b1101), vmuls(At(r), At(a), 3.0f, 2, 1, 1, 8, 8); break;
      // -> masked(a * 3, [0, 2, 3], 2)
    case __LINE__: set_mask_count(), set_vector_mask(0, 100), vabs(At(r), At(a), 1, 1, 1, 8, 8), set_mask_norm(); break;
      // -> np.abs(a[:100])
    case __LINE__: set_vector_mask(0, ~0ull), vector_dup(At(r), 2.0f, 1, 1, 1, 8, 0); break;
      // -> np.full(64, 2, "f4")
    case __LINE__: set_vector_mask(0, ~0ull), vconv_f322s32f(At(Of<int32_t>(r)), At(a), 4, 1, 1, 8, 8); break;
      // -> np.floor(a).astype("i4")
    case __LINE__: set_vector_mask(0, ~0ull), vcadd(At(r), At(a), 4, 1, 1, 8, false); break;
      // -> a.reshape(4, 64).sum(1)
    case __LINE__: set_vector_mask(0, ~0ull), vcadd(nullptr, At(a), 4, 1, 1, 8, true), PipeBarrier<PIPE_ALL>(), kept = get_acc_val(), Of<uint32_t>(r).SetValue(0, kept); break;
      // -> a.sum(keepdims=True)
    case __LINE__: set_vector_mask(0, ~0ull), vcgmax(At(r), At(a), 4, 1, 1, 8); break;
      // -> a.reshape(32, 8).max(1)
    case __LINE__: set_vector_mask(0, ~0ull), vcmp_gt(At(a), At(b), 1, 1, 1, 1, 8, 8, 8), vsel(At(r), At(a), At(b), 1, 1, 1, 1, 8, 8, 8, 0); break;
      // -> np.maximum(a, b)[:64]
    case __LINE__: copy_gm_to_ubuf(At(r), x.GetPhyAddr(), 0, 2, 1, 1, 0); break;
      // -> a[:32].reshape(2, 16)[:, :8]
    case __LINE__: copy_ubuf_to_gm_align_b32(y.GetPhyAddr(), At(b), 0, 1, 12, 0, 0, 0, 0), Fetch(); break;
      // -> b[:3]
    case __LINE__: SetFlag<HardEvent::M_MTE1>(0); break;
      // -> Finding("unsupported: a vector core has no PIPE_M")
    case __LINE__: pipe.InitBuffer(in_l1, 1, 32); break;
      // -> Finding("unsupported")
    case __LINE__: Cast(Of<half>(r), i, RoundMode::CAST_NONE, n); break;
      // -> Finding("uninitialised: .*Call SetDeqScale first") # 910B
    case __LINE__: Rows(targets, r[1]), Rows(sources, a), TransDataTo5HD<float>(targets, sources, {}); break;
      // -> Finding("unaligned") # 910B
    case __LINE__: Duplicate(i, 1 << 20, 8), Gatherb(Of<uint32_t>(r), Of<uint32_t>(a), Of<uint32_t>(i), 1, {}); break;
      // -> Finding("out of bounds") # 910B
  }
}
