// Each case has a fault if `bad`, and is its corrected twin if not. An arrow marks the line that the finding names.
// The file is left as it is written, since the tests read it by lines.
// clang-format off
#include <initializer_list>

#include "common/basics.h"
#include "tiling.h"

using namespace kernels;

struct Bench {
  TPipe pipe;
  TBuf<> buffers[4], extra;
  TQue<TPosition::VECIN, 1> in, queue;
  GlobalTensor<float> x, y, w;           // 256, 256, and 1024 in the workspace
  LocalTensor<float> a, b, c, fresh;     // 256 each; only the last holds garbage
  const int64_t block = GetBlockIdx();

  template <typename T>
  static LocalTensor<T> As(const LocalTensor<float>& tensor) { return tensor.ReinterpretCast<T>(); }

  LocalTensor<float> Loaded() {
    const LocalTensor<float> tile = in.AllocTensor<float>();
    DataCopy(tile, x, 64);
    in.EnQue(tile);
    return in.DeQue<float>();
  }

  void Run(int line, bool bad) {
    for (TBuf<>& buffer : buffers) pipe.InitBuffer(buffer, 1024);
    pipe.InitBuffer(in, 1, 1024);
    a = buffers[0].Get<float>(), b = buffers[1].Get<float>(), c = buffers[2].Get<float>(), fresh = buffers[3].Get<float>();
    for (const LocalTensor<float>& each : {a, b, c}) Duplicate(each, 1.0f, 256);
    PipeBarrier<PIPE_ALL>();
    switch (line) {
      case __LINE__: {  // read past an input
        DataCopy(a, x[bad ? 200 : 192], 64);  // <- out of bounds
        break;
      }
      case __LINE__: {  // write past the workspace
        DataCopy(w[bad ? 968 : 960], a, 64);  // <- out of bounds
        break;
      }
      case __LINE__: {  // scalar read before an input
        x.GetValue(bad ? -1 : 0);  // <- out of bounds
        break;
      }
      case __LINE__: {  // count past a buffer
        Abs(a, b, bad ? 257 : 256);  // <- out of bounds
        break;
      }
      case __LINE__: {  // stride past a buffer
        Abs(a, b, 64, 4, {1, 1, 8, static_cast<uint8_t>(bad ? 9 : 8)});  // <- out of bounds
        break;
      }
      case __LINE__: {  // gather past a buffer
        Duplicate(As<uint32_t>(c), bad ? 1024u : 1020u, 8);
        Gather(a, b, As<uint32_t>(c), 0, 8);  // <- out of bounds
        break;
      }
      case __LINE__: {  // tensor without a buffer
        Abs(bad ? LocalTensor<float>() : a, b, 8);  // <- out of bounds
        break;
      }
      case __LINE__: {  // raw pointer far past an input
        x.GetValue(0);  // <- out of bounds
        static_cast<volatile float*>(x.GetPhyAddr())[bad ? 1 << 20 : 0];
        break;
      }
      case __LINE__: {  // vector operand
        Add(a, b[bad ? 4 : 8], c, 8);  // <- unaligned
        break;
      }
      case __LINE__: {  // copy target
        DataCopy(a[bad ? 1 : 8], x, 8);  // <- unaligned
        break;
      }
      case __LINE__: {  // compare count
        CompareScalar(As<uint8_t>(a), b, 0.0f, CMPMODE::LT, bad ? 70 : 128);  // <- unaligned
        break;
      }
      case __LINE__: {  // gather offset
        Duplicate(As<uint32_t>(c), bad ? 2u : 4u, 8);
        Gather(a, b, As<uint32_t>(c), 0, 8);  // <- unaligned
        break;
      }
      case __LINE__: {  // large buffer
        pipe.InitBuffer(extra, bad ? 192 << 10 : 100 << 10);  // <- UB exhausted
        break;
      }
      case __LINE__: {  // doubled buffer
        pipe.InitBuffer(queue, bad ? 2 : 1, 100 << 10);  // <- UB exhausted
        break;
      }
      case __LINE__: {  // no room for select
        pipe.InitBuffer(extra, bad ? 180 << 10 : 170 << 10);
        Select(a, As<uint8_t>(b), c, 0.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);  // <- UB exhausted
        break;
      }
      case __LINE__: {  // shifted in place
        Abs(a[bad ? 8 : 0], a, 128);  // <- overlap
        break;
      }
      case __LINE__: {  // widening in place
        Cast(bad ? a : b, As<half>(a), RoundMode::CAST_NONE, 128);  // <- overlap
        break;
      }
      case __LINE__: {  // sort in place
        Sort32(bad ? b : a, b, As<uint32_t>(c), 1);  // <- overlap
        break;
      }
      case __LINE__: {  // use after free
        LocalTensor<float> t = Loaded();
        if (bad) in.FreeTensor(t);
        Abs(a, t, 64);  // <- use after free
        break;
      }
      case __LINE__: {  // freed twice
        LocalTensor<float> t = Loaded();
        in.FreeTensor(t);
        if (bad) in.FreeTensor(t);  // <- use after free
        break;
      }
      case __LINE__: {  // use after reset
        if (bad) pipe.Reset();
        Abs(a, b, 8);  // <- use after free
        break;
      }
      case __LINE__: {  // copy to an input
        DataCopy(bad ? x : w, a, 8);  // <- write to input
        break;
      }
      case __LINE__: {  // scalar to an input
        (bad ? x : w).SetValue(0, 1);  // <- write to input
        break;
      }
      case __LINE__: {  // raw pointer to an input
        x.GetValue(0);  // <- write to input
        *(bad ? x : w).GetPhyAddr() = 1;
        break;
      }
      case __LINE__: {  // scalar from garbage
        (bad ? fresh : a).GetValue(3);  // <- uninitialised
        break;
      }
      case __LINE__: {  // index from garbage
        Duplicate(As<uint32_t>(fresh), 0u, bad ? 7 : 8);
        Gather(a, b, As<uint32_t>(fresh), 0, 8);  // <- uninitialised
        break;
      }
      case __LINE__: {  // garbage in a sum
        Duplicate(fresh, 1.0f, 60);
        ReduceSum(a, fresh, b, bad ? 64 : 60);
        a.GetValue(0);  // <- uninitialised
        break;
      }
      case __LINE__: {  // garbage in an output, writes y
        Abs(fresh, a, bad ? 250 : 256);
        Exp(b, fresh, 256);
        PipeBarrier<PIPE_ALL>();
        DataCopy(y, b, 256);  // <- uninitialised
        return;
      }
      case __LINE__: {  // garbage in lanes that are kept, writes y
        Duplicate(As<int32_t>(c), bad ? 0 : -1, 8);
        Select(b, As<uint8_t>(c), a, fresh, SELMODE::VSEL_TENSOR_TENSOR_MODE, 256);
        PipeBarrier<PIPE_ALL>();
        DataCopy(y, b, 256);  // <- uninitialised
        return;
      }
      case __LINE__: {  // atomic add to garbage, writes y
        if (!bad) InitGlobalMemory(y, 256, 0.0f);
        SetAtomicAdd<float>();
        DataCopy(y, a, 256);  // <- uninitialised
        SetAtomicNone();
        return;
      }
      case __LINE__: {  // tail rounded away, writes y
        DataCopy(y, a, bad ? 255 : 256);  // <- unwritten
        return;
      }
      case __LINE__: {  // gap between tiles, writes y
        DataCopy(y, a, bad ? 120 : 128);  // <- unwritten
        DataCopy(y[128], a, 128);
        return;
      }
      case __LINE__: {  // last element, writes y
        DataCopyPad(y, a, DataCopyExtParams(1, bad ? 1020 : 1024, 0, 0, 0));  // <- unwritten
        return;
      }
      case __LINE__: {  // copy in then vector
        DataCopy(a, x, 64);
        if (!bad) Await<HardEvent::MTE2_V>();
        Abs(b, a, 64);  // <- race
        break;
      }
      case __LINE__: {  // vector then copy out
        Abs(a, b, 64);
        if (!bad) Await<HardEvent::V_MTE3>();
        DataCopy(w, a, 64);  // <- race
        break;
      }
      case __LINE__: {  // vector then copy in
        Abs(b, a, 64);
        if (!bad) Await<HardEvent::V_MTE2>();
        DataCopy(a, x, 64);  // <- race
        break;
      }
      case __LINE__: {  // copy out then vector
        DataCopy(w, a, 64);
        bad ? Await<HardEvent::V_MTE3>() : Await<HardEvent::MTE3_V>();
        Abs(a, b, 64);  // <- race
        break;
      }
      case __LINE__: {  // workspace read back
        DataCopy(w, a, 64);
        if (!bad) Await<HardEvent::MTE3_MTE2>();
        DataCopy(b, w, 64);  // <- race
        break;
      }
      case __LINE__: {  // two copies to one place
        DataCopy(a, x, 64);
        if (!bad) PipeBarrier<PIPE_MTE2>();
        DataCopy(a, x[64], 64);  // <- race
        break;
      }
      case __LINE__: {  // queue skipped
        LocalTensor<float> t = in.AllocTensor<float>();
        DataCopy(t, x, 64);
        if (!bad) in.EnQue(t), t = in.DeQue<float>();
        Abs(a, t, 64);  // <- race
        break;
      }
      case __LINE__: {  // flag set too early
        if (bad) SetFlag<HardEvent::MTE2_V>(0);
        DataCopy(a, x, 64);
        if (!bad) SetFlag<HardEvent::MTE2_V>(0);
        WaitFlag<HardEvent::MTE2_V>(0);
        Abs(b, a, 64);  // <- race
        break;
      }
      case __LINE__: {  // vector then vector, in strict mode
        Abs(a, b, 64);
        if (!bad) PipeBarrier<PIPE_V>();
        Exp(c, a, 64);  // <- race
        break;
      }
      case __LINE__: {  // vector then scalar, in strict mode
        Abs(a, b, 64);
        if (!bad) Await<HardEvent::V_S>();
        a.GetValue(0);  // <- race
        break;
      }
      case __LINE__: {  // scalar write not flushed
        w.SetValue(0, 1);
        if (!bad) DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE>(w);
        DataCopy(a, w, 8);  // <- race
        break;
      }
      case __LINE__: {  // cores write one place, on two blocks
        DataCopy(w[block * (bad ? 56 : 64)], a, 64);  // <- race
        break;
      }
      case __LINE__: {  // core reads another, on two blocks
        if (block == 0) DataCopy(w, a, 64);
        if (!bad) SyncAll();
        if (block == 1) DataCopy(a, w, 64);  // <- race
        break;
      }
      case __LINE__: {  // cores share a cache line, on two blocks
        w.SetValue(block * (bad ? 8 : 16), 1);  // <- race
        break;
      }
      case __LINE__: {  // queue exhausted
        LocalTensor<float> t = Loaded();
        if (!bad) in.FreeTensor(t);
        in.AllocTensor<float>();  // <- hang
        break;
      }
      case __LINE__: {  // queue empty
        if (!bad) in.EnQue(in.AllocTensor<float>());
        in.DeQue<float>();  // <- hang
        break;
      }
      case __LINE__: {  // tensor left in a queue
        in.EnQue(in.AllocTensor<float>());  // <- hang
        if (!bad) in.DeQue<float>();
        break;
      }
      case __LINE__: {  // wait without a set
        SetFlag<HardEvent::V_S>(0);
        WaitFlag<HardEvent::V_S>(bad ? 1 : 0);  // <- hang
        break;
      }
      case __LINE__: {  // flag left set
        SetFlag<HardEvent::V_MTE3>(2);  // <- hang
        if (!bad) WaitFlag<HardEvent::V_MTE3>(2);
        break;
      }
      case __LINE__: {  // flag set twice
        if (bad) SetFlag<HardEvent::V_S>(0);
        SetFlag<HardEvent::V_S>(0);  // <- hang
        WaitFlag<HardEvent::V_S>(0);
        break;
      }
      case __LINE__: {  // barrier missed, on two blocks
        if (block == 0 || !bad) SyncAll();  // <- hang
        break;
      }
      case __LINE__: {  // polling for ever
        while (x.GetValue(0) == x.GetValue(bad ? 0 : 1)) continue;  // <- hang
        break;
      }
      case __LINE__: {  // bfloat16 arithmetic
        bad ? Abs(As<bfloat16_t>(a), As<bfloat16_t>(b), 8) : Abs(As<half>(a), As<half>(b), 8);  // <- unsupported
        break;
      }
      case __LINE__: {  // cast mode
        Cast(As<bfloat16_t>(a), b, bad ? RoundMode::CAST_NONE : RoundMode::CAST_RINT, 8);  // <- unsupported
        break;
      }
      case __LINE__: {  // cast pair
        bad ? Cast(As<int8_t>(a), b, RoundMode::CAST_RINT, 8) : Cast(As<int16_t>(a), b, RoundMode::CAST_RINT, 8);  // <- unsupported
        break;
      }
      case __LINE__: {  // integer order
        CompareScalar(As<uint8_t>(a), As<int32_t>(b), 0, bad ? CMPMODE::LT : CMPMODE::EQ, 64);  // <- unsupported
        break;
      }
      case __LINE__: {  // proposals
        if (bad) RpSort16(a, b, 1);  // <- unsupported
        break;
      }
      case __LINE__: {  // padded copy, on the 310P
        bad ? DataCopyPad(w, a, DataCopyExtParams(1, 32, 0, 0, 0)) : DataCopy(w, a, 8);  // <- unsupported
        break;
      }
      case __LINE__: {  // barrier, on the 310P
        if (bad) SyncAll();  // <- unsupported
        break;
      }
      case __LINE__: {  // repeats
        Abs(a, b, 64, bad ? 256 : 255, {1, 1, 0, 0});  // <- limit
        break;
      }
      case __LINE__: {  // mask
        Abs(a, b, bad ? 128 : 64, 1, {});  // <- limit
        break;
      }
      case __LINE__: {  // list length
        const uint16_t lengths[] = {static_cast<uint16_t>(bad ? 4096 : 8), 8, 0, 0};
        MrgSort(a, {b, c, c, c}, MrgSort4Info(lengths, false, 3, 1));  // <- limit
        break;
      }
      case __LINE__: {  // rows of a copy
        DataCopy(a, x, DataCopyParams(bad ? 4096 : 4, 1, 0, 0));  // <- limit
        break;
      }
      case __LINE__: {  // queue depth
        pipe.InitBuffer(queue, 2, 32);
        if (bad) queue.EnQue(queue.AllocTensor<float>());
        queue.EnQue(queue.AllocTensor<float>());  // <- limit
        queue.DeQue<float>();
        break;
      }
      case __LINE__: {  // tensors at one position
        pipe.InitBuffer(queue, 10, 32);
        for (int at = 0; at < (bad ? 9 : 8); ++at) queue.AllocTensor<float>();  // <- limit
        break;
      }
      case __LINE__: {  // assertion
        ascendc_assert(!bad, "block %d", block);  // <- assertion
        break;
      }
      case __LINE__: {  // trap
        w.SetValue(0, 1);  // <- crash
        if (bad) __builtin_trap();
        break;
      }
    }
    if (block == 0) InitGlobalMemory(y, 256, 0.0f);
  }
};

extern "C" __global__ __aicore__ void faults(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(FaultsTiling, plan, tiling);
  Bench bench;
  bench.x = GlobalAt<float>(x, 256), bench.y = GlobalAt<float>(y, 256), bench.w = GlobalAt<float>(workspace, 1024);
  bench.Run(plan.line, plan.bad);
}
