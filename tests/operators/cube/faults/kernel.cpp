// Each case has a fault if `bad`, and is its corrected twin if not. An arrow marks the line that the finding names,
// with its kind and some of its words. The file is left as it is written, since the tests read it by lines.
// clang-format off
#include "kernel_operator.h"
#include "lib/matmul_intf.h"

using namespace AscendC;
using E = HardEvent;
using P = TPosition;

constexpr uint16_t kSide = 32, kSize = kSide * kSide;  // x and y are such squares

template <E kEvent>
void Order() { SetFlag<kEvent>(0), WaitFlag<kEvent>(0); }

struct Bench {
  TPipe pipe;
  GlobalTensor<half> x, spare;
  GlobalTensor<float> y, w;  // spare and w are the workspace
  LocalTensor<half> l1{P::A1, 0, kSize}, a{P::A2, 0, kSize}, b{P::B2, 0, kSize};
  LocalTensor<float> c{P::CO1, 0, kSize}, table{P::C2, 0, kSide}, bias{P::C1, 4096, kSide}, ub{P::VECCALC, 0, kSize};
  Nd2NzParams nz{1, kSide, kSide, 0, kSide, kSide, 1, 0};
  LoadData2DParams all{0, 4, 1, 0, 0, false, 0};
  MmadParams shape{kSide, kSide, kSide, 0, false, true}, more{kSide, kSide, kSide, 0, false, false};
  FixpipeParamsV220 rows{kSide, kSide, kSide, kSide, false};
  const int64_t core = GetBlockIdx();

  void Copied() { DataCopy(l1, x, nz), PipeBarrier<PIPE_ALL>(); }
  void Loaded() { Copied(), LoadData(a, l1, all), LoadData(b, l1, all), PipeBarrier<PIPE_ALL>(); }
  void Summed() { Loaded(), Mmad(c, a, b, shape), PipeBarrier<PIPE_ALL>(); }
  void Filled() { Duplicate(ub, 1.0f, kSize), PipeBarrier<PIPE_ALL>(); }

