// Compiled after an operator's kernel source, with the macros of ms_custom_ops/_toolchain/recipes.py.
#include <cstddef>
#include <cstdint>
#include <utility>

namespace mco {
namespace {

constexpr size_t kArgumentCount = MCO_INPUT_COUNT + MCO_OUTPUT_COUNT + 2;

template <typename... Addresses, size_t... kAt>
void Spread(void (*entry)(Addresses...), uint8_t* const* arguments, std::index_sequence<kAt...>) {
  static_assert(sizeof...(Addresses) == kArgumentCount,
                "the kernel must take one GM_ADDR for each input and output in op.yaml, then workspace and tiling");
  entry(arguments[kAt]...);
}

}  // namespace

void RunKernel(uint8_t* const* arguments) {
  Spread(::MCO_KERNEL_ENTRY, arguments, std::make_index_sequence<kArgumentCount>());
}

}  // namespace mco
