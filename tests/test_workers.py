"""Data-parallel training under MindSpore's launcher. This file is also the script that each worker runs."""

import contextlib
import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
from support import ROOT

BATCH, WIDTH, STEPS = 16, 24, 10
DEADLINE_SECONDS = 600  # only so that a hang ends


def train(distributed):
    import mindspore as ms
    from mindspore import communication, nn, ops

    import ms_custom_ops as mco

    class Loss(nn.Cell):
        def __init__(self, gate, up, norm):
            super().__init__()
            self.gate, self.up, self.norm = ms.Parameter(gate), ms.Parameter(up), ms.Parameter(norm)

        def construct(self, x, target):
            hidden = mco.swiglu(ops.matmul(x, self.gate), ops.matmul(x, self.up))
            best = mco.topk(mco.add_rms_norm(hidden, x, self.norm)[0], 4)[0]
            return ((best - target) ** 2).mean()

    ms.set_context(mode=ms.GRAPH_MODE)
    name, share = "single", slice(None)
    if distributed:
        communication.init("mccl")
        ms.set_auto_parallel_context(parallel_mode="data_parallel", gradients_mean=True)
        rank = communication.get_rank()
        name, share = f"worker{rank}", slice(rank, None, communication.get_group_size())

    random = np.random.default_rng(0)
    gate, up = random.standard_normal((2, WIDTH, WIDTH), np.float32) * WIDTH**-0.5
    x, target = random.standard_normal((BATCH, WIDTH), np.float32), random.random((BATCH, 4), np.float32)
    loss = Loss(ms.Tensor(gate), ms.Tensor(up), ms.Tensor(np.ones(WIDTH, np.float32)))
    step = nn.TrainOneStepCell(loss, nn.SGD(loss.trainable_params(), 0.1))
    losses = [step(ms.Tensor(x[share].copy()), ms.Tensor(target[share].copy())).asnumpy() for _ in range(STEPS)]
    np.savez(name, losses=losses, **{each.name: each.asnumpy() for each in loss.trainable_params()})


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def run_to_the_end(folder, *words):
    """Runs Python, and leaves none of its descendants. msrun's workers each have a session, so killpg misses them."""
    environment = {
        **os.environ,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",  # msrun starts a bare `python`
        "PYTHONPATH": f"{ROOT}{os.pathsep}{ROOT / 'tests'}",
        "MS_CUSTOM_OPS_CACHE": str(folder / "cache"),
    }
    with open(folder / "launcher.log", "w") as log:
        launcher = psutil.Popen([sys.executable, *words], cwd=folder, env=environment, stdout=log, stderr=log)
    family = {launcher}
    try:
        for _ in range(DEADLINE_SECONDS):
            family.update(launcher.children(recursive=True))
            with contextlib.suppress(subprocess.TimeoutExpired):
                launcher.communicate(timeout=1)
                break
    finally:
        for process in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        status = launcher.wait()
    assert status == 0, "\n".join(f"{path.name}:\n{path.read_text()}" for path in folder.glob("*.log"))


@pytest.mark.thorough
def test_two_workers_from_one_cold_cache_reach_the_weights_of_one(tmp_path):
    msrun = ["-m", "mindspore.parallel.cluster.run", "--worker_num=2", "--local_worker_num=2", "--join=True"]
    run_to_the_end(tmp_path, *msrun, "--master_addr=127.0.0.1", f"--master_port={free_port()}", __file__, "distributed")
    run_to_the_end(tmp_path, __file__, "single")

    single, *workers = (dict(np.load(tmp_path / f"{name}.npz")) for name in ("single", "worker0", "worker1"))
    assert single["losses"][-1] < single["losses"][0] / 2
    assert workers[0]["losses"][0] != workers[1]["losses"][0]  # they saw different data
    for name in ("gate", "up", "norm"):
        np.testing.assert_array_equal(workers[0][name], workers[1][name])
        np.testing.assert_allclose(workers[0][name], single[name], rtol=1e-5, atol=1e-6)


if __name__ == "__main__":
    train(sys.argv[1] == "distributed")
