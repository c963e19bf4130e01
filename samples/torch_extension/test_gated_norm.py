# Compares the extension, on the CUDA reference, with its translation, on the simulator. docs/pytorch.md builds both.
# mypy: ignore-errors
import pytest
import torch

# isort: split
# As with any extension, PyTorch is loaded first.
import original
import translated

TOLERANCES = {torch.float32: 1e-5, torch.float16: 2e-3, torch.bfloat16: 1.6e-2}


def assert_close(actual, expected, dtype):
    tolerance = TOLERANCES[dtype]
    torch.testing.assert_close(actual, expected, rtol=tolerance, atol=tolerance, check_dtype=False)


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("shape", [(1, 1), (3, 1023), (50, 4096)])
def test_translation_matches_original_and_autograd(dtype, shape):
    torch.manual_seed(0)
    x, gate, dy = (torch.randn(shape).to(dtype) for _ in range(3))
    results = []
    for module in (original, translated):
        y, scales = module.forward(x, gate, 1e-2)
        results.append([y, *module.backward(dy, x, gate, scales)])
    assert_close(results[1], results[0], dtype)

    x, gate = x.double().requires_grad_(), gate.double().requires_grad_()
    y = x * torch.rsqrt(x.square().mean(1, keepdim=True) + 1e-2) * gate.sigmoid()
    assert_close(results[1], [y, *torch.autograd.grad(y, (x, gate), dy.double())], dtype)


def test_registered_operator_runs():
    x = torch.randn(2, 64)
    assert torch.equal(torch.ops.translated.forward(x, x, 1e-6)[0], translated.forward(x, x, 1e-6)[0])


def test_checks_still_raise():
    with pytest.raises(RuntimeError, match="the shapes differ"):
        translated.forward(torch.ones(2, 3), torch.ones(3, 2), 1e-6)


def test_dtype_that_was_left_out_raises():
    x = torch.ones(2, 3, dtype=torch.float64)
    with pytest.raises(RuntimeError, match="was translated only for"):
        translated.forward(x, x, 1e-6)
