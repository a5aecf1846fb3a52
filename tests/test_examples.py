"""The examples, run as a user runs them. Nothing is downloaded."""

import json
import re
import shutil
import sys

import pytest
from support import FLOATS, ROOT, run_cli, run_process, run_python

WORDS = [f"w{number}" for number in range(200)]
LONG_PROMPT = " ".join(WORDS[:70])  # one whole chunk, and one that is padded


def run_llama(folder, *words, **options):
    return run_process(sys.executable, "-m", "examples.llama", *words, cwd=folder, HF_HUB_OFFLINE=1, **options)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """A folder with two tiny random Llamas, which between them take each path of the loader."""
    folder = tmp_path_factory.mktemp("models")
    code = f"""
        import tokenizers, torch, transformers

        words = tokenizers.Tokenizer(tokenizers.models.WordLevel({{w: at for at, w in enumerate({WORDS})}}, "w0"))
        words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
        torch.manual_seed(0)
        for name, dtype, shard, settings in (
            ("grouped", torch.bfloat16, "1GB", dict(num_key_value_heads=2, tie_word_embeddings=True, rope_theta=500.0)),
            ("sharded", torch.float32, "100KB", dict(head_dim=8, rms_norm_eps=0.01)),
        ):
            config = transformers.LlamaConfig(
                vocab_size={len(WORDS)}, hidden_size=48, intermediate_size=100, num_hidden_layers=2,
                num_attention_heads=4, initializer_range=0.2, eos_token_id=None, **settings,
            )
            model = transformers.LlamaForCausalLM(config)
            for weight in model.parameters():
                if weight.ndim == 1:  # the norms start as ones, which would hide a mix-up between them
                    torch.nn.init.uniform_(weight, 0.5, 1.5)
            model.to(dtype).save_pretrained(name, max_shard_size=shard)
            transformers.PreTrainedTokenizerFast(tokenizer_object=words).save_pretrained(name)
    """
    run_python(code, cwd=folder, HF_HUB_OFFLINE=1)
    return folder


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("name", "prompt", "dtype"),
    [
        pytest.param("grouped", LONG_PROMPT, "bfloat16", id="grouped"),
        pytest.param("sharded", "w7", "float32", id="sharded"),
        pytest.param("sharded", LONG_PROMPT, "float16", id="float16", marks=pytest.mark.exhaustive),
    ],
)
def test_llama_matches_transformers(models, name, prompt, dtype):
    printed = run_llama(models, name, "--compare", "--prompt", prompt, "--dtype", dtype).stdout
    assert "identical greedy tokens: 32 of 32" in printed
    assert float(re.search(r"largest logit difference: (\S+)", printed)[1]) < 1e-4
    if dtype != "float32":
        ours, theirs = map(float, re.findall(r"root mean square error (\S+),", printed))
        assert 0 < ours <= 1.5 * theirs


@pytest.mark.thorough
@pytest.mark.parametrize("dtype", ["bfloat16", *(pytest.param(x, marks=pytest.mark.exhaustive) for x in FLOATS[:2])])
def test_the_llamas_attention_passes_check(dtype):
    assert "warning" not in run_cli("check", ROOT / "examples/llama/attend", "--dtype", dtype).stdout


@pytest.mark.thorough
def test_llama_changes_k_without_compiling(models):
    printed = run_llama(models, "grouped", "--prompt", LONG_PROMPT, "--p", 0.9, "--k", 1, 7, len(WORDS), 1).stdout
    counts, answers = zip(*re.findall(r"graphs compiled so far: (\d+)\n(.*)", printed))
    assert counts == ("3",) * 4
    assert len(set(answers)) == 3
    assert answers[0] == answers[-1]  # the requests between left nothing that matters in the cache


@pytest.mark.thorough
def test_llama_reports_speed_beside_the_built_in_operators(models):
    printed = run_llama(models, "grouped", "--speed").stdout
    assert re.findall(r"^\| (\S+), \w+ \| \d", printed, re.MULTILINE) == ["ours", "built-in"]


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model_type": "gpt2"}, "model_type is 'gpt2'"),
        ({"hidden_act": "gelu"}, "hidden_act is 'gelu'"),
        ({"attention_bias": True}, "attention_bias is True"),
        ({"mlp_bias": True}, "mlp_bias is True"),
        ({"rope_parameters": {"rope_type": "llama3"}}, "rope scaling is 'llama3'"),
        ({"rope_parameters": None, "rope_scaling": {"type": "linear"}}, "rope scaling is 'linear'"),
    ],
)
def test_llama_refuses_what_it_does_not_implement(models, tmp_path, change, message):
    from examples.llama.weights import ModelError, read_config

    config = json.loads((models / "grouped/config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(config | change))
    with pytest.raises(ModelError, match=message):
        read_config(tmp_path)


@pytest.mark.thorough
def test_llama_names_missing_and_damaged_weights(models, tmp_path):
    from examples.llama.weights import ModelError, read_weights

    with pytest.raises(ModelError, match="has no model"):
        read_weights(tmp_path)
    shutil.copy(min((models / "sharded").glob("*.safetensors")), tmp_path)
    with pytest.raises(ModelError, match=r"lack model\.norm\.weight"):
        read_weights(tmp_path)["model.norm.weight"]
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match="cannot read"):
        read_weights(tmp_path)


@pytest.mark.thorough
def test_llama_names_a_missing_model(tmp_path):
    stderr = run_llama(tmp_path, "no/model", status=1).stderr
    assert "error: no/model is not a folder" in stderr
    assert "Traceback" not in stderr


def test_llama_names_a_missing_dependency(tmp_path):
    code = "import runpy, sys; sys.modules['transformers'] = None; runpy.run_module('examples.llama')"
    assert "needs transformers. Run: pip install" in run_python(code, cwd=tmp_path, status=1).stderr


def test_retrieval_serves_every_request_from_one_graph(tmp_path):
    command = sys.executable, "-m", "examples.retrieval", "--items", 2000, "--requests", 20
    printed = run_process(*command, cwd=tmp_path).stdout
    assert "Synthetic" in printed
    assert printed.count("Refused") == 4
    assert "match numpy" in printed
    assert re.search(r"^\| ours \|.* \| 1 \|$", printed, re.MULTILINE)
