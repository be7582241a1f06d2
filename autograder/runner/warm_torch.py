"""Importing this loads torch on one thread and takes a training step, so its lazy imports are on no one's clock."""

import torch


def _take_a_step() -> None:
    layer = torch.nn.LSTM(1, 1).double()
    layer(torch.zeros(1, 1, 1, dtype=torch.float64))[0].sum().backward(torch.ones((), dtype=torch.float64))
    torch.nn.utils.clip_grad_norm_(layer.parameters(), 1.0)
    for optimizer in (torch.optim.SGD(layer.parameters(), 0.1), torch.optim.Adam(layer.parameters())):
        optimizer.step()
        optimizer.zero_grad()


torch.set_num_threads(1)
_take_a_step()
