"""moe_gating, against results worked out by hand and the routers of the transformers library."""

import mindspore as ms
import numpy as np
import pytest
from networks import Graph, arrays
from support import assert_golden, noise

import ms_custom_ops as mco
import ms_custom_ops.numpy as mnp

SCORES = np.float32([0.3, 0.05, 0.2, 0.25, 0.12, 0.08])


@pytest.mark.parametrize(
    ("settings", "experts", "weights"),
    [
        ({}, [0, 3], [6 / 11, 5 / 11]),
        ({"renormalize": False, "scale": 2}, [0, 3], [0.6, 0.5]),
        ({"bias": np.float32([0, 0, 0, 0, 0, 1])}, [5, 0], [8 / 38, 30 / 38]),
        ({"group_count": 3}, [0, 1], [6 / 7, 1 / 7]),  # the best of all
        ({"group_count": 3, "bias": np.zeros(6, np.float32)}, [3, 2], [5 / 9, 4 / 9]),  # the best sum of two
        ({"scoring": "sigmoid", "renormalize": False}, [0, 3], [0.3 / 1.3, 0.25 / 1.25]),
    ],
)
def test_by_hand(settings, experts, weights, backend):
    results = mnp.moe_gating(np.log(SCORES), 2, **settings, backend=backend)
    assert results[1].tolist() == experts
    np.testing.assert_allclose(results[0], weights, rtol=1e-6)


def test_ties_masks_and_nan(backend):
    logits = np.float32([[1, 1, 1, 1], [-np.inf, 0, -np.inf, -np.inf], [0, 1, np.nan, 2], [-200, -300, -200, -300]])
    weights, experts = mnp.moe_gating(logits, 2, backend=backend)
    assert experts.tolist() == [[0, 1], [1, 0], [2, 3], [0, 2]]
    np.testing.assert_array_equal(weights, [[0.5, 0.5], [1, 0], [np.nan, np.nan], [0.5, 0.5]])
    assert mnp.moe_gating(logits[3], 2, scoring="sigmoid", backend=backend)[0].tolist() == [0.5, 0.5]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"k": 7}, "k <= n must hold"),
        ({"k": 0}, "k >= 1 must hold"),
        ({"k": 2, "group_count": 4}, "n % group_count == 0 must hold"),
        ({"k": 3, "group_count": 3}, r"k <= n // group_count \* group_k must hold"),
        ({"k": 2, "scoring": "tanh"}, "scoring"),
        ({"k": 2, "bias": np.float32([])}, r"bias has shape \(0,\)"),
    ],
)
def test_refusals(settings, message):
    with pytest.raises(ValueError, match=message):
        mnp.moe_gating(SCORES, **settings)


def test_k_at_run_time_and_the_gradient(mode):
    def first_weight(logits, k):
        return mco.moe_gating(logits, k)[0][0]

    step = Graph(ms.value_and_grad(first_weight))
    for chosen in [0, 3], [0, 3, 2]:
        shares = np.where(np.isin(range(6), chosen), SCORES, 0) / SCORES[chosen].sum()
        weight, gradient = arrays(step(ms.Tensor(np.log(SCORES)), ms.Tensor(len(chosen))))
        np.testing.assert_allclose(weight, shares[0], rtol=1e-6)
        np.testing.assert_allclose(gradient, shares[0] * (np.eye(6)[0] - shares), rtol=1e-5)


def test_the_cell(mode):
    logits, bias, attributes = noise((5, 16)), noise((16,), seed=1) / 50, ("sigmoid", True, 4, 2, 2.5)
    results = arrays(mco.MoEGating(*attributes)(ms.Tensor(logits), 3, ms.Tensor(bias)))
    assert_golden("moe_gating", (logits, 3, bias, *attributes), results)


DEEPSEEK = {"n_routed_experts": 256, "num_experts_per_tok": 8, "n_group": 8, "topk_group": 4}
DEEPSEEK |= {"routed_scaling_factor": 2.5}
GROUPS = {"group_count": 8, "group_k": 4, "scale": 2.5}
# The library's folder, its prefix for classes, and the router; then its settings, and ours.
ROUTERS = [
    ("mixtral", "Mixtral", "TopKRouter", {"num_local_experts": 8, "num_experts_per_tok": 2}, {}),
    ("mixtral", "Mixtral", "TopKRouter", {"num_local_experts": 256, "num_experts_per_tok": 8}, {}),
    ("deepseek_v3", "DeepseekV3", "TopkRouter", DEEPSEEK, {**GROUPS, "scoring": "sigmoid"}),
    (
        *("deepseek_v3", "DeepseekV3", "TopkRouter"),
        {**DEEPSEEK, "norm_topk_prob": False},
        {**GROUPS, "scoring": "sigmoid", "renormalize": False},
    ),
    (
        *("deepseek_v2", "DeepseekV2", "TopkRouter"),
        {**DEEPSEEK, "topk_method": "group_limited_greedy"},
        {**GROUPS, "renormalize": False},
    ),
]


@pytest.mark.thorough
@pytest.mark.parametrize(("folder", "prefix", "name", "theirs", "ours"), ROUTERS)
def test_against_the_routers_of_transformers(folder, prefix, name, theirs, ours):
    """Through PyTorch, so that the gradients are compared too. Some routers leave their choice unsorted."""
    torch, models = pytest.importorskip("torch"), pytest.importorskip(f"transformers.models.{folder}.modeling_{folder}")
    pytest.importorskip("ms_custom_ops.torch")
    torch.manual_seed(0)
    router = getattr(models, prefix + name)(getattr(models, f"{prefix}Config")(hidden_size=128, **theirs))
    torch.nn.init.normal_(router.weight, std=0.1)
    bias = getattr(router, "e_score_correction_bias", None)
    if bias is not None:
        bias.normal_(std=0.1)
    logits, *expected = router(torch.randn(512, 128))
    results = torch.ops.ms_custom_ops.moe_gating(logits, router.top_k, bias, **ours)

    dense = [torch.zeros_like(logits).scatter(1, experts.long(), weights) for weights, experts in (results, expected)]
    torch.testing.assert_close(*dense, rtol=2e-6, atol=0)
    slopes = torch.randn_like(logits)
    gradients = [torch.autograd.grad(each, logits, slopes, retain_graph=True)[0] for each in dense]
    torch.testing.assert_close(*gradients, rtol=1e-5, atol=1e-6)


@pytest.mark.thorough
def test_opcheck():
    torch = pytest.importorskip("torch")
    pytest.importorskip("ms_custom_ops.torch")
    torch.library.opcheck(torch.ops.ms_custom_ops.moe_gating, (torch.tensor(noise((5, 16)), requires_grad=True), 3))