  void OnCubeCore(int line, bool bad) {
    switch (line) {
      case __LINE__: {  // L1 is full
        TBuf<P::A1> first;
        TQue<P::B1, 1> second;
        pipe.InitBuffer(first, 256 << 10);
        pipe.InitBuffer(second, 2, (128 << 10) + bad);  // <- limit: of L1's 524288
      } break;
      case __LINE__: {  // L0A is full
        TQue<P::A2, 1> queue;
        pipe.InitBuffer(queue, 2 + bad, 32 << 10);  // <- limit: of L0A's 65536
      } break;
      case __LINE__: {  // L0C is full
        TBuf<P::CO1> sums;
        pipe.InitBuffer(sums, (128 + 128 * bad) * 256 * sizeof(float));  // <- limit: of L0C's 131072
      } break;
      case __LINE__: {  // the bias table is full
        DataCopy(bias.ReinterpretCast<half>(), x, kSize), PipeBarrier<PIPE_ALL>();
        DataCopy(table, bias, DataCopyParams(1, 16 + bad, 0, 0));  // <- out of bounds: of the bias table, which has 1024
      } break;
      case __LINE__: {  // the Fixpipe buffer is full
        DataCopy(LocalTensor<uint64_t>(P::C2PIPE2GM, 0, 0), l1.ReinterpretCast<uint64_t>(), DataCopyParams(1, 16 + bad, 0, 0));  // <- out of bounds: of the Fixpipe buffer
      } break;
      case __LINE__: {  // a load passes the end of L0B
        Copied();
        LoadData(b[(30 << 10) + (1 + bad) * 1024], l1, all);  // <- out of bounds: of L0B
      } break;
      case __LINE__: {  // a buffer in L1 has no room for the padding
        TBuf<P::A1> buffer;
        pipe.InitBuffer(buffer, (bad ? 20 : 32) * kSide * sizeof(half));
        DataCopy(buffer.Get<half>(), x, Nd2NzParams(1, 20, kSide, 0, kSide, 32, 1, 0));  // <- out of bounds: the buffer from line
      } break;
      case __LINE__: {  // the sums have no room for whole fractals
        Loaded();
        TBuf<P::CO1> buffer;
        pipe.InitBuffer(buffer, (bad ? 20 : 32) * kSide * sizeof(float));
        Mmad(buffer.Get<float>(), a, b, MmadParams(20, kSide, kSide, 0, false, true));  // <- out of bounds: writes c
      } break;
      case __LINE__: {  // a copy to L1 passes the last row
        DataCopy(l1, x[bad ? 2 * kSide : 0], nz);  // <- out of bounds: of x
      } break;
      case __LINE__: {  // Fixpipe passes the last row
        Summed();
        Fixpipe(y[bad ? kSide : 0], c, rows);  // <- out of bounds: of y
      } break;
      case __LINE__: {  // L1 is not aligned
        DataCopy(l1[bad ? 8 : 16], x, nz);  // <- unaligned: multiple of 32
      } break;
      case __LINE__: {  // L0A is not aligned
        Copied();
        LoadData(a[bad ? 128 : 256], l1, all);  // <- unaligned: multiple of 512
      } break;
      case __LINE__: {  // L0C is not aligned
        Loaded();
        Mmad(c[bad ? 128 : 256], a, b, shape);  // <- unaligned: multiple of 1024
      } break;
      case __LINE__: {  // k is rounded up over rows that were never copied
        DataCopy(l1, x, Nd2NzParams(1, 20, kSide, 0, kSide, kSide, 1, 0)), Order<E::MTE2_MTE1>();
        LoadData3DParamsV2<half> window({}, 1, kSide, kSide, kSide, kSide, 0, 0, 1, 1, 1, 1, 1, 1, true, false, 0);
        LoadData(a, l1, window), LoadData(b, l1, window), Order<E::MTE1_M>();
        Mmad(c, a, b, MmadParams(kSide, kSide, bad ? 32 : 20, 0, false, true)), Order<E::M_FIX>();
        Fixpipe(y, c, rows);  // <- uninitialised: fill the padding
      } break;
      case __LINE__: {  // rows of padding are moved out
        if (!bad) Fill(l1, InitConstValueParams<half>(1, 64, 0, 0)), PipeBarrier<PIPE_MTE2>();
        DataCopy(l1, x, Nd2NzParams(1, 20, kSide, 0, kSide, kSide, 1, 0)), Order<E::MTE2_MTE1>();
        LoadData(a, l1, all), LoadData(b, l1, all), Order<E::MTE1_M>();
        Mmad(c, a, b, shape), Order<E::M_FIX>();
        Fixpipe(y, c, rows);  // <- uninitialised: writes garbage
      } break;
      case __LINE__: {  // the first Mmad adds to what L0C holds
        Loaded();
        Mmad(c, a, b, bad ? more : shape), Order<E::M_FIX>();
        Fixpipe(y, c, rows);  // <- uninitialised: writes garbage
      } break;
      case __LINE__: {  // the sums were never given a buffer
        Loaded();
        Mmad(bad ? LocalTensor<float>() : c, a, b, shape);  // <- uninitialised: never given a buffer
      } break;
      case __LINE__: {  // the older form of Fixpipe
        Summed();
        bad ? Fixpipe(y, c, FixpipeParams<float>(2, 64, 0, 0)) : Fixpipe(y, c, rows);  // <- unsupported: FixpipeParamsV220
      } break;
      case __LINE__: {  // sums go straight to the Unified Buffer
        if (bad) DataCopy(ub.ReinterpretCast<half>(), c, DataCopyParams(), DataCopyEnhancedParams(BlockMode::BLOCK_MODE_MATRIX));  // <- unsupported: through global memory
      } break;
      case __LINE__: {  // floats are to saturate
        AscendCUtils::SetOverflow(!bad);  // <- unsupported: default, 1
      } break;
      case __LINE__: {  // half of the bias is missing
        DataCopy(bias.ReinterpretCast<half>(), x, 2 * kSide), Loaded();
        DataCopy(table, bias, DataCopyParams(1, 2 - bad, 0, 0)), Order<E::MTE1_M>();
        Mmad(c, a, b, table, more), Order<E::M_FIX>();
        Fixpipe(y, c, rows);  // <- uninitialised: elements 16..32
      } break;
      case __LINE__: {  // a register for the batch is not set
        Summed();
        if (!bad) SetFixpipeNz2ndFlag(1, 0, 0);
        DataCopy(y, c, DataCopyCO12DstParams(kSide, kSide, kSide, kSide, NoQuant, 0, false, true));  // <- uninitialised: SetFixpipeNz2ndFlag
      } break;
      case __LINE__: {  // MTE2 then MTE1
        DataCopy(l1, x, nz);
        if (!bad) Order<E::MTE2_MTE1>();
        LoadData(a, l1, all);  // <- race: HardEvent::MTE2_MTE1
      } break;
      case __LINE__: {  // MTE1 then MTE2
        Copied(), LoadData(a, l1, all);
        if (!bad) Order<E::MTE1_MTE2>();
        DataCopy(l1, x, nz);  // <- race: HardEvent::MTE1_MTE2
      } break;
      case __LINE__: {  // MTE1 then M
        Copied(), LoadData(a, l1, all), LoadData(b, l1, all);
        if (!bad) Order<E::MTE1_M>();
        Mmad(c, a, b, shape);  // <- race: reads L0A bytes 0..2048
      } break;
      case __LINE__: {  // M then MTE1
        Loaded(), Mmad(c, a, b, shape);
        if (!bad) Order<E::M_MTE1>();
        LoadData(b, l1, all);  // <- race: HardEvent::M_MTE1
      } break;
      case __LINE__: {  // M then FIX
        Loaded(), Mmad(c, a, b, shape);
        if (!bad) Order<E::M_FIX>();
        Fixpipe(y, c, rows);  // <- race: HardEvent::M_FIX
      } break;
      case __LINE__: {  // FIX then M
        Summed(), Fixpipe(y, c, rows);
        if (!bad) Order<E::FIX_M>();
        Mmad(c, a, b, shape);  // <- race: HardEvent::FIX_M
      } break;
      case __LINE__: {  // two small Mmads
        Loaded(), Mmad(c, a, b, shape);
        if (!bad) PipeBarrier<PIPE_M>();
        Mmad(c, a, b, more);  // <- race: PipeBarrier<PIPE_M>
      } break;
      case __LINE__: {  // two Mmads of under ten fractals
        const uint16_t n = bad ? 64 : 80;
        Loaded(), Mmad(c, a, b, MmadParams(kSide, n, 16, 0, false, true));
        Mmad(c, a, b, MmadParams(kSide, n, 16, 0, false, false));  // <- race: PipeBarrier<PIPE_M>
      } break;
      case __LINE__: {  // Fill then a copy
        Fill(l1, InitConstValueParams<half>(1, 64, 0, 0));
        if (!bad) PipeBarrier<PIPE_MTE2>();
        DataCopy(l1, x, nz);  // <- race: PipeBarrier<PIPE_MTE2>
      } break;
      case __LINE__: {  // a result is copied in again
        Summed(), rows.quantPre = F322F16, Fixpipe(spare, c, rows);
        if (!bad) Order<E::FIX_MTE2>();
        DataCopy(l1, spare, nz);  // <- race: HardEvent::FIX_MTE2
      } break;
      case __LINE__: {  // a result is read as a scalar
        Summed(), Fixpipe(y, c, rows);
        if (!bad) PipeBarrier<PIPE_ALL>();
        y.GetValue(0);  // <- race: PipeBarrier<PIPE_ALL>
      } break;
      case __LINE__: {  // a tensor skips its queue
        TQue<P::A2, 1> queue;
        Loaded(), pipe.InitBuffer(queue, 1, kSize * sizeof(half));
        LocalTensor<half> left = queue.AllocTensor<half>();
        LoadData(left, l1, all);
        if (!bad) queue.EnQue(left), left = queue.DeQue<half>();
        Mmad(c, left, b, shape);  // <- race: EnQue/DeQue
      } break;
      case __LINE__: {  // Fixpipe waits for a unitFlag that no Mmad sets
        Loaded(), shape.unitFlag = bad ? 2 : 3, Mmad(c, a, b, shape), rows.unitFlag = 3;
        Fixpipe(y, c, rows);  // <- hang: no Mmad's unitFlag
      } break;
      case __LINE__: {  // every Mmad of a sum sets its unitFlag
        Loaded(), shape.unitFlag = bad ? 3 : 2, more.unitFlag = rows.unitFlag = 3, Mmad(c, a, b, shape), PipeBarrier<PIPE_M>();
        Mmad(c, a, b, more);  // <- hang: as full
        Fixpipe(y, c, rows), Mmad(c, a, b, MmadParams(kSide, kSide, kSide, 3, false, true)), Fixpipe(w, c, rows);
      } break;
      case __LINE__: {  // Fixpipe clears the unitFlag of half the sums
        Loaded(), shape.unitFlag = rows.unitFlag = 3, rows.nSize = bad ? 16 : 32;
        Mmad(c, a, b, shape);  // <- hang: leaves L0C bytes 2048
        Fixpipe(y, c, rows);
      } break;
      case __LINE__: {  // the first turn waits for a buffer that nothing has released
        if (!bad) SetFlag<E::M_MTE1>(1);
        WaitFlag<E::M_MTE1>(1);  // <- hang: nothing has set
      } break;
      case __LINE__: {  // the last turn's release is left set
        SetFlag<E::FIX_M>(0);  // <- hang: leaves HardEvent::FIX_M
        if (!bad) WaitFlag<E::FIX_M>(0);
      } break;
      case __LINE__: {  // half without its quantPre
        Summed(), rows.quantPre = bad ? NoQuant : F322F16;
        Fixpipe(spare, c, rows);  // <- unsupported: with the quantPre F322F16
      } break;
      case __LINE__: {  // Fixpipe into the Unified Buffer
        Summed();
        bad ? Fixpipe(ub, c, rows) : Fixpipe(w, c, rows);  // <- unsupported: from L0C to the Unified Buffer
      } break;
      case __LINE__: {  // Mmad's factors are swapped
        Loaded();
        Mmad(c, bad ? b : a, bad ? a : b, shape);  // <- unsupported: takes a from L0A
      } break;
      case __LINE__: {  // ifTranspose on floats
        Copied(), all.ifTranspose = bad;
        LoadData(a.ReinterpretCast<float>(), l1.ReinterpretCast<float>(), all);  // <- unsupported: LoadDataWithTranspose
      } break;
      case __LINE__: {  // NZ with a part of a fractal
        Summed(), rows.nSize = bad ? 24 : 32, rows.dstStride = 64;
        Fixpipe<float, float, CFG_NZ>(w, c, rows);  // <- limit: nSize
      } break;
      case __LINE__: {  // a vector call, in a kernel of cube cores only
        if (bad) Duplicate(ub, 0.0f, 8);  // <- warning: Duplicate does nothing on a cube core
      } break;
    }
  }

