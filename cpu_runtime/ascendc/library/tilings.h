// The tiling data of the library's calls, which host code fills in and kernels pass on.
// Apart from Matmul, the calls here read only the shape. The fields that lay out the vendor's scratch stay 0.
#pragma once

#include <cstdint>

namespace AscendC {
constexpr int32_t BLOCK_CUBE = 16;  // the rows of a fractal, for both sides
}

// clang-format off
// Each list calls U(name) for a uint32_t, and F(type, name) for another field.
#define MCO_BATCH_NORM_FIELDS(U, F) \
  U(originalBLength) U(meanVarSize) U(meanTmpTensorPos) U(varianceTmpTensorPos) U(tmpBufSize) U(oneTmpSize) \
  U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputTailSize) U(inputTailPos) \
  U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) U(shCurLength) F(float, firstDimValueBack) \
  U(castHalfRepStride) U(shCurLengthBlockNum) U(castHalfOutRepStride)
#define MCO_GROUP_NORM_FIELDS(U, F) \
  U(n) U(c) U(hw) U(g) U(d) U(hwAlignSize) U(dhwAlignSize) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf) \
  U(meanTmpTensorPos) U(meanTmpTensorSize) U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) \
  U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) \
  U(inputTailSize) U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) \
  U(bsCurLength) F(float, factor) F(bool, smallShape)
#define MCO_LAYER_NORM_FIELDS(U, F) \
  U(bLength) U(sLength) U(hLength) U(originalHLength) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf) \
  U(meanTmpTensorPos) U(meanTmpTensorSize) U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) \
  U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) \
  U(inputTailSize) U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) \
  U(bsCurLength) F(float, lastDimValueBack)
#define MCO_SEPARATE_FIELDS(U, F) \
  U(aLength) U(rLength) U(halfAddRepeatTimes) U(rHeadLength) F(float, k2Rec) F(float, k2RRec) U(inputXSize) \
  U(meanVarSize) U(numberOfTmpBuf) U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) U(oneTmpSize) \
  U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) U(inputTailSize) \
  U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos) U(arCurLength) U(aCurLength) \
  F(float, rValueBack)
#define MCO_GRAD_FIELDS(U, F) \
  U(stackBufferSize) U(bLength) U(sLength) U(hLength) U(originalHLength) U(oneCalSize) U(nohCalSize) U(loopNum) \
  U(tailSize) U(nohTailSize) U(tmpTensorBSHPos) U(tmpTensorBSHSize) U(pdVarTensorPos) U(pdVarTensorSize) \
  U(pdMeanTensorPos) U(pdMeanTensorSize) U(x1TensorPos) U(x1TensorSize) U(x2TensorPos) U(x2TensorSize) \
  U(x3TensorPos) U(x3TensorSize) U(tmpTensorPos) U(tmpTensorSize) U(tmpTensor1Pos) U(tmpTensor1Size) \
  U(tmpTensor2Pos) U(tmpTensor2Size) U(lastDimValueBack) U(lastDimValueBackMulTwo)
#define MCO_GRAD_BETA_FIELDS(U, F) \
  U(stackBufferSize) U(bLength) U(sLength) U(hLength) U(originalHLength) U(bshLength) U(bsLength) U(oneCalSize) \
  U(numberOfTmpBuf) U(loopRound) U(inputTailSize) U(inputTailPos) U(bsTailSize) U(bshCurLength) U(bsCurLength) \
  U(gammaTempTensorPos) U(betaTempTensorPos) U(inputDyTmpTensorPos) U(resForGammaTmpTensorPos) U(reserved)
#define MCO_RMS_NORM_FIELDS(U, F) \
  U(bLength) U(sLength) U(hLength) U(originalHLength) F(float, reciprocalOfHLength) U(mainBshLength) U(mainBsLength) \
  U(mainBsLengthAlign) U(loopRound) U(inputTailPos) U(tailBshLength) U(tailBsLength)
#define MCO_TOPK_FIELDS(U, F) \
  F(int32_t, tmpLocalSize) F(int32_t, allDataSize) F(int32_t, innerDataSize) U(sortRepeat) F(int32_t, mrgSortRepeat) \
  F(int32_t, kAlignFourBytes) F(int32_t, kAlignTwoBytes) F(int32_t, maskOffset) F(int32_t, maskVreducev2FourBytes) \
  F(int32_t, maskVreducev2TwoBytes) F(int32_t, mrgSortSrc1offset) F(int32_t, mrgSortSrc2offset) \
  F(int32_t, mrgSortSrc3offset) F(int32_t, mrgSortTwoQueueSrc1Offset) F(int32_t, mrgFourQueueTailPara1) \
  F(int32_t, mrgFourQueueTailPara2) F(int32_t, srcIndexOffset) U(copyUbToUbBlockCount) \
  F(int32_t, topkMrgSrc1MaskSizeOffset) F(int32_t, topkNSmallSrcIndexOffset) U(vreduceValMask0) U(vreduceValMask1) \
  U(vreduceIdxMask0) U(vreduceIdxMask1) F(uint16_t, vreducehalfValMask0) F(uint16_t, vreducehalfValMask1) \
  F(uint16_t, vreducehalfValMask2) F(uint16_t, vreducehalfValMask3) F(uint16_t, vreducehalfValMask4) \
  F(uint16_t, vreducehalfValMask5) F(uint16_t, vreducehalfValMask6) F(uint16_t, vreducehalfValMask7)
