product: Atlas A2
macros: {__CCE_AICORE__: 220, __NPU_ARCH__: 2201, __DAV_C220_VEC__: 1, __DAV_VEC__: 1}
cube_macros: {__CCE_AICORE__: 220, __NPU_ARCH__: 2201, __DAV_C220_CUBE__: 1, __DAV_CUBE__: 1}
soc_version: ASCEND910B
cores: {vector: 48, cube: 24}
memories:
  {UB: 196608, L1: 524288, L0_A: 65536, L0_B: 65536, L0_C: 131072, BT: 1024, FB: 2048, L2: 201326592, HBM: 68719476736}

capabilities:
  has_separate_cores: true
  saturates: false
  counts_merged_records: true
  gather_mask_counts_all_repeats: false
  gather_mask_can_keep_all: true
  gather_has_short_offsets: false
  reduce_sum_is_sequential: true
  fills_masked_groups: false
  compare_obeys_mask: false
  compare_orders_int32: false
  select_needs_reserve: true
  brcb_needs_reserve: false
  broadcast_needs_whole_columns: false

calls:
  Add Sub Mul Max Min Adds Muls Maxs Mins CreateVecIndex ArithProgression: half float int16_t int32_t
  Div Exp Ln Abs Sqrt Reciprocal Rsqrt FusedMulAdd MulAddDst Axpy LeakyRelu Select: half float
  Relu: half float int32_t
  AddRelu SubRelu AddReluCast SubReluCast: half float int16_t
  FusedMulAddRelu Compare(to-register) GetAccVal GetReduceMaxMinCount: half float
  MulCast BilinearInterpolation: half
  AddDeqRelu: int32_t
  CastDeq: int16_t int32_t
  Gatherb: uint16_t uint32_t
  TransDataTo5HD Transpose(NCHW): half float int16_t int32_t uint16_t uint32_t int8_t uint8_t
  DataCopy(ND-to-NZ) DataCopy(slices): half float int16_t int32_t uint16_t uint32_t int8_t uint8_t bfloat16_t
  DataCopy(NZ-to-ND): half float int16_t int32_t uint16_t uint32_t bfloat16_t
  GetCmpMask SetCmpMask SetPadValue: any
  And Or Not: int16_t uint16_t
  ShiftLeft ShiftRight: int16_t uint16_t int32_t uint32_t
  Compare CompareScalar: half float int32_t
  Duplicate Gather GatherMask Brcb Copy: half float int16_t int32_t uint16_t uint32_t bfloat16_t
  Transpose: half int16_t uint16_t
  ReduceSum ReduceMax ReduceMin WholeReduceSum WholeReduceMax WholeReduceMin: half float
  BlockReduceSum BlockReduceMax BlockReduceMin PairReduceSum: half float
  ReduceOrder: ORDER_VALUE_INDEX ORDER_INDEX_VALUE ORDER_ONLY_VALUE ORDER_ONLY_INDEX
  Concat Sort Extract MrgSort(high-level): half float
  Sort32 MrgSort: half float
  DataCopy DataCopy(UB-to-UB) DataCopyPad: >-
    half float int16_t int32_t uint16_t uint32_t int4b_t int8_t uint8_t int64_t uint64_t double bool bfloat16_t
  SetAtomicType SetAtomicAdd SetAtomicMax SetAtomicMin: half float int16_t int32_t int8_t bfloat16_t
  InitGlobalMemory: half float int16_t int32_t uint16_t uint32_t
  SyncAll CrossCoreSetFlag: any
  SyncAll(with-workspaces) IBSet IBWait SetFlag FetchEventID AllocEventID ListTensorDesc KERNEL_TASK_TYPE: any
  # The Cube unit
  Mmad Matmul: half bfloat16_t float int8_t int4b_t
  LoadData LoadDataWithTranspose: half bfloat16_t float int32_t uint32_t int16_t uint16_t int8_t uint8_t int4b_t
  Fixpipe: half bfloat16_t float int32_t int8_t uint8_t
  Fill: half bfloat16_t float int32_t uint32_t int16_t uint16_t
  # The high-level library
  Acos Acosh Asin Asinh Atan Atanh Ceil Cos Cosh Digamma Erf Erfc Floor Fmod Frac Lgamma Log Log10 Log2: half float
  Round Sign Sin Sinh Tan Tanh Trunc ClampMax ClampMin Axpy(high-level) CumSum Sum Mean TopK: half float
  Sigmoid Silu Swish Gelu FasterGelu FasterGeluV2 SwiGLU GeGLU SelectWithBytesMask DropOut AscendQuant: half float
  SoftMax SimpleSoftMax LogSoftMax SoftmaxGrad SoftmaxGradFront SoftmaxFlash SoftmaxFlashV2 AdjustSoftMaxRes: half float
  RmsNorm LayerNorm LayerNormGrad LayerNormGradBeta Normalize DeepNorm BatchNorm WelfordUpdate: half float
  WelfordFinalize: float
  Power: half float int32_t
  Xor: int16_t uint16_t
  ReduceXorSum: int16_t
  Broadcast: half float int8_t uint8_t
  Pad UnPad Transpose(high-level): half float int16_t int32_t uint16_t uint32_t
  Exp(high-level) GroupNorm SoftmaxFlashV2(without-brc) ReduceMax(pattern) ReduceMin(pattern): half float
  SoftmaxFlashV3: half
  ReduceSum(pattern) ReduceMean(pattern) ReduceProd(pattern): float
  ReduceAny(pattern) ReduceAll(pattern): float uint8_t
  ReGlu AscendDequant: half float bfloat16_t
  AscendDequant(scale): float bfloat16_t uint64_t
  AscendAntiQuant: half bfloat16_t
  AscendAntiQuant(src): int8_t int4b_t

