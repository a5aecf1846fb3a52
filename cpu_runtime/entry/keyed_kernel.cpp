// Compiled after a kernel that is a template, in place of entry/kernel.cpp. It has an instance for each combination of
// arguments in ASCENDC_TPL_SEL. MCO_TEMPLATE_ARGUMENTS has MCO_TYPE_AT(n) or MCO_VALUE_AT(n) for each parameter.
#include <array>
#include <tuple>

#include "ascendc/basic/kernel_type.h"
#include "cann/template_keys.h"
#include "entry/spread.h"
#include "machine/report.h"

namespace mco::keys {
namespace {

using Tables = decltype(Published(Tag{}));
constexpr size_t kParameterCount = Tables::declared().size();
using Arguments = std::array<uint64_t, kParameterCount>;

constexpr size_t CountCombinations(Row selection) {
  size_t count = 1;
  for (size_t at = 0; at < kParameterCount; ++at) count *= FindParameter(selection, at)->size();
  return count;
}

constexpr size_t CountInstances() {
  size_t count = 0;
  for (const Row& selection : Tables::selections()) count += CountCombinations(selection);
  return count;
}

constexpr uint64_t Followed(const Values& values) {
  constexpr int kTypes[] = {MCO_ELEMENT_TYPES};
  const uint64_t mark = values.word(0);
  if (values.kind == Kind::kFormat) return C_FORMAT_ND;
  return kTypes[mark >= kOfOutput ? MCO_INPUT_COUNT + mark - kOfOutput : mark - kOfInput];
}

// Leaves `instance` counting from that selection's first.
constexpr const Row* SelectionOf(size_t& instance) {
  const Row* selection = Tables::selections().begin();
  while (instance >= CountCombinations(*selection)) instance -= CountCombinations(*selection++);
  return selection;
}

constexpr Arguments ArgumentsOf(size_t instance) {
  const Row* const selection = SelectionOf(instance);
  Arguments arguments = {};
  for (size_t at = 0; at < kParameterCount; ++at) {
    const Values &declared = Tables::declared().begin()[at], &selected = *FindParameter(*selection, at);
    const Values& source = declared.follows_tensor() ? declared : selected;
    arguments[at] = source.follows_tensor() ? Followed(source) : selected[instance % selected.size()];
    instance /= selected.size();
  }
  return arguments;
}

// A selection may give the kernel's type, as a setting or as a template argument.
[[maybe_unused]] bool DeclareKernelTypes() {
  const auto declare = [](const Arguments& arguments, uint64_t number) {
    const auto type = KernelMetaType(
        number < ASCENDC_TPL_MIX_AIV_1_0 ? number : number - ASCENDC_TPL_MIX_AIV_1_0 + KERNEL_TYPE_MIX_AIV_1_0);
    Declare(*new TypeDeclaration{"", true, Encode(Tables::declared(), arguments.data()), type});
  };
  for (size_t instance = 0; instance < CountInstances(); ++instance) {
    const Arguments arguments = ArgumentsOf(instance);
    size_t place = instance;
    for (const Values& values : *SelectionOf(place)) {
      if (values.kind == Kind::kSetting && std::strcmp(values.name, "kernel_type") == 0) declare(arguments, values[0]);
    }
    for (size_t at = 0; at < kParameterCount; ++at) {
      const Values& declared = Tables::declared().begin()[at];
      if (declared.kind == Kind::kOther && declared.bits > 1) declare(arguments, arguments[at]);
    }
  }
  return true;
}

[[maybe_unused]] const bool kHasDeclaredTypes = kIsCubeCore && DeclareKernelTypes();

// By their numbers. The others are void, and have no instance: no tensor has such a type here.
using Types = std::tuple<float, half, int8_t, int32_t, uint8_t, void, int16_t, uint16_t, uint32_t, int64_t, uint64_t,
                         double, bool, bfloat16_t, void>;
template <uint64_t kType>
using TypeOf = std::tuple_element_t<(kType <= C_DT_BOOL ? kType : C_DT_BOOL + (kType == C_DT_BF16 ? 1 : 2)), Types>;

template <bool... kConditions>
constexpr bool kAll = (kConditions && ...);

template <size_t kInstance>
bool RunIfChosen(uint64_t key, uint8_t* const* arguments) {
  static constexpr Arguments kArguments = ArgumentsOf(kInstance);
  constexpr uint64_t kKey = Encode(Tables::declared(), kArguments.data());
#define MCO_TYPE_AT(at) !std::is_void_v<TypeOf<kArguments[at]>>
#define MCO_VALUE_AT(at) true
  constexpr bool kHasTypes = kAll<MCO_TEMPLATE_ARGUMENTS>;
#undef MCO_TYPE_AT
#undef MCO_VALUE_AT
#define MCO_TYPE_AT(at) TypeOf<kArguments[at]>
#define MCO_VALUE_AT(at) kArguments[at]
  if constexpr (kHasTypes) {
    if (key != kKey) return false;
    Spread(::MCO_KERNEL_ENTRY<MCO_TEMPLATE_ARGUMENTS>, arguments);
  }
  return kHasTypes;
}

template <size_t... kInstances>
void RunChosen(uint64_t key, uint8_t* const* arguments, std::index_sequence<kInstances...>) {
  bool has_run = false;
  for (const auto run : {RunIfChosen<kInstances>...}) has_run = has_run || run(key, arguments);
  if (has_run) return;
  Report({}, mco::Kind::kLimit, "Set the key with ASCENDC_TPL_SEL_PARAM",
         "the tiling key %llu stands for none of the kernel's ASCENDC_TPL_ARGS_SEL",
         static_cast<unsigned long long>(key));
}

}  // namespace
}  // namespace mco::keys

namespace mco {

void RunKernel(uint8_t* const* arguments) {
  keys::RunChosen(TilingKey(), arguments, std::make_index_sequence<keys::CountInstances()>());
}

}  // namespace mco