#define MCO_SOFTMAX_FIELDS(U, F) \
  U(srcM) U(srcK) U(srcSize) U(outMaxM) U(outMaxK) U(outMaxSize) U(splitM) U(splitK) U(splitSize) U(reduceM) \
  U(reduceK) U(reduceSize) U(rangeM) U(tailM) U(tailSplitSize) U(tailReduceSize)
#define MCO_PAD_FIELDS(U, F) \
  U(srcHeight) U(srcWidth) U(srcOriWidth)
#define MCO_TRANSPOSE_FIELDS(U, F) \
  U(batches) U(heads) U(rows) U(columns) /* Kernels set these, but nothing here reads them: */ \
  U(param0) U(param1) U(param2) U(param3) U(param4) U(param5)
#define MCO_CUBE_FIELDS(I) \
  I(usedCoreNum) I(M) I(N) I(Ka) I(Kb) I(singleCoreM) I(singleCoreN) I(singleCoreK) I(baseM) I(baseN) I(baseK) \
  I(depthA1) I(depthB1) I(stepM) I(stepN) I(isBias) I(transLength) I(iterateOrder) I(shareMode) I(shareL1Size) \
  I(shareL0CSize) I(shareUbSize) I(batchM) I(batchN) I(singleBatchM) I(singleBatchN) I(stepKa) I(stepKb) \
  I(depthAL1CacheUB) I(depthBL1CacheUB) I(dbL0A) I(dbL0B) I(dbL0C) I(ALayoutInfoB) I(ALayoutInfoS) I(ALayoutInfoN) \
  I(ALayoutInfoG) I(ALayoutInfoD) I(BLayoutInfoB) I(BLayoutInfoS) I(BLayoutInfoN) I(BLayoutInfoG) I(BLayoutInfoD) \
  I(CLayoutInfoB) I(CLayoutInfoS1) I(CLayoutInfoN) I(CLayoutInfoG) I(CLayoutInfoS2) I(BatchNum) I(mxTypePara)
#define MCO_SIGNED(name) MCO_FIELD(int32_t, name)
#define MCO_MATMUL_FIELDS(U, F) MCO_CUBE_FIELDS(MCO_SIGNED)

#define MCO_LIBRARY_TILINGS(TILING)                      \
  TILING(BatchNormTiling, MCO_BATCH_NORM_FIELDS)         \
  TILING(ConfusionTransposeTiling, MCO_TRANSPOSE_FIELDS) \
  TILING(DeepNormTiling, MCO_LAYER_NORM_FIELDS)          \
  TILING(GroupNormTiling, MCO_GROUP_NORM_FIELDS)         \
  TILING(LayerNormGradBetaTiling, MCO_GRAD_BETA_FIELDS)  \
  TILING(LayerNormGradTiling, MCO_GRAD_FIELDS)           \
  TILING(LayerNormSeparateTiling, MCO_SEPARATE_FIELDS)   \
  TILING(LayerNormTiling, MCO_LAYER_NORM_FIELDS)         \
  TILING(LogSoftMaxTiling, MCO_SOFTMAX_FIELDS)           \
  TILING(PadTiling, MCO_PAD_FIELDS)                      \
  TILING(RmsNormTiling, MCO_RMS_NORM_FIELDS)             \
  TILING(SoftMaxTiling, MCO_SOFTMAX_FIELDS)              \
  TILING(TCubeTiling, MCO_MATMUL_FIELDS)                 \
  TILING(TopkTiling, MCO_TOPK_FIELDS)                    \
  TILING(UnPadTiling, MCO_PAD_FIELDS)
// clang-format on

namespace AscendC::tiling {

#define MCO_FIELD(Type, name) Type name = 0;
#define MCO_UNSIGNED(name) MCO_FIELD(uint32_t, name)
#define MCO_TILING(Name, FIELDS)    \
  struct Name {                     \
    FIELDS(MCO_UNSIGNED, MCO_FIELD) \
  };
MCO_LIBRARY_TILINGS(MCO_TILING)
#undef MCO_TILING
#undef MCO_UNSIGNED
#undef MCO_FIELD

}  // namespace AscendC::tiling

namespace mco::library {

// Splits the rows into as many at a time as the scratch holds as floats, and in eights where it can.
template <typename Tiling>
constexpr void SplitSoftmax(uint32_t rows, uint32_t length, uint32_t sum_bytes, uint32_t scratch_bytes,
                            bool has_single_sums, Tiling& tiling) {
  if (rows == 0 || length == 0 || sum_bytes == 0) return;
  const uint32_t width = has_single_sums ? 1 : 32 / sum_bytes, fitting = scratch_bytes / sizeof(float) / length;
  uint32_t split = fitting >= rows ? rows : fitting >= 8 ? fitting / 8 * 8 : fitting;
  if (split == 0) split = 1;
  tiling.srcM = tiling.outMaxM = rows;
  tiling.srcK = tiling.splitK = length;
  tiling.srcSize = rows * length;
  tiling.outMaxK = tiling.reduceK = width;
  tiling.outMaxSize = rows * width;
  tiling.splitM = tiling.reduceM = split;
  tiling.splitSize = split * length;
  tiling.reduceSize = split * width;
  tiling.rangeM = rows / split;
  tiling.tailM = rows % split;
  tiling.tailSplitSize = tiling.tailM * length;
  tiling.tailReduceSize = tiling.tailM * width;
}

}  // namespace mco::library
