// Each case has a fault if `bad`, and is its corrected twin if not. An arrow marks the line that the finding names.
// The file is left as it is written, since the tests read it by lines.
// clang-format off
#include <initializer_list>

#include "common/tiles.h"
#include "tiling.h"

using namespace kernels;

constexpr uint16_t kEights[] = {8, 8, 8, 8};

template <typename Body>
struct StepOf {
  Body body;
  void Compute(const LocalTensor<float> (&scratch)[2], uint32_t, uint32_t) const { body(scratch[0]); }
};

struct Bench {
  TPipe pipe;
  TBuf<> buffers[4], extra;
  TQue<TPosition::VECIN, 1> in, queue;
  TileReader<float> reader;
  TileWriter<float> writer;
  Chain<2> chain;
  GlobalTensor<float> x, y, w;           // 256, 256, and 1024 in the workspace
  GlobalTensor<int32_t> flags;           // the workspace too
  LocalTensor<float> a, b, c, fresh;     // 256 each; only the last holds garbage
  const int64_t block = GetBlockIdx();

  template <typename T>
  static LocalTensor<T> As(const LocalTensor<float>& tensor) { return tensor.ReinterpretCast<T>(); }

  LocalTensor<uint8_t> Scratch(uint32_t bytes) {
    pipe.InitBuffer(extra, bytes);
    return extra.Get<uint8_t>();
  }

  LocalTensor<float> Loaded() {
    const LocalTensor<float> tile = in.AllocTensor<float>();
    DataCopy(tile, x, 64);
    in.EnQue(tile);
    return in.DeQue<float>();
  }

  LocalTensor<float> Tile(const GlobalTensor<float>& source, uint32_t count = 64) {
    reader.Init(pipe, 256), reader.Open(source);
    return reader.Read(0, count);
  }

  LocalTensor<float> Started(uint32_t count) {
    writer.Init(pipe, 256);
    return writer.Start(w, count);
  }