  void OnBothKinds(int line, bool bad) {
    switch (line) {
      case __LINE__: {  // a vector core reads the sums with no flag
        if ASCEND_IS_AIC { Summed(), Fixpipe(w, c, rows); if (!bad) CrossCoreSetFlag<2, PIPE_FIX>(0); }
        if ASCEND_IS_AIV { if (!bad) CrossCoreWaitFlag(0); DataCopy(ub, w, kSize); }  // <- race: CrossCoreSetFlag<2, PIPE_FIX>
      } break;
      case __LINE__: {  // the flag follows the wrong pipe, with one vector core
        if ASCEND_IS_AIC { Summed(), Fixpipe(w, c, rows), bad ? CrossCoreSetFlag<2, PIPE_MTE2>(0) : CrossCoreSetFlag<2, PIPE_FIX>(0); }
        if ASCEND_IS_AIV { CrossCoreWaitFlag(0), DataCopy(ub, w, kSize); }  // <- race: in block 0, cube core
      } break;
      case __LINE__: {  // the cube core overwrites what is still being read
        if ASCEND_IS_AIV { CrossCoreWaitFlag(0), DataCopy(ub, w, kSize), bad ? CrossCoreSetFlag<2, PIPE_MTE3>(1) : CrossCoreSetFlag<2, PIPE_MTE2>(1); }
        if ASCEND_IS_AIC { Summed(), Fixpipe(w, c, rows), CrossCoreSetFlag<2, PIPE_FIX>(0), CrossCoreWaitFlag(1), Fixpipe(w, c, rows); }  // <- race: may be reading
      } break;
      case __LINE__: {  // the cube core copies in what a vector core still writes
        if ASCEND_IS_AIV { Filled(), DataCopy(w[core * 256], ub, 256), bad ? CrossCoreSetFlag<2, PIPE_V>(0) : CrossCoreSetFlag<2, PIPE_MTE3>(0); }
        if ASCEND_IS_AIC { CrossCoreWaitFlag(0), DataCopy(l1, spare, nz); }  // <- race: in block 0, vector core 0
      } break;
      case __LINE__: {  // both vector cores write the same half
        if ASCEND_IS_AIV { Duplicate(ub, 1.0f + core, 256), Order<E::V_MTE3>(), DataCopy(y[(bad ? get_block_idx() : core) * 256], ub, 256); }  // <- race: Give each core
      } break;
      case __LINE__: {  // one vector core reads the other's half, without mode 1
        if ASCEND_IS_AIV { Filled(), DataCopy(w[core * 256], ub, 256); if (!bad) CrossCoreSetFlag<1, PIPE_MTE3>(3), CrossCoreWaitFlag(3); }
        if ASCEND_IS_AIV { if (core == 1) DataCopy(ub[256], w, 256); }  // <- race: in block 0, vector core 0
      } break;
      case __LINE__: {  // one cube core reads the other's sums, without mode 0, in two blocks
        if ASCEND_IS_AIC { Summed(), Fixpipe(w[core * kSize], c, rows); if (!bad) CrossCoreSetFlag<0, PIPE_FIX>(3), CrossCoreWaitFlag(3); }
        if ASCEND_IS_AIC { if (core == 1) DataCopy(l1, spare, nz); }  // <- race: in block 0, cube core
      } break;
      case __LINE__: {  // SyncAll leaves the cube cores out, in two blocks
        if ASCEND_IS_AIC { Summed(), Fixpipe(w[core * kSize], c, rows); }
        bad ? SyncAll<true>() : SyncAll<false>();
        if ASCEND_IS_AIV { DataCopy(ub, w[kSize], kSize); }  // <- race: in block 1, cube core
      } break;
      case __LINE__: {  // only one vector core sets the flag
        if ASCEND_IS_AIV { if (!bad || core == 0) CrossCoreSetFlag<2, PIPE_MTE3>(0); }
        if ASCEND_IS_AIC { CrossCoreWaitFlag(0); }  // <- hang: both vector cores
      } break;
      case __LINE__: {  // the ids differ
        if ASCEND_IS_AIC { CrossCoreSetFlag<2, PIPE_FIX>(0); }
        if ASCEND_IS_AIV { CrossCoreWaitFlag(bad); }  // <- hang: sets id 1
      } break;
      case __LINE__: {  // each kind waits first
        if (bad || g_coreType == AIV) CrossCoreWaitFlag(0);  // <- hang: waits for ever
        CrossCoreSetFlag<2, PIPE_MTE2>(0);
        if (!bad && g_coreType == AIC) CrossCoreWaitFlag(0);
      } break;
      case __LINE__: {  // a flag is left set
        if ASCEND_IS_AIC { CrossCoreSetFlag<2, PIPE_FIX>(5); }  // <- hang: leaves id 5 set
        if ASCEND_IS_AIV { if (!bad || core == 0) CrossCoreWaitFlag(5); }
      } break;
      case __LINE__: {  // a counter overflows
        for (int turn = 0; turn < 15 + bad; ++turn) g_coreType == AIC ? CrossCoreSetFlag<2, PIPE_FIX>(0) : CrossCoreWaitFlag(0);  // <- hang: more than 15 times
      } break;
      case __LINE__: {  // an id is too large
        g_coreType == AIC ? CrossCoreSetFlag<2, PIPE_FIX>(15 + bad) : CrossCoreWaitFlag(15);  // <- limit: 0 to 15
      } break;
      case __LINE__: {  // an id is one of SyncAll's
        g_coreType == AIC ? CrossCoreSetFlag<2, PIPE_FIX>(10 + bad) : CrossCoreWaitFlag(10 + bad);  // <- hang: which SyncAll
        SyncAll<false>();
      } break;
      case __LINE__: {  // a flag on the scalar pipe
        if ASCEND_IS_AIC { bad ? CrossCoreSetFlag<2, PIPE_S>(0) : CrossCoreSetFlag<2, PIPE_M>(0); }  // <- unsupported: PIPE_S
        if ASCEND_IS_AIV { CrossCoreWaitFlag(0); }
      } break;
      case __LINE__: {  // mode 0 among more blocks than cores, in 25 blocks
        if ASCEND_IS_AIC { if (bad) CrossCoreSetFlag<0, PIPE_FIX>(0), CrossCoreWaitFlag(0); }  // <- hang: GetCoreNumAic
      } break;
      case __LINE__: {  // the cube cores miss SyncAll
        if (!bad || g_coreType == AIV) SyncAll<false>();  // <- hang: waits for ever
      } break;
      case __LINE__: {  // mode 2, in a kernel of cube cores only
        if (bad) CrossCoreSetFlag<2, PIPE_FIX>(0);  // <- unsupported: KERNEL_TYPE_MIX_AIC_1_2
      } break;
      case __LINE__: {  // a vector core multiplies
        if (bad || g_coreType == AIC) Mmad(c, a, b, shape);  // <- warning: does nothing on a vector core
      } break;
    }
  }

