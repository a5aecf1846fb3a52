#include "scale_tiling.h"

#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

struct Machine {
  uint32_t cores;
};

static ge::graphStatus Parse(gert::TilingParseContext* context) {
  context->GetCompiledInfo<Machine>()->cores = platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv();
  return ge::GRAPH_SUCCESS;
}

// The fault that the tests look for: it is right only where the blocks' shares are whole blocks of 32 bytes.
static ge::graphStatus Tile(gert::TilingContext* context) {
  const uint8_t blocks = context->GetCompileInfo<Machine>()->cores > 1 ? 2 : 1;
  const float shift = *context->GetInputTensor(1)->GetData<int32_t>();
  float terms[] = {*context->GetAttrs()->GetFloat(0), shift};
  ScaleTiling tiling;
  tiling.set_terms(terms);
  tiling.share.set_blocks(blocks);
  tiling.share.set_length(context->GetInputTensor(0)->GetShapeSize() / tiling.share.get_blocks());
  static_assert(sizeof(AscendC::half) * AscendC::BLOCK_CUBE == 32);
  TilingDef& as_base = tiling;
  as_base.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  context->SetTilingKey(*context->GetAttrs()->GetBool(1));
  return context->SetBlockDim(blocks);
}

IMPL_OP_OPTILING(ScaleInPlace).Tiling(Tile).TilingParse<Machine>(Parse);
IMPL_OP_INFERSHAPE(ScaleInPlace).InferShape([](gert::InferShapeContext*) { return ge::GRAPH_SUCCESS; });

}  // namespace optiling
