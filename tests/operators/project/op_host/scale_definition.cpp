// A project in the vendor's older style: tiling data from macros, a tiling key, and an output that is an input.
#include "register/op_def_registry.h"

namespace ops {

class ScaleInPlace : public OpDef {
 public:
  explicit ScaleInPlace(const char* name) : OpDef(name) {
    const std::vector<ge::DataType> floats = {ge::DT_FLOAT, ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_DOUBLE};
    Input("x").ParamType(REQUIRED).DataType(floats).Format({ge::FORMAT_ND}).AutoContiguous();
    Input("shift").DataType({ge::DT_INT32, ge::DT_INT64, ge::DT_INT32, ge::DT_INT32}).ValueDepend(REQUIRED);
    Output("x").DataType(floats);
    Attr("factor").AttrType(OPTIONAL).Float(0.5f);
    Attr("shifts").Bool();
    OpAICoreConfig config;
    config.DynamicShapeSupportFlag(true).ExtendCfgInfo("key", "value");
    AICore().AddConfig("ascend910b", config);
  }
};

OP_ADD(ScaleInPlace);
// OP_ADD(Forgotten);

}  // namespace ops