casts:
  int8_t>half uint8_t>half half>float int32_t>int16_t: NONE
  int4b_t>half int16_t>float bfloat16_t>float int32_t>int64_t int64_t>int32_t: NONE
  int16_t>half int32_t>half int32_t>float half>int4b_t half>int8_t half>uint8_t: NONE RINT FLOOR CEIL ROUND TRUNC
  half>int16_t half>int32_t float>int32_t: RINT FLOOR CEIL ROUND TRUNC
  float>half: NONE ODD RINT FLOOR CEIL ROUND TRUNC
  bfloat16_t>int32_t float>int16_t float>bfloat16_t float>float float>int64_t int64_t>float: RINT FLOOR CEIL ROUND TRUNC

# By the estimates of `profile`.
crossovers:
  lane_steps: 64
  column_lane_steps: 640
  short_row_length: 8192
  short_row_k: 32
  stream_length: 8193
  stream_length_per_k: 512
  stream_tile_length: 8192
  segment_length: 8192

rates:
  figures:
    clock: {value: 1800, unit: cycles per us, source: &platform the vendor's platform description}
    memory: {value: 1.8e+6, unit: bytes per us for all cores, source: &copy the vendor's data_copy best-practice example}
    l2: {value: 5.2e+6, unit: bytes per us for all cores, source: *copy}
    core_memory: {value: 32, unit: bytes per cycle for each core, source: *platform}
    core_l2: {value: 110, unit: bytes per cycle for each core, source: *platform}
    launch: {value: 2.7, unit: us, source: fitted on half of the sigmoid times that cann-bench publishes for a 910B2}
    copy_latency: {value: 500, unit: cycles that overlap other copies, source: &assumed assumed; none is published}
    vector_start: {value: 10, unit: cycles for each vector instruction, source: *assumed}
    issue: {value: 8, unit: scalar cycles for each call, source: *assumed}
    global_scalar: {value: 20, unit: cycles for each scalar access to global memory, source: *assumed}
    barrier: {value: 1000, unit: cycles for cores to meet, source: *assumed}
    other_vector: {value: 256, unit: bytes per cycle of an instruction that is not listed below, source: as Add}
    flag: {value: 200, unit: cycles for a flag to reach another core of its block, source: *assumed}
    load: {value: 256, unit: bytes per cycle from L1 to L0A and half as many to L0B, source: the vendor's table of theoretical Cube performance}
    load_start: {value: 24, unit: cycles for each of those loads, source: &fitted fitted on half of the vendor's published matmul times}
    mmad_latency: {value: 61, unit: cycles that overlap the next Mmad, source: *fitted}
    cube_l2: {value: 84, unit: bytes per cycle from L2 to a core's L1, source: *fitted}
    cube_copy_start: {value: 40, unit: cycles for each copy of a cube core, source: *fitted}
    cube_copy_row: {value: 3.4, unit: cycles at least for each of its rows, source: *fitted}
    fixpipe: {value: 66, unit: bytes per cycle out of L0C, source: *fitted}
    matmul_service: {value: 12000, unit: cycles before a vector core's first Matmul call is served, source: *fitted}
  # Elements of 16 and of 32 bits that take so many cycles, by default one.
  vector:
    Add Sub Mul Max Min Adds Muls Maxs Mins Abs Axpy FusedMulAdd Reciprocal Rsqrt:
      {elements: [128, 64], source: &table the vendor's table of theoretical vector performance}
    Compare CompareScalar Select Duplicate CreateVecIndex: {elements: [128, 64], source: *table}
    Relu LeakyRelu AddRelu SubRelu FusedMulAddRelu Not And Or ShiftLeft ShiftRight Compare(to-register):
      {elements: [128, 64], source: *table}
    AddReluCast SubReluCast MulCast CastDeq Transpose Transpose(NCHW) TransDataTo5HD: {elements: [128, 64], source: *table}
    AddDeqRelu: {elements: [128, 64], cycles: 3, source: as Add and CastDeq and Relu}
    Gatherb: {elements: [42, 21], source: *table}
    Exp Ln Sqrt Div: {elements: [32, 32], source: *table}
    Cast: {elements: [64, 64], source: *table}
    GatherMask MulAddDst: {elements: [64, 32], source: *table}
    WholeReduceMax: {elements: [128, 64], cycles: 7, source: *table}
    Gather: {elements: [5, 5], source: *table}
    Sort32 MrgSort: {elements: [2, 2], source: *table}
    Sort: {elements: [2, 2], source: as Sort32 and MrgSort in each of its passes}
    Extract: {elements: [64, 32], source: as two GatherMasks}
    ReduceMax ReduceMin ReduceSum WholeReduceMin WholeReduceSum Sum CumSum:
      {elements: [128, 64], cycles: 7, source: as WholeReduceMax}
    # The vendor publishes no rates for the library. Each is a count of the instructions that its formula needs.
    Log: {elements: [32, 32], source: as Ln}
    Log2 Log10: {elements: [128, 64], cycles: 4, source: as Ln and Muls}
    Ceil Floor Round Trunc Broadcast Pad UnPad Transpose(high-level) AdjustSoftMaxRes:
      {elements: [128, 64], cycles: 2, source: assumed to take two simple instructions}
    Frac Sign Xor ClampMax ClampMin Axpy(high-level) ReGlu SelectWithBytesMask DropOut:
      {elements: [128, 64], cycles: 4, source: &four assumed to take four simple instructions}
    AscendQuant AscendDequant AscendAntiQuant SimpleSoftMax Normalize: {elements: [128, 64], cycles: 4, source: *four}
    Sigmoid SwiGLU Tanh Sin Cos Silu Swish Gelu FasterGelu FasterGeluV2 GeGLU Sinh Cosh Atanh Fmod WelfordUpdate:
      {elements: [128, 64], cycles: 8, source: assumed to take eight simple instructions}
    Acos Acosh Asin Asinh Atan Tan Erf Erfc Power Exp(high-level):
      {elements: [128, 64], cycles: 24, source: assumed to take 24 simple instructions}
    Lgamma Digamma: {elements: [128, 64], cycles: 64, source: assumed to take 64 simple instructions}
    Mean ReduceSum(pattern) ReduceMean(pattern) ReduceProd(pattern) ReduceMax(pattern) ReduceMin(pattern):
      {elements: [128, 64], cycles: 7, source: as WholeReduceMax}
    ReduceAny(pattern) ReduceAll(pattern): {elements: [128, 64], cycles: 7, source: as WholeReduceMax}
    RmsNorm SoftmaxGrad SoftmaxGradFront ReduceXorSum LayerNormGradBeta:
      {elements: [128, 64], cycles: 10, source: as a reduction and three simple instructions}
    SoftMax LogSoftMax SoftmaxFlash SoftmaxFlashV2 SoftmaxFlashV2(without-brc) SoftmaxFlashV3:
      {elements: [128, 64], cycles: 20, source: &two as two reductions and six simple instructions}
    LayerNorm LayerNormGrad DeepNorm BatchNorm GroupNorm WelfordFinalize: {elements: [128, 64], cycles: 20, source: *two}
    TopK: {elements: [2, 2], cycles: 3, source: as Sort32 and two passes of MrgSort}

variants:
  ascend910b1: {rates: {figures: {clock: {value: 1850}}}}
  ascend910b2: {}
  ascend910b2c: {}
  ascend910b3: {cores: {vector: 40, cube: 20}}
  ascend910b4: &slowest {cores: {vector: 40, cube: 20}, rates: {figures: {clock: {value: 1500}}}}
  ascend910b4-1: *slowest
