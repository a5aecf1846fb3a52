#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

namespace report {

struct Extra {
  int32_t number;
};

struct Plan {
  int32_t pair[2];
  Extra extra;
  int32_t filler[1000];  // more than an operator with an op.yaml may have
};

ASCENDC_TPL_ARGS_DECL(ReportKey, ASCENDC_TPL_BOOL_DECL(FLAG, 0, 1),
                      ASCENDC_TPL_DATATYPE_DECL(WIDE, C_DT_FLOAT16, C_DT_INT64, C_DT_FLOAT8_E5M2),
                      ASCENDC_TPL_UINT_DECL(TILES, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_MIX, 2, 1, 2, 5, 6, 300, 100),
                      ASCENDC_TPL_DATATYPE_DECL(OWN, ASCENDC_TPL_INPUT(0)), );

ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIV_ONLY), ASCENDC_TPL_BOOL_SEL(FLAG, 0),
                                     ASCENDC_TPL_DATATYPE_SEL(WIDE, C_DT_FLOAT16, C_DT_FLOAT8_E5M2),
                                     ASCENDC_TPL_UINT_SEL(TILES, ASCENDC_TPL_UI_RANGE, 1, 5, 6),
                                     ASCENDC_TPL_DATATYPE_SEL(OWN, ASCENDC_TPL_INPUT(0)), ),
                ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(FLAG, 1), ASCENDC_TPL_DATATYPE_SEL(WIDE, C_DT_INT64),
                                     ASCENDC_TPL_UINT_SEL(TILES, ASCENDC_TPL_UI_LIST, 2, 100),
                                     ASCENDC_TPL_DATATYPE_SEL(OWN, ASCENDC_TPL_INPUT(0)),
                                     ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_MIX_AIC_1_2),
                                     ASCENDC_TPL_TILING_STRUCT_SEL(Plan)));

}  // namespace report