  template <typename Body>
  void Step(Body body) { chain.Run(StepOf<Body>{body}, 64); }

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
        Await<HardEvent::S_MTE2>();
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
      case __LINE__: {  // size without a length
        GlobalTensor<float> open;
        bad ? open.SetGlobalBuffer(x.GetPhyAddr()) : open.SetGlobalBuffer(x.GetPhyAddr(), 0);
        open.GetSize();  // <- uninitialised
        break;
      }
      case __LINE__: {  // size of a slice of a copy without a length
        GlobalTensor<float> open = x;
        if (bad) open.SetGlobalBuffer(x.GetPhyAddr());
        const GlobalTensor<float> copy = open[8];
        ascendc_assert(copy[8].GetSize() == 240);  // <- uninitialised
        break;
      }
      case __LINE__: {  // gather of 256 repeats
        pipe.InitBuffer(extra, 128 << 10);
        const LocalTensor<float> wide = extra.Get<float>();
        Duplicate(As<uint32_t>(wide), 0u, 256 * 64);
        Gather(wide[256 * 64], a, As<uint32_t>(wide), 0, 255 * 64 + bad);  // <- limit
        break;
      }
      case __LINE__: {  // indices of half records past a buffer
        Extract(As<half>(a), As<uint32_t>(b)[bad ? 200 : 192], As<half>(c), 1);  // <- out of bounds
        break;
      }
      case __LINE__: {  // indices of half records over a neighbour
        Extract(As<half>(a), As<uint32_t>(b), As<half>(c), 1);
        b.GetValue(bad ? 63 : 64);  // <- uninitialised
        break;
      }
      case __LINE__: {  // unsigned atomics
        bad ? SetAtomicAdd<uint32_t>() : SetAtomicAdd<int32_t>();  // <- unsupported
        SetAtomicNone();
        break;
      }
      case __LINE__: {  // 64-bit atomics
        bad ? SetAtomicMin<int64_t>() : SetAtomicMin<int8_t>();  // <- unsupported
        SetAtomicNone();
        break;
      }
      case __LINE__: {  // 32-bit integer atomics, on the 310P
        bad ? SetAtomicAdd<int32_t>() : SetAtomicAdd<int16_t>();  // <- unsupported
        SetAtomicNone();
        break;
      }
      case __LINE__: {  // atomic maximum, on the 310P
        bad ? SetAtomicMax<float>() : SetAtomicAdd<float>();  // <- unsupported
        SetAtomicNone();
        break;
      }
      case __LINE__: {  // repeated merge of unequal lists
        const uint16_t lengths[] = {8, 8, 8, static_cast<uint16_t>(bad ? 4 : 8)};
        MrgSort(a, {b, b[16], b[32], b[48]}, MrgSort4Info(lengths, false, 15, 2));  // <- limit
        break;
      }
      case __LINE__: {  // repeated merge of lists that lie apart
        MrgSort(a, {b, b[16], b[32], b[64]}, MrgSort4Info(kEights, false, 15, bad ? 2 : 1));  // <- limit
        break;
      }
      case __LINE__: {  // repeated merge of three lists
        MrgSort(a, {b, b[16], b[32], b[48]}, MrgSort4Info(kEights, false, 7, bad ? 2 : 0));  // <- limit
        break;
      }
      case __LINE__: {  // repeated merge that stops early
        MrgSort(a, {b, b[16], b[32], b[48]}, MrgSort4Info(kEights, bad, 15, 2));  // <- limit
        break;
      }
      case __LINE__: {  // barrier in a kernel of independent cores, on two blocks
        SyncAll();  // <- hang
        KERNEL_TASK_TYPE_DEFAULT(bad ? KERNEL_TYPE_AIV_ONLY : KERNEL_TYPE_MIX_AIV_1_0);
        break;
      }
      case __LINE__: {  // mixed type for another tiling key, on two blocks
        KERNEL_TASK_TYPE(bad ? 1 : 0, KERNEL_TYPE_MIX_AIV_1_0);
        KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
        CrossCoreSetFlag<0, PIPE_MTE3>(0), CrossCoreWaitFlag(0);  // <- hang
        break;
      }
      case __LINE__: {  // flags not cleared, on two blocks, on the 310P
        InitGlobalMemory(flags, bad ? 8 : 16, 0);
        SyncAll(flags, As<int32_t>(a));  // <- uninitialised
        SyncAll(flags, As<int32_t>(a));
        break;
      }
      case __LINE__: {  // flags that are not zero
        InitGlobalMemory(flags, 8, bad ? 1 : 0);
        SyncAll(flags, As<int32_t>(a));  // <- uninitialised
        break;
      }
      case __LINE__: {  // flags cleared by one core, on two blocks
        Duplicate(As<int32_t>(b), 0, 16), Await<HardEvent::V_MTE3>();
        if (block == 0 || !bad) DataCopy(flags, As<int32_t>(b), 16);
        SyncAll(flags, As<int32_t>(a));  // <- race
        break;
      }
      case __LINE__: {  // no room for global flags, on two blocks
        InitGlobalMemory(flags, 1024, 0);
        SyncAll(flags[bad ? 1016 : 1008], As<int32_t>(a));  // <- out of bounds
        break;
      }
      case __LINE__: {  // no room for local flags, on two blocks
        InitGlobalMemory(flags, 16, 0);
        SyncAll(flags, As<int32_t>(a)[bad ? 248 : 240]);  // <- out of bounds
        break;
      }
      case __LINE__: {  // data in the local flags
        InitGlobalMemory(flags, 8, 0), SyncAll(flags, As<int32_t>(a));
        a.GetValue(bad ? 7 : 8);  // <- uninitialised
        break;
      }
      case __LINE__: {  // flag of a later event not cleared
        InitGlobalMemory(flags, bad ? 8 : 16, 0);
        IBSet(flags, As<int32_t>(a), 0, 1), IBWait(flags, As<int32_t>(a), 0, 1);  // <- uninitialised
        break;
      }
      case __LINE__: {  // one core clears what another writes, on two blocks
        InitGlobalMemory(w, 8, bad && block == 1 ? 1.0f : 0.0f);  // <- race
        break;
      }
      case __LINE__: {  // queue buffers at one position
        pipe.InitBuffer(queue, 8, 32);
        for (int at = 0; at < 8; ++at) queue.FreeTensor(queue.AllocTensor<float>());
        if (!bad) queue.FreeAllEvent();
        in.AllocTensor<float>();  // <- limit
        break;
      }
      case __LINE__: {  // broadcast with stride 0
        Brcb(a, b, 1, BrcbRepeatParams(bad ? 0 : 1, 8));  // <- limit
        break;
      }
      case __LINE__: {  // no room for a broadcast, on the 310P
        pipe.InitBuffer(extra, bad ? 244 << 10 : 243 << 10);
        Brcb(a, b, 1, {});  // <- UB exhausted
        break;
      }
      case __LINE__: {  // copy then scalar write to global memory
        DataCopy(w, a, 8);
        if (!bad) Await<HardEvent::MTE3_S>();
        w.SetValue(0, 1);  // <- warning
        break;
      }
      case __LINE__: {  // scalar write to global memory then copy
        w.SetValue(0, 1), DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE>(w);
        if (!bad) Await<HardEvent::S_MTE2>();
        DataCopy(a, w, 8);  // <- warning
        break;
      }
      case __LINE__: {  // sort into the middle of a run
        Sort32(a[bad ? 32 : 64], b[32], As<uint32_t>(c)[32], 1);  // <- warning
        break;
      }
      case __LINE__: {  // sort from the middle of a run
        Sort32(a, b[bad ? 8 : 32], As<uint32_t>(c), 1);  // <- warning
        break;
      }
      case __LINE__: {  // vector into a read tile
        const LocalTensor<float> t = Tile(x);
        Abs(bad ? t[8] : a, t[8], 8);  // <- write to input
        break;
      }
      case __LINE__: {  // scalar into a read tile
        As<int32_t>(bad ? Tile(x) : a).SetValue(0, 1);  // <- write to input
        break;
      }
      case __LINE__: {  // reference into a read tile
        LocalTensor<float> t = Tile(x);
        (bad ? t : a)(1) = t(0);  // <- write to input
        reader.Close();
        break;
      }
      case __LINE__: {  // raw pointer into a read tile
        const LocalTensor<float> t = Tile(x);
        *reinterpret_cast<float*>((bad ? t : a).GetPhyAddr()) = *reinterpret_cast<float*>(t.GetPhyAddr(1));  // <- write to input
        break;
      }
      case __LINE__: {  // read tile as scratch
        const LocalTensor<float> t = Tile(x);
        ReduceMax(a, t, bad ? t : b, 64);  // <- write to input
        break;
      }
      case __LINE__: {  // copy into a read tile
        DataCopy(bad ? Tile(x) : a, x, 8);  // <- write to input
        break;
      }
      case __LINE__: {  // past a read tile
        Abs(a, Tile(x, 60), bad ? 65 : 64);  // <- out of bounds
        break;
      }
      case __LINE__: {  // read tile after the next
        const LocalTensor<float> first = Tile(x), second = reader.Read(64, 64);
        Abs(a, bad ? first : second, 64);  // <- use after free
        break;
      }
      case __LINE__: {  // write under a read tile
        InitGlobalMemory(w, 64, 1.0f), Tile(w), PipeBarrier<PIPE_ALL>();
        if (!bad) reader.Close();
        DataCopy(w, a, 8);  // <- overlap
        break;
      }
      case __LINE__: {  // write under a prefetched tile
        InitGlobalMemory(w, 128, 1.0f), Tile(w), reader.Prefetch(64, 64), PipeBarrier<PIPE_ALL>();
        DataCopy(w[bad ? 120 : 128], a, 8);  // <- overlap
        reader.Close();
        break;
      }
      case __LINE__: {  // past a started tile
        Abs(Started(64), a, bad ? 65 : 64);  // <- out of bounds
        writer.Finish();
        break;
      }
      case __LINE__: {  // started tile before it is written
        InitGlobalMemory(w, 64, 1.0f);
        const LocalTensor<float> t = Started(60);
        if (!bad) Abs(t, a, 64);
        t.GetValue(0);  // <- uninitialised
        writer.Finish();
        break;
      }
      case __LINE__: {  // read under a started tile
        Abs(Started(64), a, 64);
        DataCopy(b, w[bad ? 56 : 64], 8);  // <- overlap
        writer.Finish();
        break;
      }
      case __LINE__: {  // tile that is not finished, found in tile_writer.h
        writer.Init(pipe, 256), Abs(writer.Start(w, 64), a, 64);  // <- unwritten
        if (!bad) writer.Finish();
        break;
      }
      case __LINE__: {  // atomic tile, found in tile_writer.h
        Abs(Started(64), a, 64);
        if (bad) SetAtomicAdd<float>();
        writer.Finish();  // <- unsupported
        break;
      }
      case __LINE__: {  // scratch from an earlier step
        chain.Init(pipe, 256);
        Step([&](auto t) { Abs(t, a, 64); });
        Step([&](auto t) { Abs(t, bad ? t : a, 64), t.GetValue(0); });  // <- uninitialised
        break;
      }
      case __LINE__: {  // past a step's scratch
        chain.Init(pipe, 256);
        Step([&](auto t) { Abs(t, a, bad ? 65 : 64); });  // <- out of bounds
        break;
      }
      case __LINE__: {  // scratch after its step
        chain.Init(pipe, 256);
        Step([&](auto t) { c = t; });
        Abs(bad ? c : b, a, 64);  // <- use after free
        break;
      }
      case __LINE__: {  // too little scratch for the library
        Erf(a, b, Scratch(bad ? 224 : 256), 256);  // <- out of bounds
        break;
      }
      case __LINE__: {  // too little of the Unified Buffer left for the library
        pipe.InitBuffer(extra, TOTAL_UB_SIZE - 5 * 1024 - (bad ? 224 : 256));
        Erf(a, b, 256);  // <- UB exhausted
        break;
      }
      case __LINE__: {  // unaligned scratch
        Gelu(a, b, Scratch(512)[bad ? 16 : 32], 64);  // <- unaligned
        break;
      }
      case __LINE__: {  // scratch on a source
        Atan(a, b, As<uint8_t>(bad ? b : c), 64);  // <- overlap
        break;
      }
      case __LINE__: {  // scratch is spoilt
        Atan(a, b, As<uint8_t>(c), 64);
        PipeBarrier<PIPE_ALL>();
        (bad ? c : a).GetValue(0);  // <- uninitialised
        break;
      }
      case __LINE__: {  // scratch that is still being copied out
        DataCopy(w, c, 64);
        if (!bad) PipeBarrier<PIPE_ALL>();
        Atan(a, b, As<uint8_t>(c), 64);  // <- race
        break;
      }
      case __LINE__: {  // a reused source is spoilt
        bad ? Sin<float, true>(a, b, 64) : Sin<float, false>(a, b, 64);
        PipeBarrier<PIPE_ALL>();
        b.GetValue(0);  // <- uninitialised
        break;
      }
      case __LINE__: {  // a library function in place
        Floor(a, bad ? a : b, 64);  // <- overlap
        break;
      }
      case __LINE__: {  // a library function in place that is tolerated
        Tanh(a, bad ? a : b, 64);  // <- warning
        break;
      }
      case __LINE__: {  // a source outside the function's range
        Duplicate(b, bad ? 1.5f : 1.0f, 64);
        Acos(a, b, 64);  // <- warning
        break;
      }
      case __LINE__: {  // unaligned operand of the library
        Power(a, b, c[bad ? 4 : 8], 64);  // <- unaligned
        break;
      }
      case __LINE__: {  // softmax of rows that are not whole blocks
        SoftMax(a, b, SoftMaxTiling(), {2, bad ? 20u : 24u, 2, 20});  // <- unaligned
        break;
      }
      case __LINE__: {  // softmax with its sums on its maxima
        SoftMax(a, c, c[bad ? 8 : 16], a, SoftMaxTiling(), {2, 64, 2, 64});  // <- overlap
        break;
      }
      case __LINE__: {  // softmax past its source
        SoftMax(a, b[bad ? 8 : 0], SoftMaxTiling(), {4, 64, 4, 64});  // <- out of bounds
        break;
      }
      case __LINE__: {  // softmax of garbage, which is harmless in the padding
        Duplicate(fresh, 1.0f, 60);
        SoftMax(a, fresh, SoftMaxTiling(), {1, 64, 1, bad ? 61u : 60u});
        PipeBarrier<PIPE_ALL>();
        a.GetValue(0);  // <- uninitialised
        break;
      }
      case __LINE__: {  // a tiling that was not filled in
        RmsNorm(a, b, c, 1e-5f, bad ? RmsNormTiling() : RmsNormTiling{1, 2, 64, 64});  // <- limit
        break;
      }
      case __LINE__: {  // a norm's means on its result
        LayerNorm(a, bad ? a : c, c[8], b, b, b, 1e-5f, {1, 2, 64, 64});  // <- overlap
        break;
      }
      case __LINE__: {  // broadcast of a row that is not whole blocks
        const uint32_t length = bad ? 12 : 16, from[] = {1, length}, to[] = {4, length};
        Broadcast<float, 2, 0>(a, b, to, from);  // <- unaligned
        break;
      }
      case __LINE__: {  // reduction of rows without padding
        const uint32_t shape[] = {4, 12};
        ReduceMax<float, Pattern::Reduce::AR>(a, b, shape, !bad);  // <- unaligned
        break;
      }
      case __LINE__: {  // reduction with a pattern that the SoC has only for floats
        const uint32_t shape[] = {4, 16};
        if (bad) ReduceSum<half, Pattern::Reduce::AR>(As<half>(a), As<half>(b), shape, true);  // <- unsupported
        break;
      }
      case __LINE__: {  // TopK of rows that are no multiple of 32
        TopK(a, As<int32_t>(c), b, {}, {}, 4, {64, 64}, {1, bad ? 40 : 64, 40});  // <- limit
        break;
      }
      case __LINE__: {  // TopK of short rows that may be finished
        if (bad) TopK<float, false, true, false, TopKMode::TOPK_NSMALL>(a, As<int32_t>(c), b, {}, As<bool>(b), 4, {32, 32}, {1, 32, 32});  // <- limit
        break;
      }
      case __LINE__: {  // quantisation past its result
        AscendQuant(As<int8_t>(a)[bad ? 992 : 960], b, 2.0f, 0.0f, 64u);  // <- out of bounds
        break;
      }
      case __LINE__: {  // a mask of bytes whose rows are not whole blocks
        SelectWithBytesMask(a, b, 0.0f, As<uint8_t>(c), Scratch(32), {2, 16, bad ? 16u : 32u});  // <- unaligned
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
  bench.flags = GlobalAt<int32_t>(workspace, 1024);
  bench.Run(plan.line, plan.bad);
}