  // The vector cores take 16 rows each.
  void ThroughMatmul(int line, bool bad) {
    using Factor = MatmulType<P::GM, CubeFormat::ND, half>;
    Matmul<Factor, Factor, MatmulType<P::GM, CubeFormat::ND, float>> matmul;
    TCubeTiling tiling{2, kSide, kSide, kSide, kSide, 16, kSide, kSide, 16, 16, 16, 1, 1, 1, 1};
    tiling.stepKa = tiling.stepKb = tiling.dbL0A = tiling.dbL0B = tiling.dbL0C = 1;
    const auto start = [&] { matmul.SetTensorA(x[core * tiling.singleCoreM * kSide]), matmul.SetTensorB(x); };
    const GlobalTensor<float> share = w[core * 16 * kSide];
    switch (line) {
      case __LINE__: {  // SetTail is missing
        tiling.singleCoreM = 24;
        REGIST_MATMUL_OBJ(&pipe, nullptr, matmul, &tiling);
        start();
        if (!bad && core == 1) matmul.SetTail(8);
        matmul.IterateAll(y[core * 24 * kSide]);  // <- out of bounds: rows 24..48 of A, which has 32 [block 0, vector core 1]. Call SetTail
      } break;
      case __LINE__: {  // SetTail is missing for columns, where nothing passes a tensor's end
        tiling.singleCoreN = 24, tiling.singleCoreK = 16;
        REGIST_MATMUL_OBJ(&pipe, nullptr, matmul, &tiling);
        matmul.SetTensorA(x), matmul.SetTensorB(x[core * 24]);
        if (!bad && core == 1) matmul.SetTail(-1, 8);
        matmul.IterateAll(y[core * 24]);  // <- out of bounds: columns 24..48 of B
      } break;
      case __LINE__: {  // a base block does not fit L0B
        tiling.baseN = 256, tiling.baseK = 128, tiling.dbL0B = 1 + bad;
        REGIST_MATMUL_OBJ(&pipe, nullptr, matmul, &tiling);  // <- limit: L0B has 65536
      } break;
      case __LINE__: {  // the base blocks do not fit L1
        tiling.baseN = tiling.baseK = 128, tiling.depthB1 = tiling.stepKb = 15 + bad;
        REGIST_MATMUL_OBJ(&pipe, nullptr, matmul, &tiling);  // <- limit: L1 has 524288
      } break;
      case __LINE__: {  // a base block is not whole fractals
        tiling.baseM = bad ? 24 : 32;
        REGIST_MATMUL_OBJ(&pipe, nullptr, matmul, &tiling);  // <- unaligned: 24 as baseM
      } break;
      case __LINE__: {  // the depth does not follow from the steps
        tiling.depthA1 = 2 + bad;
        REGIST_MATMUL_OBJ(&pipe, nullptr, matmul, &tiling);  // <- limit: 3 as depthA1
      } break;
      case __LINE__: {  // the tiling was never filled in
        if (bad) tiling = {};
        REGIST_MATMUL_OBJ(&pipe, nullptr, matmul, &tiling);  // <- limit: GetTiling
      } break;
      case __LINE__: {  // the tiling has no bias
        tiling.isBias = !bad;
        REGIST_MATMUL_OBJ(&pipe, nullptr, matmul, &tiling);
        start(), matmul.SetBias(y), matmul.IterateAll(share);  // <- limit: EnableBias
      } break;
      case __LINE__: {  // a transpose without isTrans
        REGIST_MATMUL_OBJ(&pipe, nullptr, matmul, &tiling);
        matmul.SetTensorB(x, bad);  // <- unsupported: isTrans
      } break;
      case __LINE__: {  // results are read before WaitIterateAll
        REGIST_MATMUL_OBJ(&pipe, nullptr, matmul, &tiling);
        start(), matmul.IterateAll<false>(share, 0, false, true);
        if (!bad) matmul.WaitIterateAll();
        DataCopy(ub, share, 16 * kSide);  // <- race: Matmul's Fixpipe
      } break;
      case __LINE__: {  // no such atomic mode
        REGIST_MATMUL_OBJ(&pipe, nullptr, matmul, &tiling);
        start(), matmul.IterateAll(share, 4 * bad);  // <- limit: 4 as enAtomic
      } break;
      case __LINE__: {  // one GetTensorC too many
        REGIST_MATMUL_OBJ(&pipe, nullptr, matmul, &tiling);
        for (start(); matmul.Iterate();) matmul.GetTensorC(share);
        if (bad) matmul.GetTensorC(share);  // <- hang: no tile is left
      } break;
      case __LINE__: {  // a tile does not fit its buffer
        REGIST_MATMUL_OBJ(&pipe, nullptr, matmul, &tiling);
        TBuf<> tile;
        pipe.InitBuffer(tile, 16 * 16 * (bad ? sizeof(half) : sizeof(float)));
        for (start(); matmul.Iterate();) matmul.GetTensorC(tile.Get<float>(), 0, true);  // <- out of bounds: GetTensorC writes C
      } break;
      case __LINE__: {  // an idle vector core returns before it has registered
        if (bad && g_coreType == AIV && core == 1) return;
        REGIST_MATMUL_OBJ(&pipe, nullptr, matmul, &tiling);  // <- hang: before any return
      } break;
      case __LINE__: {  // an id is one of the Matmul API's
        g_coreType == AIC ? CrossCoreSetFlag<2, PIPE_FIX>(2 - bad) : CrossCoreWaitFlag(2 - bad);  // <- hang: the Matmul API
        REGIST_MATMUL_OBJ(&pipe, nullptr, matmul, &tiling);
      } break;
    }
  }
};

extern "C" __global__ __aicore__ void cube_faults(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
  KERNEL_TASK_TYPE(1, KERNEL_TYPE_MIX_AIC_1_1);
  KERNEL_TASK_TYPE(2, KERNEL_TYPE_AIC_ONLY);
  GET_TILING_DATA_WITH_STRUCT(int64_t, plan, tiling);
  Bench bench;
  bench.x.SetGlobalBuffer(reinterpret_cast<half*>(x));
  bench.y.SetGlobalBuffer(reinterpret_cast<float*>(y));
  bench.w.SetGlobalBuffer(reinterpret_cast<float*>(workspace));
  bench.spare.SetGlobalBuffer(reinterpret_cast<half*>(workspace));
  if ASCEND_IS_AIC { bench.OnCubeCore(plan / 2, plan % 2); }
  bench.OnBothKinds(plan / 2, plan % 2);
  bench.ThroughMatmul(plan / 2, plan % 2);
}
